package sight

import (
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// A Point is measured in half cells from the grid's top left corner. So both numbers are even
// at a corner of a cell, and odd at its centre.
type Point struct{ Y, X int32 }

// Centre returns that of a cell.
func Centre(c grid.Cell) Point { return Point{int32(2*c.Row + 1), int32(2*c.Col + 1)} }

// Corner returns the top left one of a cell.
func Corner(c grid.Cell) Point { return Point{int32(2 * c.Row), int32(2 * c.Col)} }

// Cell undoes Centre or Corner.
func (p Point) Cell() grid.Cell { return grid.Cell{Row: int(p.Y >> 1), Col: int(p.X >> 1)} }

// IsCorner tells a Corner from a Centre.
func (p Point) IsCorner() bool { return p.X&1 == 0 }

// To returns the displacement from p to another point.
func (p Point) To(q Point) Point { return Point{q.Y - p.Y, q.X - p.X} }

// Distance is in whole cells.
func (p Point) Distance(q Point) float64 {
	y, x := int64(q.Y-p.Y), int64(q.X-p.X)
	return math.Sqrt(float64(y*y+x*x)) / 2
}

// InCells returns the point as results have it.
func (p Point) InCells() route.Point {
	return route.Point{Row: float64(p.Y-1) / 2, Col: float64(p.X-1) / 2}
}

// A Wall is the diagonal step from an outer corner into its one closed cell.
type Wall Point

// WallAt returns that of an outer corner.
func WallAt(open grid.Bitmap, corner Point) Wall {
	c := corner.Cell()
	above, below := pair(open, c.Row-1, c.Col), pair(open, c.Row, c.Col)
	if above != bothOpen {
		return Wall{-1, 2*int32(above&1) - 1}
	}
	return Wall{1, 2*int32(below&1) - 1}
}

// Level reports which of its two faces a line rounds a corner towards, given a heading that
// grazes it: the one along a row, or else the one along a column.
func (w Wall) Level(heading Point) bool { return heading.X*w.X > 0 || heading.Y*w.Y < 0 }

// OuterCorners returns a bit for each of 64 cells whose top left corner has just one closed
// cell around it.
func OuterCorners(open grid.Bitmap, first grid.Cell) uint64 {
	word := func(dRow, dCol int) uint64 { return open.Word(first.Plus(grid.Offset{DRow: dRow, DCol: dCol})) }
	return outer(word(-1, -1), word(-1, 0), word(0, -1), word(0, 0))
}

// outer keeps the bits that are set in just three of four words.
func outer(a, b, c, d uint64) uint64 { return a&b&(c^d) | c&d&(a^b) }
