package search

import "example.com/gridpath/server/internal/grid"

// nearMoves are tables for the usual rules, of at most eight moves and free turns.
// Each uint8 is a set of moves.
type nearMoves struct {
	// lowest gives the first move of a set.
	lowest [256]nearStep
	// inTile holds the moves that stay in the tile, for each cell of one.
	inTile [tileCells]uint8
	// useful takes the move that arrived and the legal moves. It leaves out those
	// that end where the parent has already been as cheaply, which could only fail.
	useful [arrivals][256]uint8
}

// arrivals divides a mark to leave its move, or a number of no move for an origin.
const arrivals = 16

type nearStep struct {
	// On uniform ground, price includes the weight, and bar is that times the margin.
	price, bar float64
	// dIndex leads to the next cell, and dCharged to the one whose weight is paid.
	dIndex, dCharged int16
	marks            mark
}

func newNearMoves(w *grid.World) *nearMoves {
	near := &nearMoves{}
	for legal := range 256 {
		near.useful[noWayBack%arrivals][legal] = uint8(legal)
	}
	var byRow, byCol [tileSide]uint8
	for i, m := range w.Moves {
		step := nearStep{price: w.MovePrice(i), dIndex: int16(m.DRow*tileSide + m.DCol), marks: waiting | mark(i)}
		if w.Uniform() {
			step.price *= w.Lightest
			step.bar = step.price * marginFor(w.Whole)
		}
		if !w.Backward {
			step.dCharged = step.dIndex
		}
		for set := 1 << i; set < len(near.lowest); set += 2 << i {
			near.lowest[set] = step
		}
		for n := range tileSide {
			if uint(n+m.DRow) < tileSide {
				byRow[n] |= 1 << i
			}
			if uint(n+m.DCol) < tileSide {
				byCol[n] |= 1 << i
			}
		}
		useful := &near.useful[i]
		*useful = near.useful[noWayBack%arrivals]
		for next := range w.Moves {
			if witnesses, ok := shortcut(w, i, next); ok {
				for legal := witnesses; legal < len(useful); legal = (legal + 1) | witnesses {
					useful[legal] &^= 1 << next
				}
			}
		}
	}
	for index := range near.inTile {
		near.inTile[index] = byRow[index>>tileShift] & byCol[index&tileMask]
	}
	return near
}

// shortcut reports whether making two moves is never cheaper than one move, or
// none. That holds if the witnesses are legal moves from the cell between the two,
// as they show that the one move's way is clear.
func shortcut(w *grid.World, first, second int) (witnesses int, ok bool) {
	between := grid.Cell{}.Plus(w.Moves[first].Offset)
	total := grid.Cell{}.To(between.Plus(w.Moves[second].Offset))
	if total == (grid.Offset{}) {
		return 0, true
	}
	direct := w.MoveAt(total)
	alike, extra := second, first // alike is charged for the same cell as direct
	if w.Backward {
		alike, extra = first, second
	}
	if direct < 0 || (w.MovePrice(direct)-w.MovePrice(alike))*w.Heaviest > w.MovePrice(extra)*w.Lightest {
		return 0, false
	}
	missing := w.Moves[direct].Needed
	for _, o := range w.Moves[direct].Clear {
		if o == w.Moves[first].Offset {
			missing--
		}
	}
	for _, o := range w.Moves[direct].Clear {
		if witness := w.MoveAt(between.To(grid.Cell{}.Plus(o))); witness >= 0 && missing > 0 {
			witnesses, missing = witnesses|1<<witness, missing-1
		}
	}
	return witnesses, missing <= 0
}
