package sight

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
)

// pair returns the bits of the cells before and at a column.
func pair(open grid.Bitmap, row, col int) uint64 {
	return open.Word(grid.Cell{Row: row, Col: col - 1}) & 3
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

// RunStart returns the column where the open cells just before col begin, or one no later than first.
func RunStart(row []uint64, col, first int) int {
	for ; col > max(first, 0); col = (col - 1) &^ 63 {
		if word := ^row[(col-1)>>6] << (-col & 63); word != 0 {
			return col - bits.LeadingZeros64(word)
		}
	}
	return col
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
