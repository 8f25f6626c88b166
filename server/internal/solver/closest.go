package solver

import (
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// solveClosest finds the partial path of a query that has missed. Any engine can find that to the
// nearest cells which are not known to be cut off. Only if there is none must a search try all that
// it can reach.
func (s *Session) solveClosest(q *route.Query) (route.Result, error) {
	s.cutOff.provesHopeless(0)
	known := s.cutOff
	nearest, err := s.world.NearestAccepted(s.meter, q.Goals, func(c grid.Cell) bool { return !known.has(c) })
	if err != nil {
		return route.Result{}, err
	}
	if len(nearest) > 0 && !slices.Contains(q.Goals, nearest[0]) {
		result, _, err := s.solveWhole(&route.Query{Start: q.Start, Goals: nearest, StartHeading: q.StartHeading, MaxCost: q.MaxCost})
		if err != nil || result.HasPath {
			return q.StoppedShort(s.exact.World, result), err
		}
	}
	s.query, s.cutOff = q.In(s.world.World, s.exact.World), known
	facts := s.gatherFacts()
	facts.Declined, s.cutOff.settled = planner.Specialised, true
	result, _, err := s.solveBy(q, facts)
	return result, err
}
