package jps

import (
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
)

// A goal is a cell, and how far its row and column are open each way.
type goal struct {
	grid.Cell
	cross grid.Rect
	// arm is the longest way from the cell to an end of the cross.
	arm int
}

// mayBeReachedFrom is a quick test that few cells pass, and all that reach the goal do.
func (g *goal) mayBeReachedFrom(c grid.Cell, fourWay bool) bool {
	rows, cols := max(c.Row-g.Row, g.Row-c.Row), max(c.Col-g.Col, g.Col-c.Col)
	if fourWay {
		rows = 0
	}
	return uint(rows-cols+g.arm) <= uint(2*g.arm)
}

func (t *Table) aimAt(c grid.Cell) goal {
	room := func(d compass.Direction) int {
		steps := t.open.Look(c, compass.Offsets[d], max(t.world.Width, t.world.Height))
		if t.vacant == nil {
			return steps
		}
		return min(steps, t.vacant.Look(c, compass.Offsets[d], steps)+1) // a path may start on an occupied cell
	}
	up, left, down, right := room(compass.Up), room(compass.Left), room(compass.Down), room(compass.Right)
	return goal{c, grid.Rect{Top: c.Row - up, Left: c.Col - left, Bottom: c.Row + 1 + down, Right: c.Col + 1 + right}, max(up, left, down, right)}
}

// reaches reports whether a sweep and then a scan lead from an open cell to a goal. Every
// canonical path ends that way, from its last jump point.
func (t *Table) reaches(from grid.Cell, g *goal) bool {
	// The sweep would end here, on the goal's row or column.
	o := from.To(g.Cell)
	turn := grid.Cell{Row: g.Row, Col: from.Col}
	if !t.FourWay {
		steps := min(max(o.DRow, -o.DRow), max(o.DCol, -o.DCol))
		turn = from.Plus(grid.Offset{DRow: min(max(o.DRow, -steps), steps), DCol: min(max(o.DCol, -steps), steps)})
	}
	if !g.cross.Has(turn) {
		return false
	}
	sweep, _ := t.Legs(o)
	cutting := compass.Rules{Corners: grid.AnyCorners}
	return t.Walks(t.world.OpenCells, from, sweep) && (t.vacant == nil || cutting.Walks(t.vacant.Bitmap(), from, sweep))
}
