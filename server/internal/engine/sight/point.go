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

// PointAt undoes InCells.
func PointAt(p route.Point) Point { return Point{int32(2*p.Row + 1), int32(2*p.Col + 1)} }

// A Wall is the diagonal step from an outer corner into its one closed cell.
type Wall Point

// WallAt returns that of an outer corner.
func WallAt(open grid.Bitmap, corner Point) Wall {
	c := corner.Cell()
	above, below := open[c.Row-1], open[c.Row]
	bit := func(row []uint64, col int) int32 { return int32(row[col>>6] >> (col & 63) & 1) }
	// The wall is on the far side from whichever row and column are open.
	aboveLeft := bit(above, c.Col-1)
	return Wall{2*(aboveLeft&bit(above, c.Col)) - 1, 2*(aboveLeft&bit(below, c.Col-1)) - 1}
}

// Level reports which of its two faces a line rounds a corner towards, given a heading that
// grazes it: the one along a row, or else the one along a column.
func (w Wall) Level(heading Point) bool { return heading.X*w.X > heading.Y*w.Y }

// Notch returns how many half cells along a face of the wall its last centre lies, if the face
// soon ends against another wall, and otherwise 0. No point that is nearer to the face in angle
// can be seen, so a taut line that heads nearer has nowhere to go. Most that graze a slanting wall do.
func (w Wall) Notch(open grid.Bitmap, corner Point, level bool) int32 {
	const longest = 6
	wall, beside, step := Point{corner.Y + w.Y, corner.X + w.X}.Cell(), grid.Offset{DCol: -int(w.X)}, grid.Offset{DRow: int(w.Y)}
	if level {
		beside, step = grid.Offset{DRow: -int(w.Y)}, grid.Offset{DCol: int(w.X)}
	}
	for along := int32(1); along < 2*longest; along += 2 {
		if wall = wall.Plus(step); !open.Has(wall.Plus(beside)) {
			return along
		}
		if open.Has(wall) {
			break
		}
	}
	return 0
}

// Clears reports whether a heading is no nearer to a face than its Notch.
func Clears(notch int32, level bool, heading Point) bool {
	along, away := max(heading.Y, -heading.Y), max(heading.X, -heading.X)
	if level {
		along, away = away, along
	}
	return notch*away >= min(notch, 1)*along
}

// LeadsOn reports whether a line that grazes a corner Clears any notch beyond it.
func LeadsOn(open grid.Bitmap, corner, heading Point) bool {
	wall := WallAt(open, corner)
	level := wall.Level(heading)
	return Clears(1, level, heading) || Clears(wall.Notch(open, corner, level), level, heading)
}

// OuterCorners returns a bit for each of 64 cells whose top left corner has just one closed
// cell around it.
func OuterCorners(open grid.Bitmap, first grid.Cell) uint64 {
	word := func(dRow, dCol int) uint64 { return open.Word(first.Plus(grid.Offset{DRow: dRow, DCol: dCol})) }
	return outer(word(-1, -1), word(-1, 0), word(0, -1), word(0, 0))
}

// outer keeps the bits that are set in just three of four words.
func outer(a, b, c, d uint64) uint64 { return a&b&(c^d) | c&d&(a^b) }
