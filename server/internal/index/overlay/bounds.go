package overlay

import (
	"cmp"
	"errors"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

var activeBounds = 16

// A bound is one field's inequality: from a node, the goals cost at least its potential
// less theirs. A potential falls along an arc by no more than the arc costs.
type bound struct {
	*field
	index int
	// flip turns a cost from the landmark into a potential, by taking it from farthest.
	flip int32
	goal int32
	// promise is about how tight the bound is at the start.
	promise int32
}

// chooseBounds takes those that are tightest at the start, of the ones that hold or can be
// repaired in time.
func (s *Searcher) chooseBounds(q *route.Query) error {
	s.bounds = s.bounds[:0]
	from, to := s.nearestNode(s.outset.flood, s.outset.at), s.nearestNode(s.exits[0].flood, s.exits[0].at)
	candidates := s.candidates[:0]
	for i := range s.landmarks.fields {
		f := s.landmarks.fields[i].Load()
		switch fall := f.at(from) - f.at(to); {
		case fall >= 0 && (f.inward || s.landmarks.symmetric):
			candidates = append(candidates, bound{field: f, index: i, promise: fall})
		case fall <= 0 && !f.inward:
			candidates = append(candidates, bound{field: f, index: i, flip: farthest, promise: -fall})
		}
	}
	slices.SortFunc(candidates, func(a, b bound) int { return cmp.Compare(b.promise, a.promise) })
	s.candidates = candidates
	s.fundRepairs(q)
	defer s.settleAccounts()
	for _, b := range candidates {
		if len(s.bounds) == activeBounds {
			break
		}
		holds, err := s.bringUpToDate(&b)
		if err != nil {
			return err
		}
		if holds {
			b.goal = s.goalPotential(&b)
			s.bounds = append(s.bounds, b)
		}
	}
	return nil
}

// nearestNode returns the one that a flood reached most cheaply.
func (s *Searcher) nearestNode(f *flood, t tileAt) node {
	nearest := s.border[0]
	for _, b := range s.border {
		if f.costs[b.cell] < f.costs[nearest.cell] {
			nearest = b
		}
	}
	return s.node(t, nearest)
}

// goalPotential is the least that keeps a bound under each exit's cost.
func (s *Searcher) goalPotential(b *bound) int32 {
	goal := int32(0)
	for _, exit := range s.exitNodes {
		goal = max(goal, b.at(exit.node)^b.flip-exit.ticks)
	}
	return goal
}

// An exitNode is a node with the cost of going on to a goal in its patch.
type exitNode struct {
	node  node
	ticks int32
}

func (s *Searcher) listExitNodes() {
	s.exitNodes = s.exitNodes[:0]
	for _, exit := range s.exits {
		for _, b := range s.border {
			if cost := exit.flood.costs[b.cell]; grid.IsFinite(cost) {
				s.exitNodes = append(s.exitNodes, exitNode{s.node(exit.at, b), int32(min(cost/s.tick, farthest))})
			}
		}
	}
}

// estimateChunk is how many nodes' estimates are found together: a cache line of each field.
const estimateChunk = 16

// estimate fills in the chunk of estimates around a state.
func (s *Searcher) estimate(state uint32) {
	state &^= estimateChunk - 1
	owner, slot := s.pages[state>>s.slotShift], int(state&(1<<s.slotShift-1))
	var ticks [estimateChunk]int32
	for i := range s.bounds {
		b := &s.bounds[i]
		flip, goal := b.flip, b.goal
		for j, cost := range (*[estimateChunk]int32)(b.ticks[owner.row][int(owner.col)<<s.slotShift+slot:]) {
			ticks[j] = max(ticks[j], cost^flip-goal)
		}
	}
	origin := s.origin(owner)
	for j, slot := range s.slots[slot:min(slot+estimateChunk, len(s.slots))] {
		bound, plain := float64(ticks[j])*s.tick, s.aimed.Estimate(origin.Row+slot.DRow, origin.Col+slot.DCol)
		if plain > bound {
			bound = plain
		}
		s.states[int(state)+j].estimate = bound
	}
}

// fundRepairs lets a query spend a part of what it would cost with no index, and as much
// again many times over if earlier queries have left that unspent.
func (s *Searcher) fundRepairs(q *route.Query) {
	const effortPerSquare, mostShares = 16, 16
	steps := int64(q.Start.To(q.Goals[0]).Reach())
	s.share, s.lacking = effortPerSquare*steps*steps, false
	s.allowed = s.share + min(s.credit.Load(), mostShares*s.share)
	s.surveyor.allowance = s.allowed
}

func (s *Searcher) settleAccounts() {
	if spent := s.allowed - s.surveyor.allowance; s.lacking || spent > s.share {
		s.credit.Add(s.share - spent)
	}
}

// bringUpToDate reports whether a bound holds, after repairing its field if there is time.
func (s *Searcher) bringUpToDate(b *bound) (holds bool, err error) {
	l, allowance := s.landmarks, s.surveyor.allowance
	if b.revision == l.revision {
		return true, nil
	}
	if allowance <= 2*b.tried {
		s.lacking = true
		return false, nil
	}
	s.surveyor.Overlay = l.basis
	repaired, err := s.surveyor.repair(b.field)
	if errors.Is(err, errTooMuchEffort) {
		failed := *b.field
		failed.tried, s.lacking = allowance, true
		l.fields[b.index].CompareAndSwap(b.field, &failed)
		return false, nil
	}
	if err == nil {
		b.field = repaired
		l.fields[b.index].Store(repaired)
	}
	return err == nil, err
}

// arcsForRepair finds or reverses a patch's arcs, at the surveyor's expense.
func (s *Searcher) arcsForRepair(t tileAt, inward bool) (*arcTable, error) {
	basis := s.surveyor.Overlay
	table := basis.tile(t).table.Load()
	if table == nil {
		if err := s.surveyor.spend(floodCellEffort * len(s.border) * s.span * s.span); err != nil {
			s.surveyor.allowance += int64(floodCellEffort * len(s.border) * s.span * s.span) // nothing was done
			return nil, err
		}
		table = s.findArcs(basis, t)
	}
	if !inward {
		return table, nil
	}
	back := s.reversedArcs[table]
	if back == nil {
		back = table.reversed()
		s.reversedArcs[table], s.reversedBytes = back, s.reversedBytes+back.bytes()
		return back, cmp.Or(s.account.Cover(s.bytes()), s.surveyor.spend(4*len(back.arcs)))
	}
	return back, nil
}

const floodCellEffort = 24
