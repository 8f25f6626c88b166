package solver

import (
	"errors"
	"math"

	"example.com/gridpath/server/internal/corner"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/jump"
	"example.com/gridpath/server/internal/leap"
	"example.com/gridpath/server/internal/search"
)

// A router is an engine for one kind of rules, and for queries with one goal.
type router interface {
	Route(start, goal grid.Cell, limit float64) (search.Route, error)
	Close()
}

// A specialist says where a router applies, and how to start one.
type specialist struct {
	name    string
	accepts func(*grid.World) bool
	// Starting takes as long as one general expansion for this many cells.
	cellsPerExpansion int
	start             func(*Session) (router, error)
}

// specialists is in order of preference.
var specialists = []specialist{
	{jump.Name, jump.Accepts, 8, (*Session).startJumping},
	{corner.Name, corner.Accepts, 128, func(s *Session) (router, error) { return corner.NewSearcher(s.meter, s.world) }},
	{leap.Name, leap.Accepts, 512, func(s *Session) (router, error) { return leap.NewSearcher(s.meter, s.world) }},
}

func specialistFor(w *grid.World) *specialist {
	if w.Values == nil || w.StepCost*w.Lightest == 0 && !w.Turns.Matter() {
		return nil // A* walks straight over an open board, and free moves need no order
	}
	for i := range specialists {
		if specialists[i].accepts(w) {
			return &specialists[i]
		}
	}
	return nil
}

// startJumping makes the table that jump point search needs, and keeps it for
// later calls if it holds for them.
func (s *Session) startJumping() (router, error) {
	table := s.jumps.Load()
	if table == nil || s.blocked() {
		var err error
		if table, err = jump.NewTable(s.meter, s.world); err != nil {
			return nil, err
		}
		if !s.blocked() {
			s.jumps.Store(table)
		}
	}
	return table.NewSearcher(s.meter), nil
}

// solveCold answers a query without an index.
func (s *Session) solveCold(q *search.Query) (search.Result, error) {
	var result search.Result
	err := s.lookout.begin(q)
	if err == nil {
		result, err = s.search(q)
	}
	cutOff := s.lookout.end(result)
	if !errors.Is(err, errCutOff) {
		return result, err
	}
	if !q.Closest {
		result = q.Missed(s.world)
		result.Engine = reachEngine
		return result, nil
	}
	return s.searcher(false).SolveWithout(*q, cutOff)
}

func (s *Session) search(q *search.Query) (search.Result, error) {
	if !s.suitsSpecialist(q) {
		return s.searcher(false).Solve(*q, search.AStar)
	}
	if s.router == nil {
		started, err := s.specialist.start(s)
		if err != nil {
			return search.Result{}, err
		}
		s.router = started
	}
	// Routers only prune by the limit, and Reached applies it exactly.
	route, err := s.router.Route(q.Start, q.Goals[0], q.Limit(s.world)*(1+1e-9))
	if err != nil {
		return search.Result{}, err
	}
	result := q.Missed(s.world)
	if route.Found {
		result = q.Reached(s.world, route.Legs)
	}
	if q.Closest && !result.HasPath {
		return s.searcher(false).Solve(*q, search.AStar)
	}
	result.Expanded, result.Engine = route.Expanded, s.specialist.name
	return result, nil
}

// suitsSpecialist reports whether the world's specialist can answer a query, and
// would repay the pass over the grid that it starts with.
func (s *Session) suitsSpecialist(q *search.Query) bool {
	w := s.world
	if s.specialist == nil || len(q.Goals) != 1 || w.Turns.Matter() && (q.StartHeading != grid.Offset{} || q.GoalHeading != grid.Offset{}) {
		return false
	}
	toGoal := q.Start.To(q.Goals[0])
	if toGoal == (grid.Offset{}) || !w.Open(q.Start) || !w.Open(q.Goals[0]) || !w.Spans(toGoal) {
		return false
	}
	if s.router != nil {
		return true
	}
	spent := s.expanded
	if s.specialist.name == jump.Name && !s.blocked() { // one table serves every call
		if s.jumps.Load() != nil {
			return true
		}
		spent = s.expansions.Load()
	}
	// Among walls, A* covers about half the square of the distance.
	steps := float64(toGoal.Reach())
	if price := w.StepCost * w.Lightest; price > 0 {
		steps = math.Min(steps, q.MaxCost/price)
	}
	return spent+int64(steps*steps/2) >= int64(w.Width*w.Height/s.specialist.cellsPerExpansion)
}
