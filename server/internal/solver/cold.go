package solver

import (
	"errors"

	"example.com/gridpath/server/internal/corner"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/jump"
	"example.com/gridpath/server/internal/leap"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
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
	start             func(*Session, work.Meter) (router, error)
}

// specialists is in order of preference.
var specialists = []specialist{
	{jump.Name, jump.Accepts, 8, (*Session).startJumping},
	{corner.Name, corner.Accepts, 128, func(s *Session, m work.Meter) (router, error) { return corner.NewSearcher(m, s.world) }},
	{leap.Name, leap.Accepts, 512, func(s *Session, m work.Meter) (router, error) { return leap.NewSearcher(m, s.world) }},
}

func specialistFor(w *grid.World) *specialist {
	if w.Values == nil || w.MovePrice(0)*w.Lightest == 0 && !w.Turns.Matter() {
		return nil // A* walks straight over an open board, and free moves need no order
	}
	if jump.Scattered(w) {
		return nil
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
func (s *Session) startJumping(meter work.Meter) (router, error) {
	table := s.jumps.Load()
	if table == nil || s.blocked() {
		var err error
		if table, err = jump.NewTable(meter, s.world); err != nil {
			return nil, err
		}
		if !s.blocked() {
			s.jumps.Store(table)
		}
	}
	return table.NewSearcher(meter), nil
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
	if !s.suitsSpecialist(q) || !s.startRouter() {
		return s.solveGeneral(q)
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

// startRouter reports whether the session has a router. If there is no memory for
// one, the general engine may still fit; any other failure will stop that too.
func (s *Session) startRouter() bool {
	if s.router == nil && !s.routerFailed {
		account := &work.Account{Meter: s.lookout.Meter}
		started, err := s.specialist.start(s, account)
		if s.routerFailed = err != nil; s.routerFailed {
			account.Close()
			s.startFailures.Add(1)
			return false
		}
		account.Meter, s.router = s.meter, started
	}
	return s.router != nil
}

// suitsSpecialist reports whether the world's specialist can answer a query, and
// would repay the pass over the grid that it starts with.
func (s *Session) suitsSpecialist(q *search.Query) bool {
	w := s.world
	if s.specialist == nil || len(q.Goals) != 1 || q.HeadingsMatter(w) {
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
	if price := w.MovePrice(0) * w.Lightest; price > 0 {
		steps = min(steps, q.MaxCost/price)
	}
	const leastStart = 512
	expected, start := int64(steps*steps/2), int64(leastStart+w.Width*w.Height/s.specialist.cellsPerExpansion)
	// However much has been spent, a short query should not be the one to pay.
	return expected >= start/64 && spent+expected >= s.startFailures.backOff(start)
}
