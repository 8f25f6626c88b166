// Package grid says what may move where, and at what price. A Grid and Rules
// compile into a World, which every engine reads.
//
// Nothing here validates input: callers pass values within the API's limits.
package grid

import "math"

// A Cell is a position, from 0 at the top left.
type Cell struct{ Row, Col int }

// An Offset is a displacement. As a heading, the zero Offset means none.
type Offset struct{ DRow, DCol int }

// Plus returns the cell at an offset from c.
func (c Cell) Plus(o Offset) Cell { return Cell{c.Row + o.DRow, c.Col + o.DCol} }

// To returns the offset from c to target.
func (c Cell) To(target Cell) Offset { return Offset{target.Row - c.Row, target.Col - c.Col} }

// Times returns o repeated n times; -1 gives its opposite.
func (o Offset) Times(n int) Offset { return Offset{o.DRow * n, o.DCol * n} }

// Dot returns the dot product.
func (o Offset) Dot(p Offset) int { return o.DRow*p.DRow + o.DCol*p.DCol }

// Cross returns the cross product, which is 0 for parallel offsets.
func (o Offset) Cross(p Offset) int { return o.DRow*p.DCol - o.DCol*p.DRow }

// Reach returns the length of o along its longer axis.
func (o Offset) Reach() int { return max(o.DRow, -o.DRow, o.DCol, -o.DCol) }

// Length returns the length of o as the crow flies.
func (o Offset) Length() float64 { return math.Sqrt(float64(o.Dot(o))) }

// A Rect holds the cells from Top and Left up to, but without, Bottom and Right.
type Rect struct{ Top, Left, Bottom, Right int }

// Height returns the number of rows.
func (r Rect) Height() int { return r.Bottom - r.Top }

// Width returns the number of columns.
func (r Rect) Width() int { return r.Right - r.Left }

// Has reports whether a cell lies inside.
func (r Rect) Has(c Cell) bool {
	return (c.Row-r.Top)|(c.Col-r.Left)|(r.Bottom-1-c.Row)|(r.Right-1-c.Col) >= 0
}

// Grown returns r with more cells: before above and to its left, and after below
// and to its right.
func (r Rect) Grown(before, after int) Rect {
	return Rect{r.Top - before, r.Left - before, r.Bottom + after, r.Right + after}
}

// Within returns the part of r that lies in another, which it must overlap.
func (r Rect) Within(s Rect) Rect {
	return Rect{max(r.Top, s.Top), max(r.Left, s.Left), min(r.Bottom, s.Bottom), min(r.Right, s.Right)}
}

// A Grid is a rectangle of values that Rules give a meaning to.
type Grid struct {
	Width, Height int
	// Values holds the cells row after row. Nil stands for a board of 1s.
	Values []byte
	// Weights takes the place of Values. NaN and +Inf are walls.
	Weights []float64
	// Heights must be given if the rules have a Climb.
	Heights []float64
	Shape
	Links []Link
}
