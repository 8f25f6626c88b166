package grid

import (
	"math/bits"

	"example.com/gridpath/server/internal/work"
)

// NearestOpen returns the open cell that is nearest to c, if one is within a Gap. A tie goes
// to the lowest row, and then column.
func (w *World) NearestOpen(meter work.Meter, c Cell, maxGap int) (nearest Cell, found bool, err error) {
	pace, masks := work.Pace(meter), []uint64{^uint64(0)}
	if w.Layout.ShiftsCols() { // every other column is nearer
		masks = []uint64{AlternateCols, ^uint64(AlternateCols)}
	}
	consider := func(at Cell) {
		at = w.Wrap(at)
		if gap := w.Gap(c, at); w.Open(at) && (gap < maxGap || gap == maxGap && (!found || at.Row < nearest.Row || at.Row == nearest.Row && at.Col < nearest.Col)) {
			nearest, found, maxGap = at, true, gap
		}
	}
	for rows := 0; w.LeastGap(rows) <= maxGap && rows < w.Height; rows++ {
		for _, row := range [2]int{c.Row - rows, c.Row + rows} {
			consider(Cell{row, c.Col})
			for _, mask := range masks {
				left, right := w.openEitherSide(Cell{row, c.Col}, mask, maxGap)
				consider(Cell{row, c.Col - left})
				consider(Cell{row, c.Col + right})
			}
		}
		if err := pace.Spend(w.Width); err != nil {
			return Cell{}, false, err
		}
	}
	return nearest, found, nil
}

// LeastGap bounds the Gap between cells that are some rows or columns apart, axial or not.
func (s Shape) LeastGap(lines int) int {
	if s.Layout == Square {
		return lines * lines
	}
	return 3 * lines * lines
}

// openEitherSide returns how many columns away the next open cells are, or 0 where none is in
// sight. It looks only at the cells of each word that are in a mask.
func (w *World) openEitherSide(c Cell, mask uint64, maxGap int) (left, right int) {
	for passed := 0; w.LeastGap(passed) <= maxGap && passed < w.Width && (left == 0 || right == 0); passed += 64 {
		if word := w.wordAcross(w.OpenCells, Cell{c.Row, c.Col - passed - 64}) & mask; word != 0 && left == 0 {
			left = passed + 1 + bits.LeadingZeros64(word)
		}
		if word := w.wordAcross(w.OpenCells, Cell{c.Row, c.Col + passed + 1}) & mask; word != 0 && right == 0 {
			right = passed + 1 + bits.TrailingZeros64(word)
		}
	}
	return left, right
}
