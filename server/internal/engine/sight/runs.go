package sight

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
)

// pair returns the bits of the cells before and at a column.
func pair(open grid.Bitmap, row, col int) uint64 {
	return open.Word(grid.Cell{Row: row, Col: col - 1}) & 3
}

// firstRun returns the first run of open cells that has one from col on. It looks only from left
// to right, and an end is beyond right if it does not come by then.
func firstRun(row []uint64, left, col, right int) (start, end int) {
	last := right >> 6
	if left < 0 || right-left >= 63 || last >= len(row) {
		if start = NextOpen(row, max(col, 0), right); start == col {
			return max(RunStart(row, col), left), RunEnd(row, col, right)
		}
		return start, RunEnd(row, start, right)
	}
	// Most beams are narrow, and for those this takes no branch.
	cells := (row[left>>6]>>(left&63) | row[last]<<1<<(^left&63)) & (2<<((right-left)&63) - 1)
	cells &= ^uint64(0) << (bits.Len64(^cells&(2<<((col-left)&63)-1)) & 63)
	return left + bits.TrailingZeros64(cells), left + bits.TrailingZeros64(cells+cells&-cells)
}

// NextOpen returns the first open column of a row from col on, or else one beyond last.
func NextOpen(row []uint64, col, last int) int {
	for col <= last && col>>6 < len(row) {
		if word := row[col>>6] >> (col & 63); word != 0 {
			return col + bits.TrailingZeros64(word)
		}
		col = (col | 63) + 1
	}
	return last + 1
}

// RunEnd returns the first closed column of a row from col on, or else one beyond last.
func RunEnd(row []uint64, col, last int) int {
	for col <= last && col>>6 < len(row) {
		if word := ^row[col>>6] >> (col & 63); word != 0 {
			return col + bits.TrailingZeros64(word)
		}
		col = (col | 63) + 1
	}
	return col
}

// RunStart returns the column where the open cells just before col begin.
func RunStart(row []uint64, col int) int {
	for ; col > 0; col = (col - 1) &^ 63 {
		if word := ^row[(col-1)>>6] << (-col & 63); word != 0 {
			return col - bits.LeadingZeros64(word)
		}
	}
	return 0
}

// LastOpen returns the last open column of a row before col, or else -1.
func LastOpen(row []uint64, col int) int {
	for ; col > 0; col = (col - 1) &^ 63 {
		if word := row[(col-1)>>6] << (-col & 63); word != 0 {
			return col - 1 - bits.LeadingZeros64(word)
		}
	}
	return -1
}
