package overlay

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// An exit has the costs between a cell and the border of its patch.
type exit struct {
	cell grid.Cell
	arcs []arc
}

// Spread returns a function that fills in the costs from an origin to each of some ends, or
// inward, from each to it. Those over limit are +Inf. It is valid until the next search.
func (s *Searcher) Spread(ends []grid.Cell, inward bool, limit float64) (func(origin grid.Cell, costs []float64) error, error) {
	d, exits := forward, make([]exit, len(ends))
	if inward {
		d = backward
	}
	for i, end := range ends {
		s.start(limit)
		s.sides[d^1].begin(end)
		if err := s.floodEnds(d ^ 1); err != nil {
			return nil, err
		}
		v := s.visit(s.tileOf(end))
		exits[i] = exit{end, slices.Clone(s.arcsOut(d^1, v, v.ends[d^1], 0))}
		if err := s.account.Reserve(8 * int64(len(exits[i].arcs)+5)); err != nil {
			return nil, err
		}
		if err := s.account.Check(); err != nil {
			return nil, err
		}
	}
	return func(origin grid.Cell, costs []float64) error { return s.spread(d, origin, exits, limit, costs) }, nil
}

// spread is Dijkstra's algorithm over the nodes, as far as the dearest exit.
func (s *Searcher) spread(d direction, origin grid.Cell, exits []exit, limit float64, costs []float64) error {
	s.start(limit)
	s.sides[d].begin(origin)
	if err := s.floodEnds(d); err != nil {
		return err
	}
	s.leaveEnds(d)
	// Looking at the exits takes about as long as expanding a node for each.
	for expanded, nextLook := 0, 0; s.takeNext(d); expanded++ {
		s.expandTaken(d)
		if expanded < nextLook && s.effort < mostEffort {
			continue
		}
		if err := s.account.Checkpoint(s.bytes()); err != nil {
			return err
		}
		s.readExits(d, exits, limit, costs)
		s.effort, s.limit, nextLook = 0, min(s.limit, slices.Max(costs)), expanded+expanded/4+len(exits)
	}
	s.readExits(d, exits, limit, costs)
	return nil
}

func (s *Searcher) readExits(d direction, exits []exit, limit float64, costs []float64) {
	for i, e := range exits {
		v, cost := s.visit(s.tileOf(e.cell)), math.Inf(1)
		if v.ends[d] != nil {
			cost = v.ends[d].Cost(s.spotOf(e.cell))
		}
		for _, a := range e.arcs {
			cost = lesser(cost, s.costs[d][v.states[a.place()]]+a.cost())
		}
		if cost > limit || !s.world.Open(e.cell) {
			cost = math.Inf(1)
		}
		costs[i] = cost
	}
}
