package route

import "example.com/gridpath/server/internal/grid"

// An Expansion is one state leaving the frontier.
type Expansion struct {
	Step, ParentStep, FrontierSize int
	State
	Estimate   float64
	Discovered []State
}

// A State is a cell that a search has reached.
type State struct {
	grid.Cell
	// Move is the one that arrived, and is zero for the start and for a link.
	Move grid.Offset
	Cost float64
	// Link is one more than the index of a link that arrived, and Run the length of a limited run.
	Link, Run int
	// Corner says that the state is at the top left corner of its cell.
	Corner bool
}
