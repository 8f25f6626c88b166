package cellgraph

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Numbering gives the cells set in a bitmap the numbers from 0, row by row.
type Numbering struct {
	set    grid.Bitmap
	before []int32 // by word of the bitmap: how many bits precede it
	cells  []place
}

type place struct{ row, col uint16 }

// Number numbers the cells of a bitmap.
func Number(meter work.Meter, set grid.Bitmap) (Numbering, error) {
	count := 0
	for _, words := range set {
		for _, word := range words {
			count += bits.OnesCount64(word)
		}
	}
	words := len(set) * len(set[0])
	if err := meter.Reserve(4 * int64(words+count)); err != nil {
		return Numbering{}, err
	}
	n, pace := Numbering{set, make([]int32, 0, words), make([]place, 0, count)}, work.Pace(meter)
	for row, words := range set {
		for i, word := range words {
			n.before = append(n.before, int32(len(n.cells)))
			for ; word != 0; word &= word - 1 {
				n.cells = append(n.cells, place{uint16(row), uint16(64*i + bits.TrailingZeros64(word))})
			}
		}
		if err := pace.Spend(64 * len(words)); err != nil {
			return Numbering{}, err
		}
	}
	return n, nil
}

// Bytes returns the memory that the numbering holds, not counting its bitmap.
func (n *Numbering) Bytes() int64 { return 4 * int64(len(n.before)+len(n.cells)) }

// Len returns how many cells are numbered.
func (n *Numbering) Len() int { return len(n.cells) }

// Of returns the number of a cell that is set.
func (n *Numbering) Of(c grid.Cell) int32 {
	words := n.set[c.Row]
	earlier := words[c.Col>>6] & (1<<(c.Col&63) - 1)
	return n.before[c.Row*len(words)+c.Col>>6] + int32(bits.OnesCount64(earlier))
}

// Cell returns the cell with a number.
func (n *Numbering) Cell(number int32) grid.Cell {
	return grid.Cell{Row: int(n.cells[number].row), Col: int(n.cells[number].col)}
}
