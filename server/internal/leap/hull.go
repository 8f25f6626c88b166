package leap

import (
	"cmp"
	"slices"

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
	normals := []grid.Offset{{DRow: 1}, {DCol: 1}}
	for i, a := range moves {
		aRows, aCols := abs(a.Offset)
		for _, b := range moves[:i] {
			if bRows, bCols := abs(b.Offset); (aRows-bRows)*(aCols-bCols) < 0 {
				cols, rows := abs(grid.Offset{DRow: aRows - bRows, DCol: aCols - bCols})
				normals = append(normals, grid.Offset{DRow: rows, DCol: cols})
			}
		}
	}
	var h hull
	for _, normal := range normals {
		longest := 1
		for _, m := range moves {
			rows, cols := abs(m.Offset)
			longest = max(longest, normal.DRow*rows+normal.DCol*cols)
		}
		if s := (side{normal.DRow << fractionBits / longest, normal.DCol << fractionBits / longest}); !slices.Contains(h, s) {
			h = append(h, s)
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
