package grid

import (
	"math/bits"

	"example.com/gridpath/server/internal/work"
)

// A Ranking numbers the cells that are set in a bitmap, from 0 and row by row.
type Ranking struct {
	set    Bitmap
	before []uint32 // by word of the bitmap: how many bits precede it
	count  int
}

// Rank numbers the cells of a bitmap. The result's Bytes stay reserved.
func Rank(meter work.Meter, set Bitmap) (Ranking, error) {
	if err := meter.Reserve(4 * int64(len(set)*len(set[0]))); err != nil {
		return Ranking{}, err
	}
	r := Ranking{set: set, before: make([]uint32, 0, len(set)*len(set[0]))}
	for _, words := range set {
		for _, word := range words {
			r.before = append(r.before, uint32(r.count))
			r.count += bits.OnesCount64(word)
		}
	}
	return r, nil
}

// Bytes returns the memory that the ranking holds, not counting its bitmap.
func (r *Ranking) Bytes() int64 { return 4 * int64(len(r.before)) }

// Len returns how many cells are numbered.
func (r *Ranking) Len() int { return r.count }

// Of returns the number of a cell or, if it is not set, of the last one before it.
func (r *Ranking) Of(c Cell) int32 {
	words := r.set[c.Row]
	upToCell := words[c.Col>>6] << (^c.Col & 63)
	return int32(r.before[c.Row*len(words)+c.Col>>6]) + int32(bits.OnesCount64(upToCell)) - 1
}
