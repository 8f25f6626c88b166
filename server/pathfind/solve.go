package pathfind

import (
	"cmp"
	"context"
	"time"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/route"
)

// Solve answers a query.
func (m *Map) Solve(ctx context.Context, q Query) (Result, error) {
	var result Result
	err := m.SolveInto(ctx, &result, q)
	return result, err
}

// SolveInto is Solve into a result whose memory is reused. Once that has held as long a
// path, a query on a prepared map allocates nothing.
func (m *Map) SolveInto(ctx context.Context, result *Result, q Query) error {
	return m.answer(ctx, result, &q, nil)
}

// An Expansion is one state leaving the frontier. A state is a cell or, when turns
// matter, a cell with the move or link that arrived on it, and the length of any limited run.
type Expansion struct {
	// Step counts from 1. ParentStep is the one that this state was reached from, and 0
	// for the start.
	Step, ParentStep int
	State
	// Estimate is A*'s lower bound on the cost that remains.
	Estimate float64
	// Discovered lists the states that this step put on the frontier, made cheaper, or found
	// an equally cheap but shorter way to. FrontierSize counts those waiting afterwards.
	Discovered   []State
	FrontierSize int
}

// A State is a cell that a search has reached, at a cost from the start.
type State struct {
	Cell
	// Move is the one that arrived, and is zero for the start and after a link.
	Move Offset
	Cost float64
	// Link counts from 1 among the grid's, if one arrived. Run is how many moves the run has
	// had, under limits on that, up to the greater limit.
	Link, Run int
	// Under [AnyAngle] a state has no Move. It is the start, a goal or, if Corner is set, the top
	// left corner of its cell, where a line can bend round a wall.
	Corner bool
}

// Trace is Solve, but shows each expansion to watch as it happens, the goal's included.
// The expansion is valid only until watch returns, and an error from it ends the search.
func (m *Map) Trace(ctx context.Context, q Query, watch func(*Expansion) error) (Result, error) {
	q.Algorithm = cmp.Or(q.Algorithm, AStar)
	var result Result
	var shown Expansion
	err := m.answer(ctx, &result, &q, func(e *route.Expansion) error {
		shown = Expansion{e.Step, e.ParentStep, State(e.State), e.Estimate, shown.Discovered[:0], e.FrontierSize}
		for _, d := range e.Discovered {
			shown.Discovered = append(shown.Discovered, State(d))
		}
		return watch(&shown)
	})
	return result, err
}

func (m *Map) answer(ctx context.Context, result *Result, q *Query, emit func(*route.Expansion) error) error {
	result.reset()
	if err := cmp.Or(q.Validate(m.outline), ctx.Err()); err != nil {
		return err
	}
	if q.Smooth {
		if err := m.CanSmooth(); err != nil {
			return fault.Within("query", err)
		}
	}
	s := m.openSession(ctx)
	found, err := s.answer(q, emit)
	result.copyFrom(&found)
	m.closeSession(s, err)
	return err
}

// answer takes a valid query. The result's path is valid until the session's next.
func (s *session) answer(q *Query, emit func(*route.Expansion) error) (Result, error) {
	began := time.Now()
	start, err := s.Snap(q.Start, q.Snap)
	if err != nil {
		return Result{}, err
	}
	// Copying the goals lets the caller keep them on its stack.
	s.query = route.Query{
		Start: start, Goals: append(s.query.Goals[:0], q.Goals...), StartHeading: q.StartHeading, GoalHeading: q.GoalHeading,
		MaxCost: limitOf(q.MaxCost), Closest: q.Closest,
	}
	var found route.Result
	if emit == nil {
		found, err = s.Solve(&s.query, route.Algorithm(q.Algorithm))
	} else {
		found, err = s.Trace(&s.query, route.Algorithm(q.Algorithm), emit)
	}
	if q.Smooth && found.HasPath && !q.OmitPath && err == nil {
		found.Points, err = s.smoothed(found.Path)
	}
	stats := Stats{found.Engine, found.Expanded, time.Since(began)}
	if err != nil {
		return Result{Stats: stats}, err
	}
	if q.OmitPath {
		found.Path.Legs, found.Points = nil, nil
	}
	return Result{Outcome(found.Outcome), found.NoRoom, found.HasPath, found.Partial, found.Cost, found.Steps, found.Turns, Path{found.Path.Start, found.Path.Legs, s.World().Shape}, found.Points, stats}, nil
}
