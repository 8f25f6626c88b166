// Package solver carries out the planner's choices for one world. It keeps the
// world's tables and indexes, starts engines, and has their routes priced.
package solver

import (
	"cmp"
	"sync"
	"sync/atomic"

	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/engine/taut"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/cornergraph"
	"example.com/gridpath/server/internal/index/cornermarks"
	"example.com/gridpath/server/internal/index/regions"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// A Solver answers questions about a world. Any number of goroutines may share it,
// each through a Session of its own.
type Solver struct {
	// Paths are priced in exact, and searched for in world, which breaks its ties.
	exact, world *priced
	// base is the solver that this is a view of, or else itself.
	base *Solver
	*lineage
	// edits counts those since the world was compiled.
	edits  int64
	survey func() survey
	// obstacles returns where a view differs from its base.
	obstacles func() []grid.Rect

	index carried[*index]
	// A view goes by its base's regions.
	regions carried[*regions.Regions]
	// jumps is made when first worth it. Calls that get there together each make their
	// own, so that none waits on another.
	jumps carried[*jps.Table]
	// marks guide the search on jumps. A view goes by its base's.
	marks carried[*cornermarks.Marks]

	// Under any-angle rules, corners is a graph that a batch has built for this very world, and
	// unlike holds its UnlikeCells once they are known.
	corners atomic.Pointer[cornergraph.Graph]
	unlike  atomic.Pointer[[2]grid.Cell]
}

// A lineage is what all versions and views of a map have in common.
type lineage struct {
	builds atomic.Int64
	// progress is the bits of the share of a Prepare that is done.
	progress atomic.Uint64
	// expansions counts the work of the searches that no hierarchy has answered since the last
	// Prepare, and wasted that of those which found nothing since regions were labelled.
	expansions, wasted atomic.Int64
	// spoiled counts the queries among edits or obstacles since a hierarchy last answered one.
	spoiled atomic.Int64
	// repairDebt is how far repairs of marks have outrun the searches, in about nanoseconds.
	repairDebt atomic.Int64
	// These count attempts that ran out of time or memory.
	tableFailures, regionFailures atomic.Int64
}

// A survey is what a sample of a world shows.
type survey struct {
	planner.Map
	// regionEffort is what labelling would take.
	regionEffort int64
}

// priced is a world with the general engine's tables for its prices, each made on
// first use: as textbooks have it, on canonical paths, and from the goal's end.
type priced struct {
	*grid.World
	plain, canonical, reversed func() *astar.Engine
	// These are the tables for taut runs, which occupied cells change.
	taut, tautAmongOccupied func() *taut.Engine
}

func newPriced(w *grid.World) *priced {
	plain := sync.OnceValue(func() *astar.Engine { return astar.NewEngine(w) })
	return &priced{
		w, plain,
		sync.OnceValue(func() *astar.Engine { return plain().Canonical() }),
		sync.OnceValue(func() *astar.Engine { return astar.NewEngine(w.Reversed()) }),
		sync.OnceValue(func() *taut.Engine { return taut.NewEngine(w, false) }),
		sync.OnceValue(func() *taut.Engine { return taut.NewEngine(w, true) }),
	}
}

// in returns another world with its tables, which are p's if its prices are.
func (p *priced) in(w *grid.World) *priced {
	if p == nil || p.Prices != w.Prices {
		return newPriced(w)
	}
	moved := *p
	moved.World = w
	return &moved
}

// New returns a solver that has no tables yet.
func New(w *grid.World) *Solver {
	s := (&Solver{lineage: new(lineage)}).in(w)
	s.index.begin(s)
	s.regions.begin(s)
	s.jumps.begin(s)
	s.marks.begin(s)
	return s
}

// in returns a solver for another version of s's world, which carries nothing yet.
func (s *Solver) in(w *grid.World) *Solver {
	next := &Solver{exact: s.exact.in(w), lineage: s.lineage, edits: s.edits}
	next.world, next.base = next.exact, next
	if broken := w.TiesBroken(); broken != w {
		next.world = s.world.in(broken)
	}
	next.survey = sync.OnceValue(func() survey {
		return survey{planner.Describe(next.world.World), int64(regions.Effort(next.world.World))}
	})
	return next
}

// WithObstacles returns a view with more walls, and cells that no move enters. It patches
// its base's tables only when it comes to use them.
func (s *Solver) WithObstacles(meter work.Meter, blocked, occupied []grid.Cell) (*Solver, error) {
	w, err := s.exact.WithObstacles(meter, blocked, occupied)
	if err != nil {
		return nil, err
	}
	view := s.in(w)
	view.base, view.survey = s.base, s.base.survey
	view.obstacles = sync.OnceValue(func() []grid.Rect { return view.world.Differences(s.base.world.World) })
	view.index.view(view, &s.base.index)
	view.jumps.view(view, &s.base.jumps)
	return view, nil
}

// Edited returns a solver for the world after some edits, with s's tables patched to suit.
func (s *Solver) Edited(meter work.Meter, edits []grid.Edit) (*Solver, error) {
	w, err := s.exact.Edited(meter, edits)
	if err != nil {
		return nil, err
	}
	next := s.in(w)
	next.edits++
	next.marks.inheritAsItIs(next, &s.base.marks)
	return next, cmp.Or(
		next.index.inherit(meter, next, &s.base.index), next.regions.inherit(meter, next, &s.base.regions),
		next.jumps.inherit(meter, next, &s.base.jumps),
	)
}

func (s *Solver) differencesFrom(old *grid.World) []grid.Rect {
	if s.HasObstacles() && old == s.base.world.World {
		return s.obstacles()
	}
	return s.world.Differences(old)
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
	bytes := engineBytes + s.exact.Bytes() + s.index.peek().bytes() + s.base.marks.peek().Bytes() + s.corners.Load().Bytes()
	if table := s.jumps.peek(); table != nil {
		bytes += table.Bytes()
	}
	if labelled := s.base.regions.peek(); labelled != nil {
		bytes += labelled.Bytes()
	}
	return bytes
}
