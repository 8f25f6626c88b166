// Package request checks the API's messages and turns them into the types that
// the solver works with. Every fault is an [*Error] that names its field.
package request

// The limits on a request. The lengths of lists are enforced by [Inspect].
const (
	MaxBytes         = 20 << 20
	MaxEmptyMessages = 500_000
	MaxGridCells     = 1 << 28
	MaxGridSide      = 1 << 16
	MaxLegendEntries = 1 << 16
	MaxMoves         = 128
	MaxMoveOffset    = 64
	MaxClearOffsets  = 128
	MaxAgentRadius   = 1024
	MaxCellList      = 100_000
	MaxBatchQueries  = 100_000
	MaxMatrixEntries = 250_000
	MaxPrice         = 1e12
	MaxDrawSide      = 256
	MaxPageSize      = 1000
)
