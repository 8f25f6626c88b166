package grid

import "math"

// A Layout says how cells lie beside each other. On hexes, offsets are axial.
type Layout int

// The layouts. The rows named are shifted half a cell right, or the columns half a cell down.
const (
	Square Layout = iota
	HexOddRows
	HexEvenRows
	HexOddCols
	HexEvenCols
)

// ShiftsRows reports whether the cells are hexes in rows.
func (l Layout) ShiftsRows() bool { return l == HexOddRows || l == HexEvenRows }

// ShiftsCols reports whether the cells are hexes in columns.
func (l Layout) ShiftsCols() bool { return l == HexOddCols || l == HexEvenCols }

// slant returns how far axial coordinates have drifted by some row or column.
func (l Layout) slant(line int) int { return (line + int(l+1)&1) >> 1 }

// Stride returns the rows and columns that an offset crosses from a cell. That depends only on
// whether the cell's row and column are odd.
func (l Layout) Stride(from Cell, o Offset) Offset {
	switch {
	case l == Square:
	case l.ShiftsRows():
		o.DCol += l.slant(from.Row+o.DRow) - l.slant(from.Row)
	default:
		o.DRow += l.slant(from.Col+o.DCol) - l.slant(from.Col)
	}
	return o
}

// StrideReach returns the longest reach of an offset along each axis, from any cell.
func (l Layout) StrideReach(o Offset) Offset {
	a, b := l.Stride(Cell{}, o), l.Stride(Cell{1, 1}, o)
	return Offset{max(a.DRow, -a.DRow, b.DRow, -b.DRow), max(a.DCol, -a.DCol, b.DCol, -b.DCol)}
}

// Between returns the offset from one cell to another, without crossing a seam.
func (l Layout) Between(from, to Cell) Offset {
	o := from.To(to)
	stride := l.Stride(from, o)
	return Offset{2*o.DRow - stride.DRow, 2*o.DCol - stride.DCol}
}

// Vector returns an offset in the plane, where shifted rows or columns count in half cells.
func (l Layout) Vector(o Offset) Offset {
	switch {
	case l == Square:
	case l.ShiftsRows():
		o.DCol = 2*o.DCol + o.DRow
	default:
		o.DRow = 2*o.DRow + o.DCol
	}
	return o
}

// Point returns a cell's centre in the plane.
func (l Layout) Point(c Cell) Cell {
	switch {
	case l == Square:
	case l.ShiftsRows():
		c.Col = 2*(c.Col-l.slant(c.Row)) + c.Row
	default:
		c.Row = 2*(c.Row-l.slant(c.Col)) + c.Col
	}
	return c
}

// Square returns the squared length of a vector, times SquareUnit.
func (l Layout) Square(v Offset) int {
	switch {
	case l == Square:
		return v.Dot(v)
	case l.ShiftsRows():
		return 3*v.DRow*v.DRow + v.DCol*v.DCol
	}
	return v.DRow*v.DRow + 3*v.DCol*v.DCol
}

// SquareUnit is what Square gives between neighbours.
func (l Layout) SquareUnit() int { return l.Square(l.Vector(Offset{DCol: 1})) }

// Length returns that of an offset as the crow flies.
func (l Layout) Length(o Offset) float64 {
	return math.Sqrt(float64(l.Square(l.Vector(o))) / float64(l.SquareUnit()))
}

// A Shape says which cell lies at an offset, and how far away. The zero Shape is plain squares.
type Shape struct {
	Layout Layout
	// Period has the height and the width of a grid that wraps that way, and otherwise 0.
	Period Offset
}

// Wraps reports whether the grid has a seam.
func (s Shape) Wraps() bool { return s.Period != Offset{} }

// Wrap brings a cell that lies past a seam back onto the grid.
func (s Shape) Wrap(c Cell) Cell { return Cell{wrap(c.Row, s.Period.DRow), wrap(c.Col, s.Period.DCol)} }

func wrap(at, period int) int {
	if uint(at) < uint(period) || period == 0 {
		return at
	}
	return (at%period + period) % period
}

// Step returns the cell at an offset from another.
func (s Shape) Step(from Cell, o Offset) Cell {
	if s == (Shape{}) {
		return from.Plus(o)
	}
	return s.Wrap(from.Plus(s.Layout.Stride(from, o)))
}

// PlanePeriod is Period in the plane.
func (s Shape) PlanePeriod() Offset {
	return Offset{s.Layout.Vector(Offset{DRow: s.Period.DRow}).DRow, s.Layout.Vector(Offset{DCol: s.Period.DCol}).DCol}
}

// Apart returns how far one box of points is from another along each axis, the shorter way round.
// These boxes include their Bottom and Right.
func Apart(a, b Rect, period Offset) Offset {
	return Offset{ApartAlong(a.Top, a.Bottom, b.Top, b.Bottom, period.DRow), ApartAlong(a.Left, a.Right, b.Left, b.Right, period.DCol)}
}

// ApartAlong is Apart for one axis.
func ApartAlong(aLow, aHigh, bLow, bHigh, period int) int {
	gap := max(bLow-aHigh, aLow-bHigh, 0)
	if period == 0 {
		return gap
	}
	return max(min(gap, period-(aHigh-aLow)-(bHigh-bLow)-gap), 0)
}

// Box returns the smallest box that holds the points of some cells, as Apart takes it.
func (l Layout) Box(cells ...Cell) Rect {
	box := Rect{math.MaxInt, math.MaxInt, math.MinInt, math.MinInt}
	for _, c := range cells {
		p := l.Point(c)
		box = Rect{min(box.Top, p.Row), min(box.Left, p.Col), max(box.Bottom, p.Row), max(box.Right, p.Col)}
	}
	return box
}

// Gap returns the Square of the shortest way between two cells of the grid.
func (s Shape) Gap(a, b Cell) int {
	return s.Layout.Square(Apart(s.Layout.Box(a), s.Layout.Box(b), s.PlanePeriod()))
}
