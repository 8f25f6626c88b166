package grid

import (
	"math"
	"slices"
)

// A Move leaps to an offset, provided that enough cells on the way are open.
type Move struct {
	Offset
	Cost float64
	// Needed of the Clear offsets, taken from the cell left, must be open.
	// It is len(Clear), 1 or 0.
	Clear  []Offset
	Needed int
}

// Corners is how many of the two cells beside a diagonal step must be open.
type Corners int

// The corner rules.
const (
	AnyCorners Corners = iota
	OneOpen
	BothOpen
)

// Orthogonal returns the four steps along rows and columns.
func Orthogonal() []Move {
	return unitMoves([][2]int{{-1, 0}, {0, -1}, {0, 1}, {1, 0}})
}

// Octile returns eight steps whose diagonals cost their length.
func Octile(corners Corners) []Move { return compass(math.Sqrt2, corners) }

// King returns eight steps of equal cost.
func King(corners Corners) []Move { return compass(1, corners) }

// Knight returns the leaps of a chess knight.
func Knight() []Move {
	return unitMoves([][2]int{{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}})
}

// DeathKnight returns the six leaps of the Death Knight puzzle.
func DeathKnight() []Move {
	return unitMoves([][2]int{{-2, -1}, {-2, 1}, {0, -2}, {0, 2}, {2, -1}, {2, 1}})
}

func unitMoves(offsets [][2]int) []Move {
	moves := make([]Move, len(offsets))
	for i, o := range offsets {
		moves[i] = Move{Offset: Offset{o[0], o[1]}, Cost: 1}
	}
	return moves
}

func compass(diagonalCost float64, corners Corners) []Move {
	moves := unitMoves([][2]int{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}})
	for i := range moves {
		if m := &moves[i]; m.DRow != 0 && m.DCol != 0 {
			m.Cost, m.Needed = diagonalCost, int(corners)
			m.Clear = []Offset{{m.DRow, 0}, {0, m.DCol}}
		}
	}
	return moves
}

// reversed returns the move that undoes m, and is legal exactly where m was.
func (m Move) reversed() Move {
	back := Move{Offset: m.Times(-1), Cost: m.Cost, Needed: m.Needed}
	for _, o := range m.Clear {
		back.Clear = append(back.Clear, Offset{o.DRow - m.DRow, o.DCol - m.DCol})
	}
	return back
}

// moveIndex finds a move by its offset, in a square table around (0,0).
type moveIndex struct {
	reach int
	slots []uint8 // one more than the move's index, or 0
}

func newMoveIndex(moves []Move) moveIndex {
	var index moveIndex
	for _, m := range moves {
		index.reach = max(index.reach, m.Reach())
	}
	index.slots = make([]uint8, (2*index.reach+1)*(2*index.reach+1))
	for i, m := range moves {
		index.slots[index.slot(m.Offset)] = uint8(i + 1)
	}
	return index
}

func (x *moveIndex) slot(o Offset) int { return (o.DRow+x.reach)*(2*x.reach+1) + o.DCol + x.reach }

func (x *moveIndex) find(o Offset) int {
	if o.Reach() > x.reach {
		return -1
	}
	return int(x.slots[x.slot(o)]) - 1
}

// SameMoves reports whether two lists hold the same moves, in any order.
func SameMoves(a, b []Move) bool {
	for _, m := range a {
		if !slices.ContainsFunc(b, m.Equal) {
			return false
		}
	}
	return len(a) == len(b)
}
