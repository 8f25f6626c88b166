// Package engine says what a search engine is. The engines are in the packages
// below it, and among the indexes.
//
// Each has a Supports constant, of the [grid.Traits] under which it is exact.
package engine

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Searcher answers one query after another, for one goroutine, and reuses its
// memory between them.
type Searcher interface {
	// Begin starts on a query, which must stay as it is until the search ends.
	Begin(q *route.Query) error
	// Advance searches for about a millisecond, and reports whether that ended it.
	Advance() (done bool, err error)
	// Route returns what has been found so far. Its legs are valid until the next Begin.
	Route() route.Route
	// Close gives back the searcher's memory.
	Close()
}

// A Field holds the cost between every cell and its cheapest origin.
type Field interface {
	// At returns a cell's cost, +Inf where no path counts, and the move or link that joins it to an
	// origin, if any.
	At(c grid.Cell) (float64, route.Arrow)
	// Row is At for cells of the grid from one rightwards. It fills in whichever of the slices is not nil.
	Row(first grid.Cell, costs []float64, arrows []route.Arrow)
	// Bounds returns the smallest rectangle that holds every finite cost, or the zero Rect, in time
	// that follows the area reached.
	Bounds() grid.Rect
}

// A Surveyor finds many costs in one search. In a reversed world they are those to its origins,
// and arrows are the original world's.
type Surveyor interface {
	// Field is valid until the next search.
	Field(origins []grid.Cell, maxCost float64) (Field, error)
	// CostsFrom fills in the cost from a source to each target, or +Inf where no path counts.
	CostsFrom(source grid.Cell, targets []grid.Cell, maxCost float64, costs []float64) error
	// Expanded returns the number of expansions in the last search.
	Expanded() int
}

// A Guide knows more than the rules say about the way to a query's goals.
type Guide interface {
	// Estimate returns a consistent lower bound on the cost from a cell to a goal. It
	// may be +Inf where no goal can be reached.
	Estimate(at grid.Cell) float64
}

// Run takes a search from its beginning to its end.
func Run(meter work.Meter, s Searcher, q *route.Query) (route.Route, error) {
	err := s.Begin(q)
	for done := false; err == nil && !done; {
		done, err = s.Advance()
		if err == nil && !done {
			err = meter.Check()
		}
	}
	return s.Route(), err
}
