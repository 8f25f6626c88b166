package render

import "math"

// margins finds the cells within an agent's radius of a wall, a row at a time
// from the top, in time that does not grow with the radius. In each column only
// the wall nearest to the row counts, and it covers a chord of its circle.
type margins struct {
	world        *world
	halfChord    []int // by distance in rows from the wall
	above, below []int // the rows of each column's nearest walls
	covered      []bool
}

func newMargins(w *world) *margins {
	m := &margins{world: w, covered: make([]bool, w.width)}
	if !(w.radius >= 1) {
		return m
	}
	half := int(min(w.radius, float64(w.width+w.height)))
	for rows := range min(half+1, w.height) {
		for math.Sqrt(float64(rows*rows+half*half)) > w.radius {
			half--
		}
		m.halfChord = append(m.halfChord, half)
	}
	m.above, m.below = make([]int, w.width), make([]int, w.width)
	for col := range m.above {
		m.above[col] = -len(m.halfChord)
	}
	return m
}

// row marks the covered cells of the next row. The slice is reused.
func (m *margins) row(row int) []bool {
	if m.halfChord == nil {
		return m.covered
	}
	right := -1
	for col := range m.covered {
		m.advance(row, col)
		right = max(right, col+m.reach(row, col))
		m.covered[col] = col <= right
	}
	left := len(m.covered)
	for col := left - 1; col >= 0; col-- {
		left = min(left, col-m.reach(row, col))
		m.covered[col] = m.covered[col] || col >= left
	}
	return m.covered
}

// advance brings a column's nearest walls up to date. It looks down no further
// than the radius, and never at the same cell from two rows unless it is a wall.
func (m *margins) advance(row, col int) {
	w := m.world
	below := max(m.below[col], row)
	for below < row+len(m.halfChord) && (below >= w.height || !w.isWall(below*w.width+col)) {
		below++
	}
	m.below[col] = below
	if below == row {
		m.above[col] = row
	}
}

// reach is how many columns to each side a column's walls cover, or -1.
func (m *margins) reach(row, col int) int {
	if rows := min(row-m.above[col], m.below[col]-row); rows < len(m.halfChord) {
		return m.halfChord[rows]
	}
	return -1
}
