// Package solver carries out the planner's choices for one world. It keeps the
// world's tables and indexes, starts engines, and has their routes priced.
package solver

import (
	"sync"
	"sync/atomic"

	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/regions"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// A Solver answers questions about a world. Any number of goroutines may share it,
// each through a Session of its own.
type Solver struct {
	// Paths are priced in exact, and searched for in world, which breaks its ties.
	exact, world *priced
	*shared
	// jumps is made when first worth it. Calls that get there together each make their
	// own, so that none waits on another.
	jumps atomic.Pointer[jps.Table]
	// expansions counts the work of the searches that no hierarchy has answered.
	expansions atomic.Int64
}

// shared is what a Solver has in common with its WithObstacles views.
type shared struct {
	base  *Solver
	facts planner.Map
	index atomic.Pointer[index]

	regions atomic.Pointer[regions.Regions]
	// regionEffort is what labelling would take, and wasted counts the expansions of
	// searches that found nothing.
	regionEffort int64
	wasted       atomic.Int64
	// These count attempts that ran out of time or memory.
	tableFailures, regionFailures atomic.Int64
}

// priced is a world with the general engine's tables for its prices, each made on
// first use: as textbooks have it, on canonical paths, and from the goal's end.
type priced struct {
	*grid.World
	plain, canonical, reversed func() *astar.Engine
}

func newPriced(w *grid.World) *priced {
	plain := sync.OnceValue(func() *astar.Engine { return astar.NewEngine(w) })
	return &priced{
		w, plain,
		sync.OnceValue(func() *astar.Engine { return plain().Canonical() }),
		sync.OnceValue(func() *astar.Engine { return astar.NewEngine(w.Reversed()) }),
	}
}

// in returns another world with its tables, which are p's if its prices are.
func (p *priced) in(w *grid.World) *priced {
	if p == nil || p.Prices != w.Prices {
		return newPriced(w)
	}
	return &priced{w, p.plain, p.canonical, p.reversed}
}

// New returns a solver that has no tables yet.
func New(w *grid.World) *Solver { return new(Solver).in(w).standAlone() }

// in returns a solver for a world like s's, with nothing shared yet.
func (s *Solver) in(w *grid.World) *Solver {
	next := &Solver{exact: s.exact.in(w)}
	next.world = next.exact
	if broken := w.TiesBroken(); broken != w {
		next.world = s.world.in(broken)
	}
	return next
}

func (s *Solver) standAlone() *Solver {
	s.shared = &shared{base: s, facts: planner.Describe(s.world.World), regionEffort: int64(regions.Effort(s.world.World))}
	return s
}

// WithObstacles returns a view with more walls, and cells that no move enters.
func (s *Solver) WithObstacles(meter work.Meter, blocked, occupied []grid.Cell) (*Solver, error) {
	w, err := s.exact.WithObstacles(meter, blocked, occupied)
	if err != nil {
		return nil, err
	}
	view := s.in(w)
	// Walling off all other weights can bring in ties, which the index does not break.
	if view.breaksTies() && view.world.Prices != s.world.Prices || view.breaksTies() != s.breaksTies() {
		return view.standAlone(), nil
	}
	view.shared = s.shared
	return view, nil
}

// Edited returns a solver for the world after some edits.
func (s *Solver) Edited(meter work.Meter, edits []grid.Edit) (*Solver, error) {
	w, err := s.exact.Edited(meter, edits)
	if err != nil {
		return nil, err
	}
	return s.in(w).standAlone(), nil
}

func (s *Solver) breaksTies() bool { return s.world != s.exact }

// HasObstacles reports whether this is a view that shares another solver's index.
func (s *Solver) HasObstacles() bool { return s != s.base }

// World returns the compiled grid and rules.
func (s *Solver) World() *grid.World { return s.exact.World }

// Bytes returns about how much memory the solver holds. It grows as tables and
// indexes are built.
func (s *Solver) Bytes() int64 {
	const engineBytes = 48 << 10
	bytes := engineBytes + s.exact.Bytes() + s.index.Load().bytes()
	if table := s.jumps.Load(); table != nil {
		bytes += table.Bytes()
	}
	if labelled := s.regions.Load(); labelled != nil {
		bytes += labelled.Bytes()
	}
	return bytes
}
