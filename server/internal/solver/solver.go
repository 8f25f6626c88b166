// Package solver answers questions about one grid under one set of rules, each
// with the fastest engine that is exact for it.
package solver

import (
	"sync"
	"sync/atomic"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/jump"
	"example.com/gridpath/server/internal/reach"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// A Solver is a compiled grid and rules. Any number of goroutines may share it,
// each through a Session of its own.
type Solver struct {
	*shared
	world *grid.World
}

// shared is what a Solver has in common with its WithBlocked views.
type shared struct {
	base *grid.World
	// The general engine as textbooks have it, as fast as it can go, and from the
	// goal's end. Each is made on first use.
	general, fastest, reversed func() *search.Engine
	// expansions counts the work of all searches so far.
	expansions atomic.Int64
	preparation

	specialist *specialist
	// These two are made when first worth it. Calls that get there together each
	// make their own, so that none waits on another.
	jumps   atomic.Pointer[jump.Table]
	regions atomic.Pointer[reach.Regions]
	// regionEffort is what regions would take, and wastedEffort what failed searches took.
	regionEffort int64
	wastedEffort atomic.Int64

	startFailures, regionFailures failures
}

// failures counts attempts at an optional table that ran out of time or memory.
type failures struct{ atomic.Int64 }

// backOff doubles the effort that justifies an attempt for each that has failed.
func (f *failures) backOff(effort int64) int64 { return effort << min(f.Load(), 24) }

// Compile applies rules to a grid.
func Compile(meter work.Meter, g *grid.Grid, rules grid.Rules) (*Solver, error) {
	world, err := grid.Compile(meter, g, rules)
	if err != nil {
		return nil, err
	}
	return newSolver(world), nil
}

func newSolver(w *grid.World) *Solver {
	s := &shared{base: w, specialist: specialistFor(w), regionEffort: int64(reach.Effort(w))}
	s.general = sync.OnceValue(func() *search.Engine { return search.NewEngine(w) })
	s.fastest = sync.OnceValue(func() *search.Engine { return jump.Canonical(w, s.general()) })
	s.reversed = sync.OnceValue(func() *search.Engine { return search.NewEngine(w.Reversed()) })
	return &Solver{s, w}
}

// WithBlocked returns a view with more walls, for one call.
func (s *Solver) WithBlocked(meter work.Meter, cells []grid.Cell) (*Solver, error) {
	if len(cells) == 0 {
		return s, nil
	}
	world, err := s.world.WithBlocked(meter, cells)
	if err != nil {
		return nil, err
	}
	return &Solver{s.shared, world}, nil
}

// blocked reports whether this is a view made by WithBlocked.
func (s *Solver) blocked() bool { return s.world != s.base }

// World returns the compiled grid and rules.
func (s *Solver) World() *grid.World { return s.world }

// Bytes returns about how much memory the solver holds, not counting its Grid.
// It grows as tables and indexes are built.
func (s *Solver) Bytes() int64 {
	const engineBytes = 48 << 10
	bytes := engineBytes + s.base.Bytes() + s.indexBytes()
	if table := s.jumps.Load(); table != nil {
		bytes += table.Bytes()
	}
	if regions := s.regions.Load(); regions != nil {
		bytes += regions.Bytes()
	}
	return bytes
}
