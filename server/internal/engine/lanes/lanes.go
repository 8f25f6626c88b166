// Package lanes reads a bitmap along its columns as fast as along its rows, 64 cells
// at a time. An edit makes new lanes that share all that it left alone.
package lanes

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Lanes never change, so any number of goroutines may share them.
type Lanes struct {
	width, height int
	rows          grid.Bitmap
	cols          lines
	// outside stands for the rows and columns beyond the edges.
	outside Line
}

// New returns the lanes of a bitmap, which it keeps. Their Bytes stay reserved.
func New(meter work.Meter, rows grid.Bitmap, width int) (*Lanes, error) {
	l := &Lanes{width: width, height: len(rows), rows: rows}
	if err := meter.Reserve(l.Bytes()); err != nil {
		return nil, err
	}
	l.outside = make(Line, words(max(l.width, l.height)))
	l.cols = make(lines, words(l.width))
	pace := work.Pace(meter)
	for i := range l.cols {
		l.cols[i] = l.transposeBand(i)
		if err := pace.Spend(16 * l.height); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Filled returns lanes with every bit set, even those that pad a line's last word. Its lines
// share their memory.
func Filled(width, height int) *Lanes {
	ones := func(cells int) Line { return slices.Repeat(Line{math.MaxUint64}, words(cells)) }
	return &Lanes{
		width: width, height: height, rows: slices.Repeat(grid.Bitmap{ones(width)}, height),
		cols: repeatedLines(width, ones(height)), outside: make(Line, words(max(width, height))),
	}
}

// transposeBand returns the columns that lie in one word of each row.
func (l *Lanes) transposeBand(word int) *band {
	cols, length := new(band), words(l.height)
	all, headers := make(Line, len(cols)*length), make([]Line, len(cols))
	for i := range cols {
		headers[i], cols[i] = all[i*length:][:length:length], &headers[i]
	}
	for i := range length {
		var square [64]uint64
		for row := range square {
			square[row] = l.Row(64*i + row)[word]
		}
		Transpose(&square)
		for col, bits := range &square {
			headers[col][i] = bits
		}
	}
	return cols
}

// Transpose exchanges the off-diagonal quarters of a square of bits, and then those
// of each quarter (Warren, Hacker's Delight, 7-3).
func Transpose(square *[64]uint64) {
	for side, mask := 32, uint64(1<<32-1); side > 0; side, mask = side/2, mask^mask<<(side/2) {
		for row := 0; row < 64; row = (row + side + 1) &^ side {
			differ := (square[row]>>side ^ square[row+side]) & mask
			square[row] ^= differ << side
			square[row+side] ^= differ
		}
	}
}

// Bytes returns the most memory that the lanes hold, beside the bitmap.
func (l *Lanes) Bytes() int64 { return linesBytes(l.width, words(l.height)) }

// Row returns a row, which is all zeros beyond the edges.
func (l *Lanes) Row(row int) Line {
	if uint(row) < uint(len(l.rows)) {
		return l.rows[row]
	}
	return l.outside
}

// Col returns a column, which is all zeros beyond the edges.
func (l *Lanes) Col(col int) Line {
	if uint(col) < uint(l.width) {
		return l.cols.at(col)
	}
	return l.outside
}

// Bitmap returns the rows.
func (l *Lanes) Bitmap() grid.Bitmap { return l.rows }

// Look returns how many set cells follow one in a straight direction, at most limit.
func (l *Lanes) Look(from grid.Cell, d grid.Offset, limit int) int {
	if d.DRow == 0 {
		return l.Row(from.Row).onesBeside(from.Col, d.DCol, limit)
	}
	return l.Col(from.Col).onesBeside(from.Row, d.DRow, limit)
}

// A Line holds a bit for each cell of a row or column, the first in the lowest bit.
type Line []uint64

func words(cells int) int { return (cells + 63) / 64 }

// FromBelow returns a word in which each cell has the bit of the next lower cell.
func (words Line) FromBelow(i int) uint64 {
	if i == 0 {
		return words[i] << 1
	}
	return words[i]<<1 | words[i-1]>>63
}

// FromAbove returns a word in which each cell has the bit of the next higher cell.
func (words Line) FromAbove(i int) uint64 {
	if i+1 == len(words) {
		return words[i] >> 1
	}
	return words[i]>>1 | words[i+1]<<63
}

// onesBeside counts the set bits that follow a position, upwards if step is 1 and
// downwards if it is -1, as far as limit.
func (words Line) onesBeside(from, step, limit int) int {
	at := from + step
	i := at >> 6
	if uint(i) >= uint(len(words)) {
		return 0
	}
	if step > 0 {
		zeros := ^words[i] >> (at & 63) << (at & 63)
		for zeros == 0 && i+1 < len(words) && 64*i < at+limit {
			i++
			zeros = ^words[i]
		}
		return min(64*i+bits.TrailingZeros64(zeros)-at, limit)
	}
	zeros := ^words[i] << (^at & 63) >> (^at & 63)
	for zeros == 0 && i > 0 && 64*i > at-limit {
		i--
		zeros = ^words[i]
	}
	return min(at+1-64*i-bits.Len64(zeros), limit)
}
