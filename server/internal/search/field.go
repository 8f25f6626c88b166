package search

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// A Field holds the cost between every cell and its cheapest origin. It is valid
// until its Searcher's next search.
type Field struct{ s *Searcher }

// Field finds the cost from the cheapest origin to every cell, up to maxCost.
// In a reversed world, that is the cost to the origins.
func (s *Searcher) Field(origins []grid.Cell, maxCost float64) (*Field, error) {
	p := s.boundedPlan(maxCost)
	for _, origin := range origins {
		if s.world.Open(origin) {
			p.origins = append(p.origins, origin)
		}
	}
	return &Field{s}, s.run(p)
}

func (s *Searcher) boundedPlan(maxCost float64) plan {
	p := plan{algorithm: AStar}
	p.bound((&Query{MaxCost: maxCost}).Limit(s.world), s.world.Whole)
	return p
}

// Row fills in one row's costs, +Inf where no path counts, and unless moves is
// nil, the move that reached each cell, or -1.
func (f *Field) Row(row int, costs []float64, moves []int32) {
	for col := range costs {
		costs[col] = math.Inf(1)
	}
	for col := range moves {
		moves[col] = -1
	}
	for left := 0; left < len(costs); left += tileSide {
		t := f.s.states.tiles[originOf(grid.Cell{Row: row, Col: left})]
		if t == nil {
			continue
		}
		for _, p := range t.pages {
			for col := left; p != nil && col < min(left+tileSide, len(costs)); col++ {
				if index := indexOf(row, col); p.cost[index] < costs[col] {
					costs[col] = p.cost[index]
					if moves != nil {
						moves[col] = int32(f.s.arrival(p, index))
					}
				}
			}
		}
	}
}

// CostsFrom fills in the cost from a source to each target, or +Inf where no path
// counts, with one search that ends once all are known.
func (s *Searcher) CostsFrom(source grid.Cell, targets []grid.Cell, maxCost float64, costs []float64) error {
	p := s.boundedPlan(maxCost)
	if p.goals = s.feasible(source, targets); len(p.goals) > 0 && s.world.Open(source) {
		p.origins = []grid.Cell{source}
	}
	settled := 0
	p.arrive = func(at *page, index int) bool {
		// Count a cell once, whichever of its states comes first.
		for _, layer := range at.tile.pages {
			if layer != nil && layer.marks[index]&arrivedAt != 0 {
				return false
			}
		}
		at.marks[index] |= arrivedAt
		settled++
		return settled == len(s.states.goals)
	}
	if err := s.run(p); err != nil {
		return err
	}
	for i, target := range targets {
		costs[i] = math.Inf(1)
		if t := s.states.tiles[originOf(target)]; t != nil {
			for _, layer := range t.pages {
				if layer != nil {
					costs[i] = min(costs[i], layer.cost[indexOf(target.Row, target.Col)])
				}
			}
		}
	}
	return nil
}

// Expanded returns the number of expansions in the last search.
func (s *Searcher) Expanded() int { return s.expanded }
