package unitcost

import "example.com/gridpath/server/internal/grid"

// A step is a move, or one reversed.
type step struct {
	grid.Offset
	// bits is its distance in a Searcher's fresh.
	bits uint
	move uint32
}

// steps has those that are worth trying after each move, and last all of them. A step that ends
// where the parent could have gone itself, or on the parent, is not.
type steps [maxMoveCount + 1][]step

const fromOrigin = maxMoveCount

func newSteps(w *grid.World, sign, stride int) *steps {
	table := new(steps)
	for move, m := range w.Moves {
		next := step{m.Times(sign), uint(sign * (m.DRow*stride + m.DCol)), uint32(move)}
		table[fromOrigin] = append(table[fromOrigin], next)
		for arrival, before := range w.Moves {
			if both := (grid.Offset{DRow: before.DRow + m.DRow, DCol: before.DCol + m.DCol}); both != (grid.Offset{}) && w.MoveAt(both) < 0 {
				table[arrival] = append(table[arrival], next)
			}
		}
	}
	return table
}
