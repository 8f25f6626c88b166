package solver

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// preparation holds a solver's index, of which there is no kind yet.
type preparation struct{}

func (*preparation) indexBytes() int64 { return 0 }

// WorthPreparing reports whether the searches so far would have repaid an index.
func (s *Solver) WorthPreparing() bool { return false }

// Prepare builds whatever index helps, and returns its name and size.
func (s *Solver) Prepare(work.Meter) (name string, bytes int64, err error) { return "", 0, nil }

type preparedSession struct{}

func (*preparedSession) close() {}

func (s *Session) solvePrepared(*search.Query) (result search.Result, ok bool, err error) {
	return search.Result{}, false, nil
}

func (s *Session) matrixPrepared(_, _ []grid.Cell, _ float64, _ []float64) (ok bool, err error) {
	return false, nil
}
