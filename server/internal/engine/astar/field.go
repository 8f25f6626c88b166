package astar

import (
	"math"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// A Field holds the cost between every cell and its cheapest origin. It is valid
// until its Searcher's next search.
type Field struct{ s *Searcher }

// Field finds the cost from the cheapest origin to every cell, up to maxCost.
// In a reversed world, that is the cost to the origins.
func (s *Searcher) Field(origins []grid.Cell, maxCost float64) (engine.Field, error) {
	p := s.boundedPlan(maxCost)
	for _, origin := range origins {
		if s.world.Open(origin) {
			p.origins = append(p.origins, origin)
		}
	}
	return &Field{s}, s.run(p)
}

func (s *Searcher) boundedPlan(maxCost float64) plan {
	p := plan{algorithm: route.AStar}
	p.bound((&route.Query{MaxCost: maxCost}).Limit(s.world), s.world.Whole)
	return p
}

// At returns a cell's cost, +Inf where no path counts, and the move or link that reached it,
// if any. In a reversed world, that is the move of the original one.
func (f *Field) At(c grid.Cell) (cost float64, move route.Arrow) {
	return f.s.cheapestIn(f.s.states.tiles[originOf(c)], grid.IndexInTile(c.Row, c.Col))
}

// cheapestIn returns the cheapest state of a cell in a tile, which may be nil.
func (s *Searcher) cheapestIn(t *tile, index int) (cost float64, move route.Arrow) {
	cost, arrival := math.Inf(1), -1
	if t == nil {
		return cost, move
	}
	for _, p := range t.pages {
		if p != nil && p.cost[index] < cost && s.states.mayEndRun(p.layer) {
			cost, arrival = p.cost[index], s.arrival(p, index)
		}
	}
	return cost, route.ArrowOf(s.world, arrival)
}

// Row is At for a whole row. It fills in whichever of the slices is not nil.
func (f *Field) Row(row int, costs []float64, moves []route.Arrow) {
	width, first := max(len(costs), len(moves)), grid.IndexInTile(row, 0)
	for left := 0; left < width; left += grid.TileSide {
		t, right := f.s.states.tiles[originOf(grid.Cell{Row: row, Col: left})], min(left+grid.TileSide, width)
		if t != nil && moves == nil && !f.s.turnsMatter && t.pages[0] != nil {
			copy(costs[left:right], t.pages[0].cost[first:])
			continue
		}
		for col := left; col < right; col++ {
			cost, move := f.s.cheapestIn(t, first+col-left)
			if costs != nil {
				costs[col] = cost
			}
			if moves != nil {
				moves[col] = move
			}
		}
	}
}

// CostsFrom fills in the cost from a source to each target, or +Inf where no path
// counts, with one search that ends once all are known.
func (s *Searcher) CostsFrom(source grid.Cell, targets []grid.Cell, maxCost float64, costs []float64) error {
	p := s.boundedPlan(maxCost)
	p.goals, p.everyGoal = s.feasible(&route.Query{Start: source}, targets), true
	s.settled = make(map[grid.Cell]bool, len(p.goals))
	if len(p.goals) > 0 {
		p.origins = []grid.Cell{source}
	}
	if err := s.run(p); err != nil {
		return err
	}
	for i, target := range targets {
		costs[i], _ = (&Field{s}).At(target)
	}
	return nil
}

// settle counts a goal once, whichever of its states comes first, and reports whether
// it was the last.
func (s *Searcher) settle(at *page, index int) (done bool) {
	s.settled[at.cell(index)] = true
	return len(s.settled) == len(s.states.goals)
}

// Expanded returns the number of expansions in the last search.
func (s *Searcher) Expanded() int { return s.expanded }

// Dearest returns about the highest finite cost in the last field.
func (s *Searcher) Dearest() float64 { return max(s.frontier.Level(), 0) }
