package astar

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// nearestState returns the state, of all that an exhausted search reached, that is
// nearest to a goal and then cheapest.
func (s *Searcher) nearestState(goals []grid.Cell) (uint32, error) {
	points := make([]grid.Cell, len(goals))
	for i, goal := range goals {
		points[i] = s.world.Layout.Point(goal)
	}
	tree := &goalTree{root: newGoalBox(points), layout: s.world.Layout, period: s.world.PlanePeriod(), pace: work.Pace(s.states.meter)}
	var state uint32
	leastGap, leastCost := 1<<40, 0.0
	// The last pages opened are usually the nearest, and rule the others out.
	for _, p := range slices.Backward(s.states.pages[:s.states.used]) {
		tree.err = cmp.Or(tree.err, tree.pace.Spend(8*grid.TileCells))
		if tree.err != nil {
			break
		}
		beyond := int(math.Sqrt(float64(leastGap))) + grid.TileSide*s.world.Layout.SquareUnit()
		middle := p.cell(grid.IndexInTile(int(p.tile.rows/2), int(p.tile.cols/2)))
		if !s.states.mayEndRun(p.layer) || s.canonical && p.layer == textbookLayer || tree.gap(middle, beyond*beyond) == beyond*beyond {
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

// goalTree is a k-d tree of points in the plane that splits its boxes only when a look-up enters them.
type goalTree struct {
	root   *goalBox
	layout grid.Layout
	period grid.Offset
	pace   work.Pacer
	err    error
}

type goalBox struct {
	grid.Rect
	goals  []grid.Cell
	halves [2]*goalBox
}

func newGoalBox(goals []grid.Cell) *goalBox {
	return &goalBox{Rect: grid.Square.Box(goals...), goals: goals}
}

func (b *goalBox) split() {
	if b.Height() > b.Width() {
		slices.SortFunc(b.goals, func(p, q grid.Cell) int { return cmp.Compare(p.Row, q.Row) })
	} else {
		slices.SortFunc(b.goals, func(p, q grid.Cell) int { return cmp.Compare(p.Col, q.Col) })
	}
	middle := len(b.goals) / 2
	b.halves = [2]*goalBox{newGoalBox(b.goals[:middle]), newGoalBox(b.goals[middle:])}
}

// gap returns the Gap from a cell to the nearest goal, or bound if that is less.
func (t *goalTree) gap(c grid.Cell, bound int) int {
	return t.gapWithin(t.root, t.layout.Box(c), bound)
}

func (t *goalTree) gapTo(b *goalBox, point grid.Rect) int {
	return t.layout.Square(grid.Apart(b.Rect, point, t.period))
}

func (t *goalTree) gapWithin(b *goalBox, point grid.Rect, bound int) int {
	gap := t.gapTo(b, point)
	if gap >= bound || t.err != nil {
		return bound
	}
	if b.Height()+b.Width() == 0 {
		return gap
	}
	effort := 16
	if b.halves[0] == nil {
		b.split()
		effort = 128 * len(b.goals)
	}
	t.err = t.pace.Spend(effort)
	near, far := b.halves[0], b.halves[1]
	if t.gapTo(far, point) < t.gapTo(near, point) {
		near, far = far, near
	}
	return t.gapWithin(far, point, t.gapWithin(near, point, bound))
}
