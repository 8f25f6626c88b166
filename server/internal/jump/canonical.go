package jump

import (
	"math/bits"
	"slices"
	"sync"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
)

// CanonicalName is the name in results of an engine made by Canonical.
const CanonicalName = "canonical"

// Canonical returns a general engine that keeps to canonical paths without jumping,
// if a world has octile moves on one weight, and otherwise the engine as it is.
// That needs no table of the grid, and serves any query.
func Canonical(w *grid.World, general *search.Engine) *search.Engine {
	corners, ok := octileCorners(w)
	if !ok {
		return general
	}
	return general.Pruned(CanonicalName, &canonicalMoves()[corners])
}

func octileCorners(w *grid.World) (grid.Corners, bool) {
	// Any cheaper, and a diagonal might round to the price of a straight step.
	const leastPrice = 1e-300
	if len(w.Moves) != 8 || !w.Uniform() || w.Turns.Matter() || w.StepCost < leastPrice || w.StepCost*w.Lightest < leastPrice {
		return 0, false
	}
	corners := grid.Corners(w.Moves[0].Needed)
	return corners, slices.EqualFunc(w.Moves, grid.Octile(corners), grid.Move.Equal)
}

// canonicalMoves is successors for each corner rule, by move indexes in place of
// directions. Legal moves stand in for open neighbours: the two differ only on
// diagonals beside a wall, where no turn depends on them.
var canonicalMoves = sync.OnceValue(func() (tables *[3][8][256]uint8) {
	var directionOf [8]direction
	for i, m := range grid.Octile(grid.BothOpen) {
		directionOf[i] = direction(slices.Index(offsets[:], m.Offset))
	}
	var asDirections, asMoves [256]uint8
	for moves := range asDirections {
		for i, d := range directionOf {
			asDirections[moves] |= uint8(moves>>i&1) << d
		}
		asMoves[asDirections[moves]] = uint8(moves)
	}
	tables = new([3][8][256]uint8)
	for corners := range tables {
		c := compass{corners: grid.Corners(corners)}
		for arrival, d := range directionOf {
			for moves, legal := range asDirections {
				tables[corners][arrival][moves] = asMoves[legal&(c.natural(d)|c.forced(d, legal))]
			}
		}
	}
	return tables
})

// Scattered reports whether Canonical applies to a world and would beat jumping,
// because a sample of its rows shows walls that are largely lone specks. They stop
// every jump short, yet hardly mislead the estimate.
func Scattered(w *grid.World) bool {
	if _, ok := octileCorners(w); !ok {
		return false
	}
	walls, specks := 0, 0
	for row := 1; row < w.Height; row += 1 + 2*(w.Height/64) {
		walls += w.Width
		for i, open := range w.OpenCells[row] {
			lone := ^open
			for d := direction(0); d < anywhere; d += 2 {
				lone &= w.OpenCells.Word(grid.Cell{Row: row, Col: 64 * i}.Plus(offsets[d]))
			}
			walls, specks = walls-bits.OnesCount64(open), specks+bits.OnesCount64(lone)
		}
	}
	return 8*specks > walls
}
