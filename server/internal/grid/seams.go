package grid

// wordAcross is Bitmap.Word for cells that may lie past a seam.
func (s Shape) wordAcross(b Bitmap, c Cell) uint64 {
	c = s.Wrap(c)
	word := b.Word(c)
	for passed := s.Period.DCol - c.Col; passed < 64 && s.Period.DCol > 0; passed += s.Period.DCol {
		word |= b.Word(Cell{Row: c.Row}) << passed
	}
	return word
}

// AlternateCols has a bit for every other cell of a word, from the first.
const AlternateCols = 0x5555555555555555

// wordBeside returns the bits that lie at an offset from each of 64 cells from c rightwards.
func (s Shape) wordBeside(b Bitmap, c Cell, o Offset) uint64 {
	word := s.wordAcross(b, c.Plus(s.Layout.Stride(c, o)))
	if s.Layout.ShiftsCols() && o.DCol&1 != 0 {
		return word&AlternateCols | s.wordAcross(b, c.Plus(s.Layout.Stride(Cell{c.Row, c.Col + 1}, o)))&^AlternateCols
	}
	return word
}

// Covered returns the parts of the grid that a rectangle covers, which must overlap it.
func (w *World) Covered(r Rect) (parts []Rect) {
	for _, rows := range covered(r.Top, r.Bottom, w.Height, w.Period.DRow > 0) {
		for _, cols := range covered(r.Left, r.Right, w.Width, w.Period.DCol > 0) {
			parts = append(parts, Rect{rows[0], cols[0], rows[1], cols[1]})
		}
	}
	return parts
}

func covered(from, to, side int, wraps bool) [][2]int {
	switch {
	case !wraps || from >= 0 && to <= side:
		return [][2]int{{max(from, 0), min(to, side)}}
	case to-from >= side:
		return [][2]int{{0, side}}
	}
	return [][2]int{{0, wrap(to, side)}, {wrap(from, side), side}}
}

// grownInSight grows a rectangle as far as that can bring in anything new: some cells past an
// edge, or once round a grid that wraps.
func (w *World) grownInSight(r Rect, before, after, pastEdge int) Rect {
	sight := w.Bounds().Grown(pastEdge, pastEdge)
	if w.Period.DRow > 0 {
		sight.Top, sight.Bottom = r.Top-w.Height, r.Bottom+w.Height
	}
	if w.Period.DCol > 0 {
		sight.Left, sight.Right = r.Left-w.Width, r.Right+w.Width
	}
	return r.Grown(before, after).Within(sight)
}
