package sweep

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// Field implements engine.Surveyor.
func (s *Searcher) Field(origins []grid.Cell, maxCost float64) (engine.Field, error) {
	s.begin(&route.Query{MaxCost: maxCost}, true)
	for _, origin := range origins {
		if s.world.Open(origin) && s.err == nil {
			s.seed(origin, 0)
		}
	}
	return s, s.finish(func() {})
}

// finish calls between about once a millisecond.
func (s *Searcher) finish(between func()) error {
	for {
		done, err := s.Advance()
		if err := cmp.Or(err, s.err, s.account.Check()); err != nil || done {
			return err
		}
		between()
	}
}

// At implements engine.Field.
func (s *Searcher) At(c grid.Cell) (float64, route.Arrow) {
	cost, move := s.arrival(c)
	if cost >= s.limit {
		return math.Inf(1), route.Arrow{}
	}
	return cost, route.ArrowOf(s.world, move)
}

// Row implements engine.Field.
func (s *Searcher) Row(first grid.Cell, costs []float64, arrows []route.Arrow) {
	for col := range arrows {
		_, arrows[col] = s.At(first.Plus(grid.Offset{DCol: col}))
	}
	for col := 0; col < len(costs); {
		tile, at := s.owner(first.Plus(grid.Offset{DCol: col}))
		part, found := costs[col:min(col+s.side-int(at.Col), len(costs))], unreached
		if v := s.visited(tile); v != nil {
			found = v.Row(int(at.Row))[at.Col:]
		}
		col += copy(part, found)
	}
	for col := 0; col < len(costs) && grid.IsFinite(s.limit); col++ {
		if costs[col] >= s.limit {
			costs[col] = math.Inf(1)
		}
	}
}

// Bounds implements engine.Field.
func (s *Searcher) Bounds() (bounds grid.Rect) {
	for _, v := range s.visits[:s.used] {
		owned := grid.Rect{Top: v.origin.Row, Left: v.origin.Col, Bottom: v.origin.Row + s.side, Right: v.origin.Col + s.side}.Within(s.world.Bounds())
		bounds = engine.Enclose(bounds, owned, s.limit, func(row int) []float64 { return v.Row(owned.Top - v.origin.Row + row)[owned.Left-v.origin.Col:] })
	}
	return bounds
}

// CostsFrom implements engine.Surveyor. It ends once all are known.
func (s *Searcher) CostsFrom(source grid.Cell, targets []grid.Cell, maxCost float64, costs []float64) error {
	s.begin(&route.Query{Start: source, Goals: targets, MaxCost: maxCost}, true)
	limit := s.limit
	if len(s.goals) > 0 {
		s.seed(source, 0)
	}
	err := s.finish(s.stopAtDearestGoal)
	s.limit = limit
	for i, target := range targets {
		costs[i], _ = s.At(target)
	}
	return err
}

func (s *Searcher) stopAtDearestGoal() {
	dearest := 0.0
	for i := 0; i < len(s.goals) && dearest < s.limit; i++ {
		cost, _ := s.cheapestCopy(s.goals[i])
		dearest = max(dearest, cost)
	}
	s.limit = min(s.limit, dearest)
}

// Expanded implements engine.Surveyor.
func (s *Searcher) Expanded() int { return s.found.Expanded }
