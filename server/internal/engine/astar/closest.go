package astar

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// nextBest returns the nearest cells to a query's goals that a path could end on,
// when it could end on no goal. Reaching one settles a Closest query without
// flooding the grid. It returns nil if they take too long to find.
func (s *Searcher) nextBest(q *route.Query) ([]grid.Cell, error) {
	pace := work.Pace(s.states.meter)
	maxProbes := 1<<18 + 9*len(q.Goals)
	for reach := 1; len(q.Goals)*(2*reach+1)*(2*reach+1) <= maxProbes; reach *= 2 {
		var nearest []grid.Cell
		least := (reach+1)*(reach+1) - 1 // every cell this near is inside the square
		for _, goal := range q.Goals {
			if err := pace.Spend(128 * reach * reach); err != nil {
				return nil, err
			}
			for dRow := -reach; dRow <= reach; dRow++ {
				for dCol := -reach; dCol <= reach; dCol++ {
					gap, at := dRow*dRow+dCol*dCol, goal.Plus(grid.Offset{DRow: dRow, DCol: dCol})
					if gap > least || !s.mayReach(q, at) {
						continue
					}
					if gap < least {
						least, nearest = gap, nearest[:0]
					}
					nearest = append(nearest, at)
				}
			}
		}
		if nearest != nil {
			return nearest, nil
		}
	}
	return nil, nil
}

// nearestState returns the state, of all that an exhausted search reached, that is
// nearest to a goal and then cheapest.
func (s *Searcher) nearestState(goals []grid.Cell) (uint32, error) {
	tree := &goalTree{root: newGoalBox(slices.Clone(goals)), pace: work.Pace(s.states.meter)}
	var state uint32
	leastGap, leastCost := 1<<40, 0.0
	// The last pages opened are usually the nearest, and rule the others out.
	for _, p := range slices.Backward(s.states.pages[:s.states.used]) {
		tree.err = cmp.Or(tree.err, tree.pace.Spend(8*grid.TileCells))
		if tree.err != nil {
			break
		}
		beyond := int(math.Sqrt(float64(leastGap))) + grid.TileSide
		if tree.gap(p.cell(grid.IndexInTile(grid.TileSide/2, grid.TileSide/2)), beyond*beyond) == beyond*beyond {
			continue
		}
		for index, cost := range &p.cost {
			if math.IsInf(cost, 1) {
				continue
			}
			if gap := tree.gap(p.cell(index), leastGap+1); gap < leastGap || gap == leastGap && cost < leastCost {
				state, leastGap, leastCost = p.first+uint32(index), gap, cost
			}
		}
	}
	return state, tree.err
}

// goalTree is a k-d tree that splits its boxes only when a look-up enters them.
type goalTree struct {
	root *goalBox
	pace work.Pacer
	err  error
}

type goalBox struct {
	low, high grid.Cell
	goals     []grid.Cell
	halves    [2]*goalBox
}

func newGoalBox(goals []grid.Cell) *goalBox {
	b := &goalBox{low: goals[0], high: goals[0], goals: goals}
	for _, g := range goals {
		b.low = grid.Cell{Row: min(b.low.Row, g.Row), Col: min(b.low.Col, g.Col)}
		b.high = grid.Cell{Row: max(b.high.Row, g.Row), Col: max(b.high.Col, g.Col)}
	}
	return b
}

func (b *goalBox) gap(c grid.Cell) int {
	rows, cols := max(b.low.Row-c.Row, c.Row-b.high.Row, 0), max(b.low.Col-c.Col, c.Col-b.high.Col, 0)
	return rows*rows + cols*cols
}

func (b *goalBox) split() {
	if size := b.low.To(b.high); size.DRow > size.DCol {
		slices.SortFunc(b.goals, func(p, q grid.Cell) int { return cmp.Compare(p.Row, q.Row) })
	} else {
		slices.SortFunc(b.goals, func(p, q grid.Cell) int { return cmp.Compare(p.Col, q.Col) })
	}
	middle := len(b.goals) / 2
	b.halves = [2]*goalBox{newGoalBox(b.goals[:middle]), newGoalBox(b.goals[middle:])}
}

// gap returns the squared distance from a cell to the nearest goal, or bound if
// that is less.
func (t *goalTree) gap(c grid.Cell, bound int) int {
	return t.gapWithin(t.root, c, bound)
}

func (t *goalTree) gapWithin(b *goalBox, c grid.Cell, bound int) int {
	gap := b.gap(c)
	if gap >= bound || t.err != nil {
		return bound
	}
	if b.low == b.high {
		return gap
	}
	effort := 16
	if b.halves[0] == nil {
		b.split()
		effort = 128 * len(b.goals)
	}
	t.err = t.pace.Spend(effort)
	near, far := b.halves[0], b.halves[1]
	if far.gap(c) < near.gap(c) {
		near, far = far, near
	}
	return t.gapWithin(far, c, t.gapWithin(near, c, bound))
}
