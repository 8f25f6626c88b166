package overlay

import (
	"cmp"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

var activeBounds = 8

// A bound is one field's inequality. It gives each node a potential, which falls along an arc
// by no more than the arc costs.
type bound struct {
	*field
	index int
	// flip turns a cost from the landmark into a potential, by taking it from farthest.
	flip int32
	// From the start a node costs at least start less its potential, and on to a goal at least
	// its potential less goal.
	start, goal int32
	// promise is about how tight the bound is between the two.
	promise int32
}

// chooseBounds takes the tightest, of the ones that hold or can be repaired in time.
func (s *Searcher) chooseBounds(q *route.Query) error {
	from, to := s.nearestNode(forward), s.nearestNode(backward)
	s.bounds, s.candidates = s.bounds[:0], s.candidates[:0]
	for i := range s.landmarks.fields {
		f := s.landmarks.fields[i].Load()
		switch fall := f.at(from) - f.at(to); {
		case fall >= 0 && (f.direction == backward || s.landmarks.symmetric):
			s.candidates = append(s.candidates, bound{field: f, index: i, promise: fall})
		case fall <= 0 && f.direction == forward:
			s.candidates = append(s.candidates, bound{field: f, index: i, flip: farthest, promise: -fall})
		}
	}
	slices.SortFunc(s.candidates, func(a, b bound) int { return cmp.Compare(b.promise, a.promise) })
	s.fundRepairs(q)
	defer s.settleAccounts()
	for _, b := range s.candidates {
		if len(s.bounds) == activeBounds {
			break
		}
		holds, err := s.bringUpToDate(&b)
		if err != nil {
			return err
		}
		if holds {
			b.start, b.goal = farthest, 0
			s.bounds = append(s.bounds, b)
		}
	}
	s.anchorBounds()
	return nil
}

// nearestNode returns the one that is cheapest from a side's first end.
func (s *Searcher) nearestNode(d direction) node {
	v, nearest := s.sides[d].patches[0], s.border[0]
	for _, b := range s.border {
		if costs := &v.ends[d].costs; costs[b.cell] < costs[nearest.cell] {
			nearest = b
		}
	}
	return s.node(v.at, nearest)
}

// anchorBounds makes each as tight as the costs between the ends and their borders allow.
func (s *Searcher) anchorBounds() {
	for d := range backward + 1 {
		for _, v := range s.sides[d].patches {
			for _, cell := range s.border {
				if cost := v.ends[d].costs[cell.cell]; grid.IsFinite(cost) {
					s.anchorAt(d, s.node(v.at, cell), int32(min(cost/s.tick, farthest)))
				}
			}
		}
	}
}

func (s *Searcher) anchorAt(d direction, n node, ticks int32) {
	for i := range s.bounds {
		b := &s.bounds[i]
		if potential := b.at(n) ^ b.flip; d == forward {
			b.start = min(b.start-ticks, potential) + ticks
		} else {
			b.goal = max(b.goal, potential-ticks)
		}
	}
}

// estimateChunk is how many nodes' estimates are found together: a cache line of each field.
const estimateChunk = 16

// estimate fills in the chunk of estimates around a state.
func (s *Searcher) estimate(state uint32) {
	state &^= estimateChunk - 1
	owner, slot := s.pages[state>>s.slotShift], int(state&(1<<s.slotShift-1))
	// Each field's line is likely to miss the cache, so all are asked for before any is used.
	var lines [32]*[estimateChunk]int32
	var fetched int32
	for i := range s.bounds {
		lines[i] = (*[estimateChunk]int32)(s.bounds[i].ticks[owner.row][int(owner.col)<<s.slotShift+slot:])
		fetched += lines[i][0]
	}
	s.fetched += fetched
	var toGoal, fromStart [estimateChunk]int32
	for i := range s.bounds {
		flip, start, goal := s.bounds[i].flip, s.bounds[i].start, s.bounds[i].goal
		for j, ticks := range lines[i] {
			toGoal[j], fromStart[j] = max(toGoal[j], ticks^flip-goal), max(fromStart[j], start-(ticks^flip))
		}
	}
	origin := s.origin(owner)
	for j, slot := range s.slots[slot:min(slot+estimateChunk, len(s.slots))] {
		row, col := origin.Row+slot.DRow, origin.Col+slot.DCol
		s.states[int(state)+j].estimates = [2]float64{
			greater(float64(toGoal[j])*s.tick, s.sides[forward].aimed.Estimate(row, col)),
			greater(float64(fromStart[j])*s.tick, s.sides[backward].aimed.Estimate(row, col)),
		}
	}
}

// greater is max without its care for NaN.
func greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}
