package pathfind

import (
	"cmp"
	"context"
	"sync"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

// A Map is a grid compiled under a set of rules. Its answers never change, and it is
// safe for concurrent use.
type Map struct {
	solver  *solver.Solver
	outline Outline
	// radius is the agent's. The world forgets one that closes no cell, but smoothing must not.
	radius float64
	idle   sync.Pool // of *session
}

// Compile applies rules to a grid, in time linear in its cells. The Map keeps no
// reference to either.
func Compile(ctx context.Context, g Grid, rules Rules) (*Map, error) {
	compiled, err := rules.compile(g.Outline())
	if err := cmp.Or(g.Validate(), err, ctx.Err()); err != nil {
		return nil, err
	}
	if compiled.AnyAngle && len(g.Links) > 0 {
		return nil, notWithAnyAngle("links")
	}
	world, err := grid.Compile(work.HostOf(ctx), g.compile(), compiled)
	if err != nil {
		return nil, err
	}
	return &Map{solver: solver.New(world), outline: g.Outline(), radius: rules.AgentRadius}, nil
}

// Width returns the number of columns.
func (m *Map) Width() int { return m.solver.World().Width }

// Height returns the number of rows.
func (m *Map) Height() int { return m.solver.World().Height }

// Outline returns that of the map's grid.
func (m *Map) Outline() Outline { return m.outline }

// Bytes returns about how much memory the map holds. That grows as it builds tables
// and an index.
func (m *Map) Bytes() int64 { return m.solver.Bytes() }

// Obstacles are what stands in the way for now.
type Obstacles struct {
	// Blocked cells are walls, to the agent's body as well.
	Blocked []Cell
	// Occupied cells are only closed to entry. A path may start on one, and corners,
	// Clear offsets and bodies ignore them. So one batch can route every unit round all
	// the others.
	Occupied []Cell
}

// Validate returns the first of the cells that is off a grid, as a fault.
func (o Obstacles) Validate(g Outline) error {
	return cmp.Or(g.checkCells("rules.blocked", o.Blocked), g.checkCells("rules.occupied", o.Occupied))
}

// WithObstacles returns the map with more in the way, and leaves m as it is. The two
// share their index and nearly all their memory, so this is cheap enough for each query.
func (m *Map) WithObstacles(ctx context.Context, o Obstacles) (*Map, error) {
	if len(o.Blocked)+len(o.Occupied) == 0 {
		return m, nil
	}
	if err := o.Validate(m.outline); err != nil {
		return nil, err
	}
	view, err := m.solver.WithObstacles(work.HostOf(ctx), o.Blocked, o.Occupied)
	if err != nil {
		return nil, err
	}
	return &Map{solver: view, outline: m.outline, radius: m.radius}, nil
}

// Ground is what a cell is to the agent.
type Ground int

// The kinds of ground.
const (
	// Wall is a wall of the grid, the terrain or Blocked, or anywhere off the grid.
	Wall Ground = iota
	// NoRoom is no wall, but the agent's body does not fit there.
	NoRoom
	// Occupied is open, but no move enters it.
	Occupied
	Open
)

// At returns what a cell is and, if the agent fits there, what it weighs.
func (m *Map) At(c Cell) (ground Ground, weight float64) {
	switch w := m.solver.World(); {
	case w.Enterable(c):
		return Open, w.Weight(c)
	case w.Open(c):
		return Occupied, w.Weight(c)
	case w.IsWall(c):
		return Wall, 0
	}
	return NoRoom, 0
}
