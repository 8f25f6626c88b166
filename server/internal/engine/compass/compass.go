// Package compass defines canonical paths, for four or eight steps on ground of one
// weight with free turns (Harabor and Grastien, Online Graph Pruning for Pathfinding
// on Grid Maps, 2011).
//
// On such ground most cheapest paths are reorderings of each other. A path is
// canonical if it makes its diagonal moves (vertical ones, with four moves) as early
// as it can. Swapping two moves into that order never costs more, so some cheapest
// path is canonical, and a search over those alone is exact.
package compass

import (
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// Supports is what canonical paths allow for, besides FourWay or EightWay moves.
const Supports = grid.CutCorners | grid.UnequalMoves | grid.ClearOffsets | grid.Bodied | grid.FreeTurns

// A Direction counts eighths of a turn clockwise from up, so odd ones are diagonal.
type Direction uint8

// The straight directions.
const (
	Up Direction = 2 * iota
	Right
	Down
	Left
	// Anywhere is the direction of arrival at the start.
	Anywhere
)

// Offsets gives each direction's step.
var Offsets = [8]grid.Offset{
	{DRow: -1}, {DRow: -1, DCol: 1}, {DCol: 1}, {DRow: 1, DCol: 1},
	{DRow: 1}, {DRow: 1, DCol: -1}, {DCol: -1}, {DRow: -1, DCol: -1},
}

// Towards returns the direction of a step.
func Towards(step grid.Offset) Direction { return Direction(slices.Index(Offsets[:], step)) }

// Turned returns the direction some eighths further clockwise.
func (d Direction) Turned(eighths int) Direction { return Direction(int(d)+eighths) % 8 }

// Diagonal reports whether a step changes both row and column.
func (d Direction) Diagonal() bool { return d%2 == 1 }

// Directions is a set. It also tells which of a cell's neighbours are open.
type Directions = uint8

// Bit returns the set of one direction.
func (d Direction) Bit() Directions { return 1 << (d % 8) }

// Rules say which steps there are.
type Rules struct {
	FourWay bool
	Corners grid.Corners
}

// RulesOf describes a world that has FourWay or EightWay moves.
func RulesOf(w *grid.World) Rules { return Rules{w.Traits().Any(grid.FourWay), w.Corners} }

// ForOccupied returns the rules under which an occupied cell is a wall. No move enters one,
// but diagonals may cut its corners.
func (r Rules) ForOccupied() Rules {
	if !r.FourWay {
		r.Corners = grid.AnyCorners
	}
	return r
}

// Sweeps reports whether travel in a direction branches to both sides at every
// step. Those directions come first in a canonical path.
func (r Rules) Sweeps(d Direction) bool { return d.Diagonal() || r.FourWay && d%4 == 0 }

// Sides returns the directions that a sweep branches into.
func Sides(d Direction) [2]Direction {
	if d.Diagonal() {
		return [2]Direction{d.Turned(7), d.Turned(1)}
	}
	return [2]Direction{d.Turned(6), d.Turned(2)}
}

func (r Rules) legal(open Directions) (legal Directions) {
	for d := range Anywhere {
		openSides := open>>d.Turned(7)&1 + open>>d.Turned(1)&1
		if !d.Diagonal() || !r.FourWay && grid.Corners(openSides) >= r.Corners {
			legal |= open & d.Bit()
		}
	}
	return legal
}

// Natural returns where a canonical path can go next on open ground.
func (r Rules) Natural(arrival Direction) Directions {
	if !r.Sweeps(arrival) {
		return arrival.Bit()
	}
	sides := Sides(arrival)
	return arrival.Bit() | sides[0].Bit() | sides[1].Bit()
}

// Forced returns where else it may have to go, because a wall has shut the way
// that would have been preferred.
func (r Rules) Forced(arrival Direction, open Directions) (forced Directions) {
	for _, side := range []int{1, 7} {
		at := func(eighths int) Directions { return arrival.Turned(side * eighths).Bit() }
		switch {
		case r.Corners == grid.BothOpen:
			if !r.Sweeps(arrival) && open&at(3) == 0 {
				forced |= at(2) | at(1)
			}
		case arrival.Diagonal() && open&at(3) == 0:
			forced |= at(2)
		case !arrival.Diagonal() && open&at(2) == 0:
			forced |= at(1)
		}
	}
	return forced
}

// Successors holds the legal moves of canonical paths, by the direction of arrival
// and the open neighbours.
type Successors [Anywhere + 1][256]Directions

// Successors tabulates the rules.
func (r Rules) Successors() *Successors {
	var table Successors
	for i := range 256 {
		open := Directions(i)
		legal := r.legal(open)
		for arrival := range Anywhere {
			table[arrival][open] = legal & (r.Natural(arrival) | r.Forced(arrival, open))
		}
		table[Anywhere][open] = legal
	}
	return &table
}
