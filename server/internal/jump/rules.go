package jump

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// A direction counts eighths of a turn clockwise from up, so odd ones are diagonal.
type direction uint8

// anywhere is the direction of arrival at the start.
const anywhere direction = 8

var offsets = [8]grid.Offset{
	{DRow: -1}, {DRow: -1, DCol: 1}, {DCol: 1}, {DRow: 1, DCol: 1},
	{DRow: 1}, {DRow: 1, DCol: -1}, {DCol: -1}, {DRow: -1, DCol: -1},
}

func (d direction) turned(eighths int) direction { return direction(int(d)+eighths) % 8 }
func (d direction) diagonal() bool               { return d%2 == 1 }

// directions is a set. It also tells which of a cell's neighbours are open.
type directions = uint8

func (d direction) bit() directions { return 1 << (d % 8) }

// Costs are whole numbers, so that equal paths tie exactly.
const straightCost = 1 << 32

// compass describes a move set of four or eight steps.
type compass struct {
	// diagonalCost is 2 × straightCost when there are no diagonals.
	diagonalCost int64
	corners      grid.Corners
}

func (c compass) fourWay() bool { return c.diagonalCost == 2*straightCost }

// compassOf recognises the orthogonal, octile and king move sets.
func compassOf(w *grid.World) (c compass, ok bool) {
	if grid.SameMoves(w.Moves, grid.Orthogonal()) {
		return compass{2 * straightCost, grid.BothOpen}, true
	}
	for _, corners := range []grid.Corners{grid.BothOpen, grid.OneOpen, grid.AnyCorners} {
		if grid.SameMoves(w.Moves, grid.Octile(corners)) {
			return compass{int64(math.Round(math.Sqrt2 * straightCost)), corners}, true
		}
		// Pruning needs a diagonal to be dearer than a straight step. No path has
		// enough steps for the extra to add up to one more move.
		if grid.SameMoves(w.Moves, grid.King(corners)) {
			return compass{straightCost + 1, corners}, true
		}
	}
	return compass{}, false
}

// sweeps reports whether travel in a direction branches to both sides at every
// step. Those directions come first in a canonical path.
func (c compass) sweeps(d direction) bool { return d.diagonal() || c.fourWay() && d%4 == 0 }

// sides returns the directions that a sweep branches into.
func (c compass) sides(d direction) [2]direction {
	if d.diagonal() {
		return [2]direction{d.turned(7), d.turned(1)}
	}
	return [2]direction{d.turned(6), d.turned(2)}
}

func (c compass) legal(open directions) (legal directions) {
	for d := range anywhere {
		openSides := open>>d.turned(7)&1 + open>>d.turned(1)&1
		if !d.diagonal() || !c.fourWay() && grid.Corners(openSides) >= c.corners {
			legal |= open & d.bit()
		}
	}
	return legal
}

// natural returns where a canonical path can go next on open ground.
func (c compass) natural(arrival direction) directions {
	if !c.sweeps(arrival) {
		return arrival.bit()
	}
	sides := c.sides(arrival)
	return arrival.bit() | sides[0].bit() | sides[1].bit()
}

// forced returns where else it may have to go, because a wall has shut the way
// that would have been preferred.
func (c compass) forced(arrival direction, open directions) (forced directions) {
	for _, side := range []int{1, 7} {
		at := func(eighths int) directions { return arrival.turned(side * eighths).bit() }
		switch {
		case c.corners == grid.BothOpen:
			if !c.sweeps(arrival) && open&at(3) == 0 {
				forced |= at(2) | at(1)
			}
		case arrival.diagonal() && open&at(3) == 0:
			forced |= at(2)
		case !arrival.diagonal() && open&at(2) == 0:
			forced |= at(1)
		}
	}
	return forced
}

// successors holds the legal moves of canonical paths, by the direction of arrival
// and the open neighbours.
type successors [anywhere + 1][256]directions

func (c compass) successors() *successors {
	var table successors
	for i := range 256 {
		open := directions(i)
		legal := c.legal(open)
		for arrival := range anywhere {
			table[arrival][open] = legal & (c.natural(arrival) | c.forced(arrival, open))
		}
		table[anywhere][open] = legal
	}
	return &table
}
