package astar

import (
	"math"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// A Field holds the cost between every cell and its cheapest origin. It is valid
// until its Searcher's next search.
type Field struct {
	s *Searcher
	// facing is nil unless the agent faces one way on every cell. It then has what that adds to
	// the states of each layer, and no sum over limit counts.
	facing []float64
	limit  float64
	// maxCost is as it was asked for.
	maxCost float64
}

// Field finds the cost from the cheapest origin to every cell, up to maxCost.
// In a reversed world, that is the cost to the origins.
func (s *Searcher) Field(origins []grid.Cell, maxCost float64) (engine.Field, error) {
	return s.FieldWithHeading(origins, grid.Offset{}, maxCost)
}

// FieldWithHeading is Field for an agent that faces some way at the origins. In a reversed world,
// that is a heading of the original one.
func (s *Searcher) FieldWithHeading(origins []grid.Cell, heading grid.Offset, maxCost float64) (*Field, error) {
	p := s.boundedPlan(s.searched(heading), maxCost)
	for _, origin := range origins {
		if s.world.Open(origin) {
			p.origins = append(p.origins, origin)
		}
	}
	return &Field{s: s, maxCost: maxCost}, s.run(p)
}

// searched turns a heading of the original world into one of the world that is searched.
func (s *Searcher) searched(heading grid.Offset) grid.Offset {
	if s.world.Backward {
		return heading.Times(-1)
	}
	return heading
}

func (s *Searcher) boundedPlan(heading grid.Offset, maxCost float64) plan {
	p, q := plan{algorithm: route.AStar, heading: heading}, route.Query{StartHeading: heading, MaxCost: maxCost}
	p.bound(q.Limit(s.world), q.Whole(s.world))
	return p
}

// Facing returns the field for an agent that faces some way on every cell, where turns matter. It
// has arrived that way or, in a reversed world, has yet to turn from it.
func (f *Field) Facing(heading grid.Offset) *Field {
	s, heading := f.s, f.s.searched(heading)
	q := route.Query{StartHeading: s.heading, GoalHeading: heading, MaxCost: f.maxCost}
	faced := &Field{s, make([]float64, s.states.layers), q.Limit(s.world), f.maxCost}
	for layer := range s.states.linkLayer {
		arrived := s.heading
		if move, run := s.states.runIn(layer); run > 0 {
			arrived = s.world.Moves[move].Offset
		}
		if s.world.Backward {
			faced.facing[layer] = s.world.TurnPrice(arrived, heading)
		} else if grid.IsTurn(arrived, heading) {
			faced.facing[layer] = math.Inf(1)
		}
	}
	return faced
}

// At returns a cell's cost, +Inf where no path counts, and the move or link that reached it,
// if any. In a reversed world, that is the move of the original one.
func (f *Field) At(c grid.Cell) (cost float64, move route.Arrow) {
	return f.cheapestIn(f.s.states.tiles[originOf(c)], grid.IndexInTile(c.Row, c.Col))
}

// cheapestIn returns the cheapest state of a cell in a tile, which may be nil.
func (f *Field) cheapestIn(t *tile, index int) (cost float64, move route.Arrow) {
	cost, arrival := math.Inf(1), -1
	if t == nil {
		return cost, move
	}
	for _, p := range t.pages {
		if p == nil {
			continue
		}
		total := p.cost[index]
		if f.facing != nil {
			if total += f.facing[p.layer]; total > f.limit {
				continue
			}
		}
		if total < cost && f.s.states.mayEndRun(p.layer) {
			cost, arrival = total, f.s.arrival(p, index)
		}
	}
	return cost, route.ArrowOf(f.s.world, arrival)
}

// Row implements engine.Field.
func (f *Field) Row(first grid.Cell, costs []float64, moves []route.Arrow) {
	for left, width := 0, max(len(costs), len(moves)); left < width; {
		at := first.Plus(grid.Offset{DCol: left})
		t, index, right := f.s.states.tiles[originOf(at)], grid.IndexInTile(at.Row, at.Col), min(left+grid.TileSide-at.Col&grid.TileMask, width)
		if t != nil && moves == nil && !f.s.turnsMatter && t.pages[0] != nil {
			left += copy(costs[left:right], t.pages[0].cost[index:])
		}
		for ; left < right; left, index = left+1, index+1 {
			cost, move := f.cheapestIn(t, index)
			if costs != nil {
				costs[left] = cost
			}
			if moves != nil {
				moves[left] = move
			}
		}
	}
}

// Bounds implements engine.Field. They are the same whichever way the agent faces.
func (f *Field) Bounds() (bounds grid.Rect) {
	for _, p := range f.s.states.pages[:f.s.states.used] {
		if at := p.tile.origin; f.s.states.mayEndRun(p.layer) {
			area := grid.Rect{Top: at.Row, Left: at.Col, Bottom: at.Row + grid.TileSide, Right: at.Col + grid.TileSide}
			bounds = engine.Enclose(bounds, area, math.Inf(1), func(row int) []float64 { return p.cost[row*grid.TileSide:] })
		}
	}
	return bounds
}

// CostsFrom fills in the cost from a source to each target, or +Inf where no path
// counts, with one search that ends once all are known.
func (s *Searcher) CostsFrom(source grid.Cell, targets []grid.Cell, maxCost float64, costs []float64) error {
	p := s.boundedPlan(grid.Offset{}, maxCost)
	p.goals, p.everyGoal = s.feasible(&route.Query{Start: source}, targets), true
	s.settled = make(map[grid.Cell]bool, len(p.goals))
	if len(p.goals) > 0 {
		p.origins = []grid.Cell{source}
	}
	if err := s.run(p); err != nil {
		return err
	}
	for i, target := range targets {
		costs[i], _ = (&Field{s: s}).At(target)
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
