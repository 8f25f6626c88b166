package astar

import (
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
)

// CanonicalSupports is what an engine from Canonical supports.
const CanonicalSupports = grid.EightWay | compass.Supports | grid.ManyGoals

// Canonical returns an engine that tries only canonical paths, as jump point search
// does, but needs no table of the grid (Sturtevant and Rabin, Canonical Orderings on
// Grids, 2016).
//
// Legal moves stand in for open neighbours: the two differ only on diagonals
// beside a wall, where no turn depends on them. It cannot run BFS.
func (e *Engine) Canonical() *Engine {
	var directionOf [8]compass.Direction
	for i, m := range e.world.Moves {
		directionOf[i] = compass.Towards(m.Offset)
	}
	var asDirections, asMoves [256]uint8
	for moves := range asDirections {
		for i, d := range directionOf {
			asDirections[moves] |= uint8(moves>>i&1) << d
		}
		asMoves[asDirections[moves]] = uint8(moves)
	}
	canonical, rules := *e, compass.RulesOf(e.world)
	canonical.near, canonical.canonical = new(*e.near), true
	for arrival, d := range directionOf {
		for moves, legal := range asDirections {
			canonical.near.useful[arrival][moves] = asMoves[legal&(rules.Natural(d)|rules.Forced(d, legal))]
		}
	}
	return &canonical
}
