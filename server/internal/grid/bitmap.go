package grid

import (
	"iter"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// A Bitmap holds a bit for each cell, the lowest bit leftmost. Bits past the
// grid's width are 0. Rows may share memory, within a bitmap and between
// bitmaps, so that an open board or a few blocked cells cost almost nothing.
type Bitmap [][]uint64

const sliceHeaderBytes = 24

// NewBitmap returns a bitmap of zeros whose rows are its own.
func NewBitmap(meter work.Meter, width, height int) (Bitmap, error) {
	if err := meter.Reserve(BitmapBytes(width, height)); err != nil {
		return nil, err
	}
	stride := rowWords(width)
	words, b := make([]uint64, stride*height), make(Bitmap, height)
	for row := range b {
		b[row] = words[row*stride:][:stride:stride]
	}
	return b, nil
}

// filledBitmap returns a bitmap whose rows are all one slice.
func filledBitmap(meter work.Meter, width, height int, set bool) (Bitmap, error) {
	if err := meter.Reserve(BitmapBytes(width, 1) + BitmapBytes(0, height)); err != nil {
		return nil, err
	}
	row := make([]uint64, rowWords(width))
	if set {
		for i := range row {
			row[i] = lowBits(width - 64*i)
		}
	}
	return slices.Repeat(Bitmap{row}, height), nil
}

// lowBits returns a word with its lowest n bits set, for any n above 0.
func lowBits(n int) uint64 { return ^uint64(0) >> max(64-n, 0) }

// BitmapBytes returns the memory that NewBitmap reserves.
func BitmapBytes(width, height int) int64 {
	return int64(height) * int64(8*rowWords(width)+sliceHeaderBytes)
}

func rowWords(width int) int { return (width + 63) / 64 }

// Has reports whether a cell's bit is set. Outside the bitmap it is not.
func (b Bitmap) Has(c Cell) bool {
	if uint(c.Row) >= uint(len(b)) {
		return false
	}
	words, i := b[c.Row], uint(c.Col)/64
	return i < uint(len(words)) && words[i]>>(uint(c.Col)%64)&1 != 0
}

// Word returns the bits of 64 cells from c rightwards. Any of them may lie
// outside the bitmap.
func (b Bitmap) Word(c Cell) uint64 {
	if uint(c.Row) >= uint(len(b)) {
		return 0
	}
	words, i, shift := b[c.Row], c.Col>>6, uint(c.Col&63)
	var word uint64
	if uint(i) < uint(len(words)) {
		word = words[i] >> shift
	}
	if uint(i+1) < uint(len(words)) {
		word |= words[i+1] << (64 - shift)
	}
	return word
}

// keep ands each of some words with the Word of a row, from c down.
func (b Bitmap) keep(words []uint64, c Cell) {
	top := min(max(-c.Row, 0), len(words))
	bottom := max(min(len(b)-c.Row, len(words)), top)
	clear(words[:top])
	clear(words[bottom:])
	if words = words[top:bottom]; len(words) == 0 {
		return
	}
	lines, i, shift := b[c.Row+top:][:len(words)], c.Col>>6, uint(c.Col&63)
	switch last := len(lines[0]) - 1; {
	case i < -1 || i > last:
		clear(words)
	case i == -1:
		for row, line := range lines {
			words[row] &= line[0] << 1 << (63 - shift)
		}
	case i == last || shift == 0:
		for row, line := range lines {
			words[row] &= line[i] >> shift
		}
	default:
		for row, line := range lines {
			words[row] &= line[i+1]<<(-shift&63) | line[i]>>shift
		}
	}
}

// Derive makes a bitmap of the same size, 64 cells at a time.
func (b Bitmap) Derive(meter work.Meter, wordAt func(first Cell) uint64) (Bitmap, error) {
	made, err := NewBitmap(meter, 64*len(b[0]), len(b))
	pace := work.Pace(meter)
	for row := 0; row < len(b) && err == nil; row++ {
		for i := range made[row] {
			made[row][i] = wordAt(Cell{row, 64 * i})
		}
		err = pace.Spend(64 * len(b[row]))
	}
	return made, err
}

// Rederive is Derive for only the words that some areas inside the bitmap touch. The result
// shares the rows that stay the same.
func (b Bitmap) Rederive(meter work.Meter, areas []Rect, wordAt func(first Cell) uint64) (Bitmap, error) {
	d, pace := b.draft(meter), work.Pace(meter)
	for first := range WordsIn(areas) {
		differing := d.Word(first) ^ wordAt(first)
		for c := range CellsOf(first, differing) {
			if err := d.set(c, !d.Has(c)); err != nil {
				return nil, err
			}
		}
		if err := pace.Spend(64 + 8*bits.OnesCount64(differing)); err != nil {
			return nil, err
		}
	}
	return d.Bitmap, nil
}

// WordsIn yields the first cell of each word of a bitmap that an area touches, area by area.
func WordsIn(areas []Rect) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for _, area := range areas {
			for row := area.Top; row < area.Bottom; row++ {
				for col := area.Left &^ 63; col < area.Right; col += 64 {
					if !yield(Cell{row, col}) {
						return
					}
				}
			}
		}
	}
}

// CellsOf yields the cells, from first rightwards, that have their bit set in a word.
func CellsOf(first Cell, word uint64) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for rest := word; rest != 0; rest &= rest - 1 {
			if !yield(Cell{first.Row, first.Col + bits.TrailingZeros64(rest)}) {
				return
			}
		}
	}
}

// Differences yields each word in which two bitmaps of one size differ, with the bits that
// do. It skips the rows that they share.
func (b Bitmap) Differences(other Bitmap) iter.Seq2[Cell, uint64] {
	return func(yield func(Cell, uint64) bool) {
		for row, words := range b {
			if &words[0] == &other[row][0] {
				continue
			}
			for i, word := range words {
				if differing := word ^ other[row][i]; differing != 0 && !yield(Cell{row, 64 * i}, differing) {
					return
				}
			}
		}
	}
}

// Count returns how many bits are set. It reads a run of rows that share memory once.
func (b Bitmap) Count() (count int) {
	inRow := 0
	for row, words := range b {
		if row == 0 || &words[0] != &b[row-1][0] {
			inRow = 0
			for _, word := range words {
				inRow += bits.OnesCount64(word)
			}
		}
		count += inRow
	}
	return count
}

// Covers reports whether every bit of a rectangle is set.
func (b Bitmap) Covers(r Rect) bool {
	for row := r.Top; row < r.Bottom; row++ {
		for col := r.Left; col < r.Right; col += 64 {
			if ^b.Word(Cell{row, col})&lowBits(r.Right-col) != 0 {
				return false
			}
		}
	}
	return true
}

// A bitmapDraft is a copy of a bitmap that shares the rows that it has not changed.
type bitmapDraft struct {
	Bitmap
	base  Bitmap
	meter work.Meter
}

func (b Bitmap) draft(meter work.Meter) bitmapDraft { return bitmapDraft{b, b, meter} }

// set changes the bit of a cell inside the bitmap.
func (d *bitmapDraft) set(c Cell, bit bool) error {
	if d.Has(c) == bit {
		return nil
	}
	if err := own(d.meter, (*[][]uint64)(&d.Bitmap), d.base); err != nil {
		return err
	}
	if err := own(d.meter, &d.Bitmap[c.Row], d.base[c.Row]); err != nil {
		return err
	}
	d.Bitmap[c.Row][c.Col/64] ^= 1 << (c.Col % 64)
	return nil
}
