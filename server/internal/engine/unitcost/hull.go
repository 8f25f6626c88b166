package unitcost

import (
	"cmp"
	"slices"

	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
)

// A side of the convex hull of the moves and their mirror images measures an offset
// as perRow×|rows| + perCol×|cols|, in fixed point, so that no move is longer than 1.
type side struct{ perRow, perCol int }

const fractionBits = 32

func (s side) length(rows, cols int) int { return s.perRow*rows + s.perCol*cols }

type hull []side

func abs(o grid.Offset) (rows, cols int) { return max(o.DRow, -o.DRow), max(o.DCol, -o.DCol) }

func newHull(moves []grid.Move) hull {
	var mirrored []grid.Offset
	for _, m := range moves {
		across := grid.Offset{DRow: -m.DRow, DCol: m.DCol}
		for _, image := range []grid.Offset{m.Offset, m.Times(-1), across, across.Times(-1)} {
			if !slices.Contains(mirrored, image) {
				mirrored = append(mirrored, image)
			}
		}
	}
	var h hull
	for _, f := range heuristic.Hull(mirrored, slices.Repeat([]int{1}, len(mirrored))) {
		if f.Normal.DRow >= 0 && f.Normal.DCol >= 0 {
			h = append(h, side{f.Normal.DRow << fractionBits / f.Divisor, f.Normal.DCol << fractionBits / f.Divisor})
		}
	}
	return h
}

// A bound is three sides of the hull, which is all of them for knights.
type bound [3]side

// facing returns the sides that measure an offset as longest.
func (h hull) facing(o grid.Offset) (b bound) {
	rows, cols := abs(o)
	slices.SortFunc(h, func(p, q side) int { return cmp.Compare(q.length(rows, cols), p.length(rows, cols)) })
	copy(b[:], h)
	return b
}

// moves returns at most the number of moves that cover an offset.
func (b *bound) moves(o grid.Offset) int {
	rows, cols := max(o.DRow, -o.DRow), max(o.DCol, -o.DCol) // by hand, to stay small enough to inline
	longest := max(b[0].perRow*rows+b[0].perCol*cols, b[1].perRow*rows+b[1].perCol*cols, b[2].perRow*rows+b[2].perCol*cols)
	return -(-longest >> fractionBits)
}
