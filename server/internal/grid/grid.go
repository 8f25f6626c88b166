// Package grid says what may move where, and at what price. A Grid and Rules
// compile into a World, which every engine reads.
//
// Nothing here validates input: callers pass values within the API's limits.
package grid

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

// A Grid is a rectangle of values that Rules give a meaning to.
type Grid struct {
	Width, Height int
	// Values holds the cells row after row. Nil stands for a board of 1s.
	Values []byte
}

// Value returns the value of a cell inside the grid.
func (g *Grid) Value(c Cell) byte {
	if g.Values == nil {
		return 1
	}
	return g.Values[c.Row*g.Width+c.Col]
}
