package pathfind

import (
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/fault"
)

// The limits on input.
const (
	MaxGridCells = 1 << 28
	MaxGridSide  = 1 << 16
	MaxMoves     = 128
	// MaxMoveOffset is how far a move, or one of its Clear offsets, reaches along either axis.
	MaxMoveOffset   = 64
	MaxClearOffsets = 128
	MaxLinks        = 100_000
	// MaxRun bounds MinRun and MaxRun in Turns.
	MaxRun             = 64
	MaxProjectionBytes = 16 << 10
	// MaxBody bounds an agent's radius, its size, and the distance of its margin.
	MaxBody = 1024
	// MaxPrice bounds every cost and weight.
	MaxPrice = 1e12
)

// An Error is a fault in the input. Its Field is a path in the terms of the service's
// API, such as "rules.moves[2]" or "query.max_cost", and its Problem says what to change.
type Error = fault.Error

// ErrTooManyStates means that a search would need more than 2^32 states.
var ErrTooManyStates = astar.ErrTooManyStates

func checkLength(field string, length, limit int) error {
	if length > limit {
		return fault.Invalid(field, "has more than %d entries, which is the limit", limit)
	}
	return nil
}

func valueOr(value *float64, unset float64) float64 {
	if value == nil {
		return unset
	}
	return *value
}
