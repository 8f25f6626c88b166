// Package engine says what a search engine is. The engines are in the packages
// below it, and among the indexes.
//
// Each has a Supports constant, of the [grid.Traits] under which it is exact.
package engine

import (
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
