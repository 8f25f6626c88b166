package overlay

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// On natural terrain, 8 bounds leave a tenth more nodes to expand than 12, and 16 cost more to
// read than they save.
const activeBounds = 12

// A bound is the inequality that a field gives for a query.
type bound struct {
	*field
	index int
	// sign turns the field's ticks into potentials.
	sign float64
	// promise is about how tight the bound is, in ticks.
	promise float64
}

// chooseBounds takes the tightest, of the ones that hold or can be repaired in time.
func (s *Searcher) chooseBounds(q *route.Query) error {
	from, to := s.nearestNode(forward), s.nearestNode(backward)
	s.candidates = s.candidates[:0]
	for i := range s.landmarks.fields {
		f := s.landmarks.fields[i].Load()
		switch fall := f.at(from) - f.at(to); {
		case fall >= 0 && (f.direction == backward || s.landmarks.symmetric):
			s.candidates = append(s.candidates, bound{f, i, 1, fall})
		case fall <= 0 && f.direction == forward:
			s.candidates = append(s.candidates, bound{f, i, -1, -fall})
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
			s.bounds, s.terms = append(s.bounds, b), append(s.terms, term{sign: b.sign, start: 2 * farthest, goal: -2 * farthest})
		}
	}
	s.anchorTerms()
	const nearly = 0.98
	s.onOpenGround = len(s.bounds) == 0 || s.sides[forward].aimed.Estimate(q.Start.Row, q.Start.Col) > nearly*s.tick*s.bounds[0].promise
	return nil
}

// nearestNode returns the one that is cheapest from a side's first end.
func (s *Searcher) nearestNode(d direction) node {
	v, nearest := s.sides[d].patches[0], s.border[0]
	for _, b := range s.border {
		if v.ends[d].Cost(b.Spot) < v.ends[d].Cost(nearest.Spot) {
			nearest = b
		}
	}
	return s.node(v.at, nearest)
}

// anchorTerms makes each as tight as the costs between the ends and their borders allow.
func (s *Searcher) anchorTerms() {
	for d := range backward + 1 {
		for _, v := range s.sides[d].patches {
			for _, cell := range s.border {
				if cost := v.ends[d].Cost(cell.Spot); grid.IsFinite(cost) {
					s.anchorAt(d, s.node(v.at, cell), min(math.Floor(cost/s.tick), farthest))
				}
			}
		}
	}
}

func (s *Searcher) anchorAt(d direction, n node, ticks float64) {
	for i := range s.terms {
		t := &s.terms[i]
		if potential := t.sign * s.bounds[i].at(n); d == forward {
			t.start = lesser(t.start, potential+ticks)
		} else {
			t.goal = greater(t.goal, potential-ticks)
		}
	}
}

// estimate fills in the chunk of estimates around a state.
func (s *Searcher) estimate(state uint32) {
	state &^= chunkNodes - 1
	owner, slot := s.pages[state>>s.slotShift], int(state&(1<<s.slotShift-1))
	for i := range s.terms {
		s.terms[i].ticks = (*chunk)(s.bounds[i].ticks[owner.row][int(owner.col)<<s.slotShift+slot:])
	}
	toGoal, fromStart := (*chunk)(s.estimates[forward][state:]), (*chunk)(s.estimates[backward][state:])
	envelope(s.terms, s.tick, toGoal, fromStart)
	if !s.onOpenGround {
		return
	}
	origin := s.origin(owner)
	for i, slot := range s.slots[slot:min(slot+chunkNodes, len(s.slots))] {
		row, col := origin.Row+slot.DRow, origin.Col+slot.DCol
		toGoal[i] = greater(toGoal[i], s.sides[forward].aimed.Estimate(row, col))
		fromStart[i] = greater(fromStart[i], s.sides[backward].aimed.Estimate(row, col))
	}
}
