package heuristic

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A TurnBound is a consistent lower bound on what the turns to a goal cost, which adds to a
// Heuristic's bound on the steps. The moves of a path must span the offset to its goal, so it must
// turn to two that do, or to one that points straight at it.
type TurnBound struct {
	// rays are the directions of the moves, by angle. Sector 2i is along ray i, and 2i+1 after it.
	rays []grid.Offset
	// costs is by the move that arrived, and then by sector.
	costs [][]float64
}

// With more moves, each is so near the next that the bound says little.
const mostBoundedMoves = 16

// NewTurnBound returns nil where it would not hold, or not help.
func NewTurnBound(w *grid.World) *TurnBound {
	if w.Turns.Cost+w.Turns.CostPer90 == 0 || len(w.Moves) > mostBoundedMoves || w.Traits().Any(grid.Wrapped|grid.Linked) {
		return nil
	}
	b, turning := &TurnBound{}, cheapestTurns(w)
	// With these among them, the sum of two neighbouring rays lies between them.
	for _, m := range slices.Concat(w.Moves, grid.Orthogonal()) {
		b.rays = append(b.rays, m.Offset)
	}
	slices.SortFunc(b.rays, compareAngles)
	b.rays = slices.CompactFunc(b.rays, func(a, b grid.Offset) bool { return compareAngles(a, b) == 0 })
	for arrival := range w.Moves {
		costs := slices.Repeat([]float64{math.Inf(1)}, 2*len(b.rays))
		for sector := range costs {
			ray, next := b.rays[sector/2], b.rays[(sector+1)/2%len(b.rays)]
			for first, m := range w.Moves {
				for second, n := range w.Moves {
					if spans(m.Offset, n.Offset, grid.Offset{DRow: ray.DRow + next.DRow, DCol: ray.DCol + next.DCol}) {
						costs[sector] = min(costs[sector], turning[arrival][first]+turning[first][second])
					}
				}
			}
		}
		b.costs = append(b.costs, costs)
	}
	return b
}

// cheapestTurns returns the cost of coming round from each move to each other, by any between.
func cheapestTurns(w *grid.World) (costs [][]float64) {
	for move := range w.Moves {
		costs = append(costs, slices.Clone(w.TurnPrices(move)))
	}
	for via := range costs {
		for from := range costs {
			for to := range costs {
				costs[from][to] = min(costs[from][to], costs[from][via]+costs[via][to])
			}
		}
	}
	return costs
}

// spans reports whether an offset is a sum of multiples of two others, neither negative.
func spans(a, b, o grid.Offset) bool {
	if side := a.Cross(b); side != 0 {
		return a.Cross(o)*side >= 0 && o.Cross(b)*side >= 0
	}
	return !grid.IsTurn(a, o)
}

func isPastHalf(o grid.Offset) bool { return o.DRow < 0 || o.DRow == 0 && o.DCol < 0 }

func compareAngles(a, b grid.Offset) int {
	switch {
	case isPastHalf(a) == isPastHalf(b):
		return a.Cross(b)
	case isPastHalf(a):
		return 1
	}
	return -1
}

// Estimate returns the bound after a move, with the goal at an offset. It is +Inf if no turns lead there.
func (b *TurnBound) Estimate(arrival int, toGoal grid.Offset) float64 {
	if toGoal == (grid.Offset{}) {
		return 0
	}
	ray, isAlong := slices.BinarySearchFunc(b.rays, toGoal, compareAngles)
	if isAlong {
		return b.costs[arrival][2*ray]
	}
	return b.costs[arrival][2*ray-1]
}
