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
	nearest, err := s.standIns(q.Goals)
	if err != nil {
		return route.Result{}, err
	}
	if len(nearest) > 0 {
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

// standIns returns the cells nearest to some goals that are not known to be cut off, or none if
// those are the goals themselves.
func (s *Session) standIns(goals []grid.Cell) ([]grid.Cell, error) {
	nearest, err := s.world.NearestAccepted(s.meter, goals, func(c grid.Cell) bool { return !s.cutOff.has(c) })
	if err != nil || len(nearest) == 0 || slices.Contains(goals, nearest[0]) {
		return nil, err
	}
	return nearest, nil
}
