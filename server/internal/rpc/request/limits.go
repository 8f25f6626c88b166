// Package request checks what concerns only the service in a message: its size, the
// lengths of its lists, ids, and the form of the reply. Package pathfind checks the rest.
package request

// DoubleBytes is the size of a weight, a height or a cost, encoded or not.
const DoubleBytes = 8

// The limits on a request, besides the library's. The lengths of lists are enforced by [Inspect].
const (
	MaxBytes         = 20 << 20
	MaxDoubles       = MaxBytes / DoubleBytes
	MaxEmptyMessages = 500_000
	MaxLegendEntries = 1 << 16
	MaxCellList      = 100_000
	MaxBatchQueries  = 100_000
	MaxMatrixEntries = 250_000
	MaxEdits         = 100_000
	MaxEditedCells   = 1 << 28
	MaxRequestID     = 128
	MaxHeadings      = 128
	MaxDrawSide      = 256
	MaxPageSize      = 1000
)
