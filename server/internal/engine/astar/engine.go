package astar

import (
	"math"

	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
)

// An Engine holds what all searches under one set of prices share.
type Engine struct {
	world     *grid.World
	heuristic heuristic.Heuristic
	moves     []move
	// weights is by the values in tiles, which are all 0 on uniform ground.
	weights [256]float64
	// maxRise is about the most that a move can add to cost plus estimate.
	maxRise float64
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
	e := &Engine{world: w, heuristic: heuristic.New(w), weights: *w.ValueWeights}
	if w.Uniform() {
		e.weights[0] = w.Lightest
	}
	cheapest, dearest := math.Inf(1), 0.0
	for i, m := range w.Moves {
		e.moves = append(e.moves, move{m.DRow, m.DCol, w.MovePrice(i)})
		cheapest, dearest = min(cheapest, w.MovePrice(i)), max(dearest, w.MovePrice(i))
	}
	maxPrice := dearest*w.Heaviest + w.Turns.Cost + 2*w.Turns.CostPer90
	e.maxRise, e.evenPrices = maxPrice+dearest*w.Lightest, cheapest*w.Lightest == maxPrice
	if len(w.Moves) <= 8 && !w.Turns.Matter() {
		e.near = newNearMoves(w)
	}
	return e
}

// In returns the engine for another world that has the same Prices.
func (e *Engine) In(w *grid.World) *Engine {
	moved := *e
	moved.world = w
	return &moved
}
