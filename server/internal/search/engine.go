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
		e.near.weights = e.weights
	}
	return e
}

// In returns the engine for a world that differs only in having more walls.
func (e *Engine) In(w *grid.World) *Engine {
	moved := *e
	moved.world = w
	return &moved
}
