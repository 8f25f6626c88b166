package pathfind

import (
	"cmp"
	"slices"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
)

// A MoveSet is a built-in list of moves between squares. The zero MoveSet is Orthogonal, or on
// hexes their six steps, unless the rules have Moves of their own.
type MoveSet int

// The move sets.
const (
	// Orthogonal is up, left, right and down.
	Orthogonal MoveSet = iota + 1
	// Octile is eight directions, where a diagonal costs √2.
	Octile
	// King is eight directions, where a diagonal costs 1.
	King
	// Knight is the eight leaps of a chess knight.
	Knight
	// DeathKnight is (-2,-1) (-2,1) (0,-2) (0,2) (2,-1) (2,1).
	DeathKnight
	// AnyAngle has no moves. Its path is exactly the shortest line between two centres, and is
	// found in [Result.Points]. It treats an occupied cell as a wall, unless it starts there. All
	// open cells must weigh the same, or else each question is an error.
	AnyAngle
)

// Corners is what a diagonal step needs of the two cells that it passes between. The
// zero Corners is BothOpen.
type Corners int

// The corner rules.
const (
	// BothOpen never touches a wall's corner.
	BothOpen Corners = iota + 1
	// OneOpen may cut a corner, but not squeeze between two walls.
	OneOpen
	// AnyCorners needs nothing of them.
	AnyCorners
)

// A Move leaps to an offset, over any walls but those at Clear.
type Move struct {
	DRow, DCol int
	// Cost is 1 by default.
	Cost *float64
	// Clear lists offsets from the cell that the move leaves, which must all be open.
	Clear []Offset
}

// Offsets returns where the moves of valid rules lead: Moves in their order, or a
// MoveSet's sorted by DRow and then DCol.
func (r Rules) Offsets(g Outline) []Offset {
	if r.MoveSet == AnyAngle {
		return nil
	}
	moves, _ := r.compileMoves(g.Layout)
	offsets := make([]Offset, len(moves))
	for i, m := range moves {
		offsets[i] = m.Offset
	}
	return offsets
}

func (r Rules) compileMoves(layout Layout) ([]grid.Move, error) {
	cornerRules := [...]grid.Corners{0: grid.BothOpen, BothOpen: grid.BothOpen, OneOpen: grid.OneOpen, AnyCorners: grid.AnyCorners}
	switch {
	case r.Corners < 0 || int(r.Corners) >= len(cornerRules):
		return nil, fault.UnknownEnum("corners", r.Corners)
	case len(r.Moves) > 0 && r.MoveSet != 0:
		return nil, fault.Invalid("moves", "cannot be combined with move_set; give one or the other")
	case layout != Square && r.MoveSet != 0:
		return nil, fault.Invalid("move_set", "cannot be used on a hex grid; leave it out for the six steps, or give moves")
	case layout != Square && r.Corners != 0:
		return nil, fault.Invalid("corners", "cannot be used on a hex grid, which has none; leave it out")
	case r.Corners != 0 && r.MoveSet != Octile && r.MoveSet != King:
		return nil, fault.Invalid("corners", "only applies to the octile and king move sets; leave it out")
	case len(r.Moves) > 0:
		return compileCustomMoves(r.Moves)
	case layout != Square:
		return grid.Hex(), nil
	}
	switch r.MoveSet {
	case 0, Orthogonal, AnyAngle: // lines join the cells that these steps do
		return grid.Orthogonal(), nil
	case Octile:
		return grid.Octile(cornerRules[r.Corners]), nil
	case King:
		return grid.King(cornerRules[r.Corners]), nil
	case Knight:
		return grid.Knight(), nil
	case DeathKnight:
		return grid.DeathKnight(), nil
	}
	return nil, fault.UnknownEnum("move_set", r.MoveSet)
}

func compileCustomMoves(list []Move) ([]grid.Move, error) {
	if err := checkLength("moves", len(list), MaxMoves); err != nil {
		return nil, err
	}
	moves := make([]grid.Move, 0, len(list))
	for i, m := range list {
		move := grid.Move{Offset: Offset{DRow: m.DRow, DCol: m.DCol}, Cost: valueOr(m.Cost, 1), Clear: m.Clear, Needed: len(m.Clear)}
		if err := checkMove(move, moves); err != nil {
			return nil, fault.Within(fault.Element("moves", i), err)
		}
		moves = append(moves, move)
	}
	return moves, nil
}

func checkMove(move grid.Move, earlier []grid.Move) error {
	if move.Offset == (Offset{}) {
		return fault.Invalid("", "goes nowhere; d_row and d_col cannot both be 0")
	}
	if same := slices.IndexFunc(earlier, func(m grid.Move) bool { return m.Offset == move.Offset }); same >= 0 {
		return fault.Invalid("", "has the same offset as moves[%d]; keep one of them", same)
	}
	for i, o := range move.Clear {
		if err := checkReach(o, MaxMoveOffset); err != nil {
			return fault.Within(fault.Element("clear", i), err)
		}
	}
	return cmp.Or(checkLength("clear", len(move.Clear), MaxClearOffsets), checkReach(move.Offset, MaxMoveOffset), fault.Range("cost", move.Cost, MaxPrice))
}

func checkReach(o Offset, limit int) error {
	if min(o.DRow, o.DCol) < -limit || max(o.DRow, o.DCol) > limit {
		return fault.Invalid("", "is (%d,%d), but d_row and d_col must be from -%d to %[3]d", o.DRow, o.DCol, limit)
	}
	return nil
}
