package overlay

import (
	"math"
	"math/bits"

	"example.com/gridpath/server/internal/work"
)

// A crossing is a node's turn to cross one of the patches that it borders.
type crossing struct {
	*visit
	state uint32
	place uint8
	arcs  []arc
}

// Effort is counted in about nanoseconds.
const floodCellEffort, nodeEffort = 32, 256

var Batch, Ramp = 8, 16

// expandSome takes a few nodes off a frontier together, so as to wait for memory once and not
// for each. It reports whether there were any.
func (s *Searcher) expandSome(d direction) bool {
	side := &s.sides[d]
	s.batch = s.batch[:0]
	before := side.expanded
	for side.expanded < before+min(1+before/Ramp, Batch) {
		if !side.frontier.HasTies() {
			if side.expanded > before || !side.frontier.Ready() {
				break
			}
			side.least = side.frontier.Level()
		}
		_, state := side.frontier.Pop()
		if n := &s.states[state]; n.labels[d].status&waiting != 0 && s.costs[d][state]+n.estimates[d] < s.limit {
			s.expand(d, state)
		}
	}
	s.fetchArcs()
	for _, c := range s.batch {
		s.cross(d, c)
	}
	return side.expanded > before
}

// expand lists the patches that a node has to cross.
func (s *Searcher) expand(d direction, state uint32) {
	came, owner := &s.states[state].labels[d], s.pages[state>>s.slotShift]
	if came.status&expanded != 0 {
		s.again++
		s.rough = s.rough && s.again < 64+s.sides[d].expanded/2
	}
	came.status = expanded
	crossed, through := came.crossed, came.visit
	s.found.Expanded++
	s.sides[d].expanded++
	s.effort += nodeEffort
	for _, m := range s.slots[state&(1<<s.slotShift-1)].patches {
		t, ok := m.patch(owner)
		if !ok {
			continue
		}
		switch v := s.visit(t); {
		case v.table == nil:
			s.batch = append(s.batch, crossing{v, state, m.place, nil})
		case !crossed || through != v.number:
			s.batch = append(s.batch, crossing{v, state, m.place, v.table.lists[d].from(m.place)})
		}
	}
}

func (s *Searcher) fetchArcs() {
	const arcsInLine = 8
	var sum arc
	for _, c := range s.batch {
		for i := 0; i < len(c.arcs); i += arcsInLine {
			sum += c.arcs[i]
		}
	}
	s.fetched += int32(sum)
}

func (s *Searcher) cross(d direction, c crossing) {
	if s.states[c.state].labels[d].status&waiting != 0 { // it has got cheaper since it was taken
		return
	}
	way, cost := label{visit: c.number, place: c.place}, s.costs[d][c.state]
	if c.table == nil {
		s.crossByCells(d, c.visit, way, cost)
	}
	for rest := c.arcs; len(rest) > 0; {
		arcs := rest[:min(len(rest), 64)]
		for gains := gainful(arcs, cost, &c.states, s.costs[d]); gains != 0; gains &= gains - 1 {
			a := arcs[bits.TrailingZeros64(gains)]
			way.crossed = a&leadsOn == 0
			s.improve(d, c.states[a.place()], cost+a.cost(), way)
		}
		rest = rest[len(arcs):]
	}
}

// gainful returns a bit for each arc that makes a node cheaper. Which do is too random to branch
// on, and the loop needs the registers to itself.
//
//go:noinline
func gainful(arcs []arc, cost float64, states *[mostBorder]uint32, costs []float64) (gains uint64) {
	for i := len(arcs) - 1; i >= 0; i-- {
		gains = 2*gains + (math.Float64bits(cost+arcs[i].cost())-math.Float64bits(costs[states[arcs[i].place()]]))>>63
	}
	return gains
}

// crossByCells floods a patch that has no arcs, and finds those once that is the cheaper way.
func (s *Searcher) crossByCells(d direction, v *visit, way label, cost float64) {
	if v.crossings[d] == nil {
		v.crossings[d] = s.newFlood(d, v.at)
	}
	f, from := v.crossings[d], int(s.border[way.place].cell)
	expanded := s.runFlood(f, from, min(cost, f.costs[from])) // those differ only by rounding
	s.leaveFlood(d, v, f, way)
	if t := s.tile(v.at); t.flooded.Add(int64(expanded)) > int64(s.cellsToFindArcs()) && t.table.Load() == nil {
		s.findArcs(s.Overlay, v.at)
	}
}

func (l *layout) cellsToFindArcs() int { return len(l.border) * l.span * l.span }

func (s *Searcher) findArcs(in *Overlay, t tileAt) *arcTable {
	table := s.finder.find(&s.layout, in.world, t, new(work.Slab[arc]))
	in.tile(t).table.Store(table)
	s.effort += floodCellEffort * s.cellsToFindArcs()
	return table
}

func (s *Searcher) leaveFlood(d direction, v *visit, f *flood, way label) {
	for place, b := range s.border {
		if cost := f.costs[b.cell]; cost < s.costs[d][v.states[place]] {
			s.improve(d, v.states[place], cost, way)
		}
	}
}

// improve puts a node on a frontier at a lower cost than it had.
func (s *Searcher) improve(d direction, state uint32, cost float64, way label) {
	d &= backward
	n, costs := &s.states[state], s.costs[d]
	way.status = n.labels[d].status
	if way.status&expanded != 0 && cost >= costs[state]*s.leastGain {
		return
	}
	if n.estimates[d] < 0 {
		s.estimate(state)
	}
	costs[state] = cost
	s.meet(cost+s.costs[d^1][state], meeting{state: state})
	if cost+n.estimates[d] < s.limit {
		way.status |= waiting
		key := greater(cost+(n.estimates[d]-n.estimates[d^1])/2, 0) * s.bucketsPerCost
		if s.rough {
			key = math.Floor(key)
		}
		side := &s.sides[d]
		if key < side.least {
			side.least = key
		}
		side.frontier.MakeRoom(1)
		side.frontier.Link(side.frontier.ListFor(key), key, state)
	}
	n.labels[d] = way
}
