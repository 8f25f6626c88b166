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
	turnBound *heuristic.TurnBound
	moves     []move
	// weights is by the values in tiles, which are all 0 on uniform ground.
	weights [256]float64
	// maxRise is about the most that a move can add to cost plus estimate.
	maxRise float64
	// evenPrices says that every move costs the same, whatever it turns or enters.
	evenPrices bool
	near       *nearMoves

	irregular, canonical, wholeRuns bool
	// On hexes, bit parityShift of a cell's index chooses a move's stride.
	parityShift uint
	// A step pays these shares of the weights of its two cells.
	fromShare, toShare float64
	// riseSign is -1 in a reversed world.
	riseSign float64
}

type move struct {
	dRow, dCol int
	price      float64
	strides    [2]grid.Offset
}

// NewEngine prepares to search a world.
func NewEngine(w *grid.World) *Engine {
	e := &Engine{world: w, heuristic: heuristic.New(w), turnBound: heuristic.NewTurnBound(w), weights: *w.ValueWeights}
	if w.Uniform() {
		e.weights[0] = w.Lightest
	}
	cheapest, dearest := math.Inf(1), 0.0
	for i, m := range w.Moves {
		e.moves = append(e.moves, move{m.DRow, m.DCol, w.MovePrice(i), [2]grid.Offset{w.Layout.Stride(grid.Cell{}, m.Offset), w.Layout.Stride(grid.Cell{Row: 1, Col: 1}, m.Offset)}})
		cheapest, dearest = min(cheapest, w.MovePrice(i)), max(dearest, w.MovePrice(i))
	}
	maxPrice := dearest*w.Heaviest + w.Turns.Cost + 2*w.Turns.CostPer90 + w.DearestClimb()
	e.maxRise, e.evenPrices = maxPrice+dearest*w.Lightest, cheapest*w.Lightest == maxPrice && len(w.Links) == 0
	e.irregular, e.riseSign = w.Traits().Any(grid.Irregular), 1
	e.fromShare, e.toShare = w.Shares()
	if w.Layout.ShiftsRows() {
		e.parityShift = grid.TileShift
	}
	if w.Backward {
		e.riseSign = -1
	}
	if len(w.Moves) <= 8 && !w.Turns.Matter() && !e.irregular {
		e.near = newNearMoves(w)
	}
	return e
}

// World returns the one that the engine searches.
func (e *Engine) World() *grid.World { return e.world }

// Heuristic returns the estimate that the rules give, not yet aimed.
func (e *Engine) Heuristic() heuristic.Heuristic { return e.heuristic }

// In returns the engine for another world that has the same Prices.
func (e *Engine) In(w *grid.World) *Engine {
	if w == e.world {
		return e
	}
	moved := *e
	moved.world = w
	return &moved
}
