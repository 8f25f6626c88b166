package grid

import (
	"cmp"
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

// Hex returns the six steps between hexes.
func Hex() []Move { return unitMoves([][2]int{{-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}}) }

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

// normal returns m in the one form that all moves of its meaning share.
func (m Move) normal() Move {
	m.Cost = math.Abs(m.Cost)
	if m.Needed == 0 {
		m.Clear = nil
		return m
	}
	all := m.Needed == len(m.Clear)
	m.Clear = slices.Clone(m.Clear)
	slices.SortFunc(m.Clear, compareOffsets)
	m.Clear = slices.Compact(m.Clear)
	if all {
		m.Needed = len(m.Clear)
	}
	return m
}

// equal reports whether two moves in normal form are the same.
func (m Move) equal(n Move) bool {
	return m.Offset == n.Offset && m.Cost == n.Cost && m.Needed == n.Needed && slices.Equal(m.Clear, n.Clear)
}

func compareOffsets(a, b Offset) int {
	return cmp.Or(cmp.Compare(a.DRow, b.DRow), cmp.Compare(a.DCol, b.DCol))
}

// compareMoves puts first the moves that go furthest for their cost. Among ties a
// search goes on from its last move, which is then the one that wanders least.
func compareMoves(a, b Move) int {
	return cmp.Or(cmp.Compare(a.Cost/a.Length(), b.Cost/b.Length()), compareOffsets(a.Offset, b.Offset))
}

// A MoveIndex finds a move by its offset, in a square table around (0,0).
type MoveIndex struct {
	reach int
	slots []uint8 // one more than the move's index, or 0
}

// IndexMoves indexes a list of moves.
func IndexMoves(moves []Move) MoveIndex {
	var index MoveIndex
	for _, m := range moves {
		index.reach = max(index.reach, m.Reach())
	}
	index.slots = make([]uint8, (2*index.reach+1)*(2*index.reach+1))
	for i, m := range moves {
		index.slots[index.slot(m.Offset)] = uint8(i + 1)
	}
	return index
}

func (x *MoveIndex) slot(o Offset) int { return (o.DRow+x.reach)*(2*x.reach+1) + o.DCol + x.reach }

// Find returns the place in the list of the move with an offset, or -1.
func (x *MoveIndex) Find(o Offset) int {
	if o.Reach() > x.reach {
		return -1
	}
	return int(x.slots[x.slot(o)]) - 1
}
