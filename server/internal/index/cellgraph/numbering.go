package cellgraph

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Numbering is a ranking that can also find the cell with a number.
type Numbering struct {
	grid.Ranking
	cells []place
}

type place struct{ row, col uint16 }

// Number numbers the cells of a bitmap.
func Number(meter work.Meter, set grid.Bitmap) (Numbering, error) {
	ranking, err := grid.Rank(meter, set)
	if err != nil {
		return Numbering{}, err
	}
	if err := meter.Reserve(4 * int64(ranking.Len())); err != nil {
		return Numbering{}, err
	}
	n, pace := Numbering{ranking, make([]place, 0, ranking.Len())}, work.Pace(meter)
	for row, words := range set {
		for i, word := range words {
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
func (n *Numbering) Bytes() int64 { return n.Ranking.Bytes() + 4*int64(len(n.cells)) }

// Cell returns the cell with a number.
func (n *Numbering) Cell(number int32) grid.Cell {
	return grid.Cell{Row: int(n.cells[number].row), Col: int(n.cells[number].col)}
}
