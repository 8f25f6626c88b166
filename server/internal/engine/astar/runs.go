package astar

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
)

// WholeRunsSupports is what an engine from WholeRuns supports.
const WholeRunsSupports = Supports &^ grid.MixedRuns

// WholeRuns returns an engine for a world that limits runs. It makes each run in one go, so it
// needs a state only where a run may end, and none for each length.
func (e *Engine) WholeRuns() *Engine {
	whole := *e
	whole.wholeRuns, whole.maxRise = true, e.maxRise*float64(e.world.Turns.LongestCounted())
	return &whole
}

// offerRuns tries each length of run that a move may make. Where none is too long, it makes the
// shortest, which later steps can lengthen.
func (s *Searcher) offerRuns(p *page, index, m int, turn float64) {
	turns, cost := &s.world.Turns, p.cost[index]+turn
	switch {
	case p.layer == m && turns.MaxRun == 0:
		s.walkRun(place{p.tile, index}, m, cost, p.layer, 1, 1)
	case p.layer != m && grid.IsFinite(cost):
		// Which move came before makes no difference once the turn is paid for.
		if departed := s.states.pageOf(p.tile, s.states.departureLayer(m)); cost < departed.cost[index] {
			departed.cost[index] = cost
			s.walkRun(place{p.tile, index}, m, cost, p.layer, turns.MinRun, turns.LongestCounted())
		}
	}
}

// walkRun offers the cells from the shortest length of a run to the longest.
func (s *Searcher) walkRun(at place, m int, cost float64, layer, shortest, longest int) {
	move := &s.moves[m]
	dIndex, bit := move.dRow*grid.TileSide+move.dCol, uint8(1)<<(m&7)
	for length := 1; length <= longest && s.states.allows(at, m); {
		// The first step may be of any kind. Those after it stay in the tile, and are quicker.
		var price float64
		at, price = s.step(at, m)
		if at.tile == nil {
			return
		}
		p, legal, weights := s.states.pageOf(at.tile, m), &s.states.legalIn(at.tile)[m>>3], at.weights
		last, index := min(length+s.plainSteps(at, move), longest), uint(at.index)%grid.TileCells
		for {
			if cost+float64(price*s.tolerance) < p.cost[index] && length >= shortest {
				s.discover(p, int(index), cost+price, m, mark(layer|(length-1)<<runShift), cost+price == cost)
			}
			cost, length = cost+price, length+1
			if length > last || legal[index]&bit == 0 {
				break
			}
			left := weights[index]
			index = (index + uint(dIndex)) % grid.TileCells
			price = s.groundPrice(move, left, weights[index])
		}
		at.index = int(index)
	}
}

// plainSteps returns how many times a move can be repeated in a tile, with the same stride and no
// climb. It may say fewer.
func (s *Searcher) plainSteps(from place, m *move) int {
	if from.heights != nil || m.strides[0] != m.strides[1] || m.strides[0] != (grid.Offset{DRow: m.dRow, DCol: m.dCol}) {
		return 0
	}
	room := func(at, step int, size uint) int {
		switch {
		case step > 0:
			return (int(size) - 1 - at) >> bits.Len(uint(step-1))
		case step < 0:
			return at >> bits.Len(uint(-step-1))
		}
		return grid.TileSide
	}
	return min(room(from.index>>grid.TileShift, m.dRow, from.rows), room(from.index&grid.TileMask, m.dCol, from.cols))
}
