package search

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// An Engine holds what all searches of one world share.
type Engine struct {
	world     *grid.World
	heuristic Heuristic
	moves     []move
	// weights is by the values in tiles, which are all 0 on uniform ground.
	weights [256]float64
	// maxPrice is the most that a move and its turn can cost.
	maxPrice float64
	// evenPrices says that every move costs the same, whatever it turns or enters.
	evenPrices bool
	near       *nearMoves
}

type move struct {
	dRow, dCol int
	price      float64
}

// NewEngine prepares to search a world.
func NewEngine(w *grid.World) *Engine {
	e := &Engine{world: w, heuristic: NewHeuristic(w), weights: w.Weights}
	if w.Uniform() {
		e.weights[0] = w.Lightest
	}
	minPrice := math.Inf(1)
	for i, m := range w.Moves {
		e.moves = append(e.moves, move{m.DRow, m.DCol, w.MovePrice(i)})
		minPrice, e.maxPrice = min(minPrice, w.MovePrice(i)*w.Lightest), max(e.maxPrice, w.MovePrice(i)*w.Heaviest)
	}
	e.maxPrice += w.Turns.Cost + 2*w.Turns.CostPer90
	e.evenPrices = minPrice == e.maxPrice
	if len(w.Moves) <= 8 && !w.Turns.Matter() && !w.Backward {
		e.near = newNearMoves(w)
	}
	return e
}

// In returns the engine for a world that differs only in having more walls.
func (e *Engine) In(w *grid.World) *Engine {
	moved := *e
	moved.world = w
	return &moved
}

// nearMoves are tables for the usual rules, of at most eight moves and free turns.
// Each uint8 is a set of moves.
type nearMoves struct {
	steps [8]nearStep
	// inTile holds the moves that stay in the tile, for each cell of one.
	inTile [tileCells]uint8
	// useful takes the move that arrived and the legal moves. It leaves out those
	// that end where the parent has already been as cheaply, which could only fail.
	useful [8][256]uint8
}

type nearStep struct {
	move
	dIndex int
}

func newNearMoves(w *grid.World) *nearMoves {
	near := &nearMoves{}
	var byRow, byCol [tileSide]uint8
	for i, m := range w.Moves {
		near.steps[i] = nearStep{move{m.DRow, m.DCol, w.MovePrice(i)}, m.DRow*tileSide + m.DCol}
		for n := range tileSide {
			if uint(n+m.DRow) < tileSide {
				byRow[n] |= 1 << i
			}
			if uint(n+m.DCol) < tileSide {
				byCol[n] |= 1 << i
			}
		}
		useful := &near.useful[i]
		for legal := range useful {
			useful[legal] = uint8(legal)
		}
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
	if direct < 0 || (w.MovePrice(direct)-w.MovePrice(second))*w.Heaviest > w.MovePrice(first)*w.Lightest {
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
