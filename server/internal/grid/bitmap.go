package grid

import (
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

// overlay edits a copy of a bitmap, and copies only the rows that it changes.
type overlay struct {
	Bitmap
	meter work.Meter
	owned []bool
}

func newOverlay(meter work.Meter, base Bitmap) (*overlay, error) {
	if err := meter.Reserve(int64(len(base)) * (sliceHeaderBytes + 1)); err != nil {
		return nil, err
	}
	return &overlay{slices.Clone(base), meter, make([]bool, len(base))}, nil
}

// clearSpan clears the columns first to last of a row, clipped to the bitmap.
func (o *overlay) clearSpan(row, first, last int) error {
	if row < 0 || row >= len(o.Bitmap) {
		return nil
	}
	if !o.owned[row] {
		if err := o.meter.Reserve(8 * int64(len(o.Bitmap[row]))); err != nil {
			return err
		}
		o.Bitmap[row], o.owned[row] = slices.Clone(o.Bitmap[row]), true
	}
	words := o.Bitmap[row]
	first, last = max(first, 0), min(last, 64*len(words)-1)
	for i := first / 64; i <= last/64; i++ {
		below, above := max(first-64*i, 0), max(64*i+63-last, 0)
		words[i] &^= ^uint64(0) << below & (^uint64(0) >> above)
	}
	return nil
}
