package astar

import "example.com/gridpath/server/internal/grid"

// nearMoves are tables for the usual rules, of at most eight moves and free turns.
// Each uint8 is a set of moves.
type nearMoves struct {
	// lowest gives the first move of a set.
	lowest [256]nearStep
	// inTile holds the moves that stay in the tile, for each cell of one.
	inTile [grid.TileCells]uint8
	// straightest holds the moves that go least far for their cost, and so wander least.
	straightest uint8
	// useful takes the move that arrived and the legal moves. It leaves out those
	// that end where the parent has already been as cheaply, which could only fail.
	useful [arrivalKinds][256]uint8
}

// arrivalKinds divides a mark to leave its move, or a number of no move for an origin.
const arrivalKinds = 16

type nearStep struct {
	// On uniform ground, price includes the weight, and bar is that times the tolerance.
	price, bar float64
	// dIndex leads to the next cell, and dCharged to the one whose weight is paid.
	dIndex, dCharged int16
	marks            mark
}

func newNearMoves(w *grid.World) *nearMoves {
	near := &nearMoves{}
	for legal := range 256 {
		near.useful[noWayBack%arrivalKinds][legal] = uint8(legal)
	}
	last := w.Moves[len(w.Moves)-1]
	var byRow, byCol [grid.TileSide]uint8
	for i, m := range w.Moves {
		step := nearStep{price: w.MovePrice(i), dIndex: int16(m.DRow*grid.TileSide + m.DCol), marks: waiting | mark(i)}
		if w.Uniform() {
			step.price *= w.Lightest
			step.bar = step.price * toleranceFor(w.Whole)
		}
		if m.Cost/m.Length() == last.Cost/last.Length() {
			near.straightest |= 1 << i
		}
		if !w.Backward {
			step.dCharged = step.dIndex
		}
		for set := 1 << i; set < len(near.lowest); set += 2 << i {
			near.lowest[set] = step
		}
		for n := range grid.TileSide {
			if uint(n+m.DRow) < grid.TileSide {
				byRow[n] |= 1 << i
			}
			if uint(n+m.DCol) < grid.TileSide {
				byCol[n] |= 1 << i
			}
		}
		useful := &near.useful[i]
		*useful = near.useful[noWayBack%arrivalKinds]
		for next := range w.Moves {
			if witnesses, ok := shortcut(w, i, next); ok {
				for legal := witnesses; legal < len(useful); legal = (legal + 1) | witnesses {
					useful[legal] &^= 1 << next
				}
			}
		}
	}
	for index := range near.inTile {
		near.inTile[index] = byRow[index>>grid.TileShift] & byCol[index&grid.TileMask]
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
