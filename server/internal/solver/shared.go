package solver

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// fieldEngine is the name in a result that was read from a field.
const fieldEngine = "shared-field"

// A sharedEnd is the start, or the goals, that a session's latest queries have had in common. Once
// those have taken as long as a field of it would, the rest are read from one.
type sharedEnd struct {
	cells []grid.Cell
	// spent is in about nanoseconds.
	spent    int64
	searcher *sweep.Searcher
	field    engine.Field
}

// follow starts again if a query has other cells at this end.
func (e *sharedEnd) follow(cells ...grid.Cell) {
	if !slices.Equal(e.cells, cells) {
		e.close()
		e.cells, e.spent = append(e.cells[:0], cells...), 0
	}
}

func (e *sharedEnd) close() {
	if e.searcher != nil {
		e.searcher.Close()
	}
	e.searcher, e.field = nil, nil
}

// sharedEnds are a session's.
type sharedEnds struct {
	start, goals sharedEnd
	legs         []route.Leg
	// foreseen is how many queries are known to have an end in common.
	foreseen int
}

// Foresee says that about so many queries to come have the same start, or the same goals. A
// sample of them then shows whether a field would repay.
func (s *Session) Foresee(queries int) { s.shared.foreseen = queries }

// charge notes the work of a query that no field answered.
func (e *sharedEnds) charge(effort int64) {
	effort = planner.EffortForeseen(effort, e.foreseen)
	e.start.spent += effort
	e.goals.spent += effort
}

// readSharedField answers the session's query, if it is worth doing so from a field.
func (s *Session) readSharedField() (found route.Route, ok bool) {
	q, shared := &s.query, &s.shared
	shared.start.follow(q.Start)
	shared.goals.follow(q.Goals...)
	switch {
	case s.hasField(&shared.goals, true):
		found.Found = s.followArrows(shared.goals.field, q.Start, true)
	case s.hasField(&shared.start, false):
		costOf := func(c grid.Cell) float64 { cost, _ := shared.start.field.At(c); return cost }
		goal := slices.MinFunc(q.Goals, func(a, b grid.Cell) int { return cmp.Compare(costOf(a), costOf(b)) })
		found.Found = s.followArrows(shared.start.field, goal, false)
		slices.Reverse(shared.legs)
	default:
		return found, false
	}
	found.Legs = shared.legs
	return found, true
}

func (s *Session) hasField(end *sharedEnd, inward bool) bool {
	if end.field != nil || !planner.WorthSharing(s.survey().Map, s.world.Traits(), end.spent) {
		return end.field != nil
	}
	e := s.generalEngine(generalKind{backward: inward})
	end.searcher = sweep.NewSearcher(s.meter, e.World(), e.Heuristic())
	field, err := end.searcher.Field(end.cells, math.Inf(1))
	if err != nil { // Do without one that does not fit. Any other failure will stop the search too.
		end.close()
		end.spent = math.MinInt64
		return false
	}
	end.field = field
	return true
}

// followArrows sets the shared legs to those between a cell and a field's origin, from that cell
// on, and reports whether there is a path.
func (s *Session) followArrows(field engine.Field, at grid.Cell, inward bool) bool {
	w, legs := s.world.World, s.shared.legs[:0]
	cost, arrow := field.At(at)
	for ; arrow != (route.Arrow{}); _, arrow = field.At(at) {
		switch {
		case arrow.Link != 0 && inward:
			legs, at = append(legs, route.LinkLeg(w, arrow.Link-1)), w.Links[arrow.Link-1].To
		case arrow.Link != 0:
			legs, at = append(legs, route.LinkLeg(w, arrow.Link-1)), w.Links[arrow.Link-1].From
		case inward:
			legs, at = route.AppendLeg(legs, arrow.Offset, 1), w.Step(at, arrow.Offset)
		default:
			legs, at = route.AppendLeg(legs, arrow.Offset, 1), w.Step(at, arrow.Times(-1))
		}
	}
	s.shared.legs = legs
	return grid.IsFinite(cost)
}
