package overlay

import (
	"math"
	"math/bits"

	"example.com/gridpath/server/internal/work"
)

// A crossing is a node's turn to cross one of the patches that it borders.
type crossing struct {
	*visit
	place uint8
	arcs  []arc
}

// Effort is counted in about nanoseconds. The most is that between checks of the meter.
const rowEffort, nodeEffort, mostEffort = 64, 256, 1 << 20

// takeNext takes a node off a frontier, and asks for its arcs. Those arrive from memory while
// the other side has its turn. It reports whether there was a node.
func (s *Searcher) takeNext(d direction) bool {
	side := &s.sides[d]
	for side.frontier.Ready() || s.widen(d) {
		_, state := side.frontier.Pop()
		if s.labels[d][state]&waiting != 0 && s.costs[d][state]+s.estimates[d][state] < s.limit {
			s.take(d, state)
			return true
		}
	}
	return false
}

// take lists the patches that a node has to cross.
func (s *Searcher) take(d direction, state uint32) {
	side, came, owner := &s.sides[d], s.labels[d][state], s.pages[state>>s.slotShift]
	s.labels[d][state] &^= waiting
	side.least, side.taken, side.crossings = side.frontier.Level(), state, side.crossings[:0]
	s.found.Expanded++
	s.effort += nodeEffort
	for _, m := range s.slots[state&(1<<s.slotShift-1)].patches {
		t, ok := m.patch(owner)
		if !ok {
			continue
		}
		switch v := s.visit(t); {
		case came&mayLeadOn == 0 && came.visit() == v.number:
		case v.table == nil:
			side.crossings = append(side.crossings, crossing{v, m.place, nil})
		default:
			arcs := v.table.lists[d].from(m.place)
			work.Prefetch(arcs)
			side.crossings = append(side.crossings, crossing{v, m.place, arcs})
		}
	}
}

// expandTaken ends what take began.
func (s *Searcher) expandTaken(d direction) {
	side := &s.sides[d]
	s.meet(s.costs[forward][side.taken]+s.costs[backward][side.taken], meeting{state: side.taken})
	for _, c := range side.crossings {
		if way, cost := newLabel(c.visit, c.place), s.costs[d][side.taken]; c.table == nil {
			s.crossByFlood(d, c.visit, way, cost)
		} else {
			s.relax(d, c.visit, c.arcs, cost, way)
		}
	}
}

// relax puts the ends of some arcs on a frontier, where they make those cheaper.
func (s *Searcher) relax(d direction, v *visit, all []arc, cost float64, way label) {
	d &= backward
	frontier, costs, labels, ahead, behind := s.sides[d].frontier, s.costs[d], s.labels[d], s.estimates[d], s.estimates[d^1]
	horizon := s.sides[d].horizon
	frontier.MakeRoom(len(all))
	for len(all) > 0 {
		arcs := all[:min(len(all), 64)]
		for gains := gainful(arcs, cost*s.leastGain, &v.states, costs); gains != 0; gains &= gains - 1 {
			a := arcs[bits.TrailingZeros64(gains)]
			state, total := v.states[a.place()], cost+a.cost()
			if ahead[state] < 0 {
				s.estimate(state)
			}
			costs[state], labels[state] = total, way|label(a&leadsOn)
			if key := key(total, ahead[state], behind[state]); key <= horizon {
				frontier.Link(frontier.ListFor(key), key, state)
			}
		}
		all = all[len(arcs):]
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

// crossByFlood floods a patch that has no arcs, and finds those once that is the cheaper way.
func (s *Searcher) crossByFlood(d direction, v *visit, way label, cost float64) {
	if v.crossings[d] == nil {
		v.crossings[d] = s.newFlood(d, v.at)
	}
	rows := s.runFlood(v.crossings[d], s.border[way.place()].Spot, cost)
	s.leaveFlood(d, v, v.crossings[d], cost, way)
	if t := s.tile(v.at); t.flooded.Add(int64(rows)) > int64(s.rowsToFindArcs()) && t.table.Load() == nil {
		s.findArcs(s.Overlay, v.at)
	}
}

// rowsToFindArcs is how many a flood sweeps in the time that takes.
func (l *layout) rowsToFindArcs() int { return len(l.border) * l.span * l.span / 4 }

func (s *Searcher) findArcs(in *Overlay, t tileAt) *arcTable {
	table := s.finder.find(&s.layout, in.world, t, new(work.Slab[arc]))
	in.tile(t).table.Store(table)
	s.effort += rowEffort * s.rowsToFindArcs()
	return table
}

// leaveFlood treats the ways that a flood has found, from a cell at some cost, as arcs.
func (s *Searcher) leaveFlood(d direction, v *visit, f *flood, from float64, way label) {
	s.arcs = s.arcs[:0]
	for place, b := range s.border {
		if cost := f.Cost(b.Spot); cost*s.leastGain < s.costs[d][v.states[place]] {
			s.arcs = append(s.arcs, newArc(cost-from, place))
		}
	}
	s.relax(d, v, s.arcs, from, way)
}
