package pathfind

import (
	"slices"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/smooth"
)

// clearSteps are the moves of which every path is a line of clear segments already.
var clearSteps = [][]grid.Move{grid.Orthogonal(), grid.Octile(grid.BothOpen), grid.King(grid.BothOpen)}

// CanSmooth returns a fault if [Query.Smooth] cannot be used on the map, which names the reason.
func (m *Map) CanSmooth() error {
	refuse := func(what string) error {
		return fault.Invalid("smooth", "cannot be combined with %s; leave out one or the other", what)
	}
	switch w := m.solver.World(); {
	case w.AnyAngle:
		return refuse("any-angle moves, whose line is straight already")
	case w.Layout != Square:
		return refuse("a hex layout")
	case w.Wraps():
		return refuse("wrap_rows or wrap_cols")
	case len(w.Links) > 0:
		return refuse("links")
	case slices.ContainsFunc(w.Terrain, func(t grid.Terrain) bool { return len(t.Exits) > 0 }):
		return refuse("exits")
	case w.Climb.Applies:
		return refuse("climb")
	case w.Turns.Matter():
		return refuse("turns")
	case !slices.ContainsFunc(clearSteps, w.MovesAre):
		return fault.Invalid("smooth", "cannot be combined with this move_set, moves or corners; "+
			"it needs orthogonal, octile or king moves, with the default corners")
	}
	return nil
}

// checkSmoothing returns the fault of the first query that asks for smoothing, if there is one.
func (m *Map) checkSmoothing(queries []Query) error {
	if i := slices.IndexFunc(queries, func(q Query) bool { return q.Smooth }); i >= 0 {
		return fault.Within(fault.Element("queries", i), m.CanSmooth())
	}
	return nil
}

// smoothed returns the points of a path's line, which are valid until the session's next.
func (s *session) smoothed(path route.Path) ([]Point, error) {
	if s.smoother == nil {
		s.smoother = smooth.New(s.meter, s.World(), s.radius)
	}
	return s.smoother.Line(path)
}
