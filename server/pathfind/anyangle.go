package pathfind

import (
	"context"
	"slices"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/route"
)

// checkAnyAngle refuses what a straight line cannot honour.
func (r Rules) checkAnyAngle(g Outline) error {
	switch {
	case r.MoveSet != AnyAngle:
		return nil
	case g.Layout != Square:
		return notWithAnyAngle("a hex layout")
	case g.WrapRows || g.WrapCols:
		return notWithAnyAngle("wrap_rows or wrap_cols")
	case slices.ContainsFunc(r.Terrain, func(t Terrain) bool { return len(t.Exits) > 0 }):
		return notWithAnyAngle("exits")
	case r.Climb != nil:
		return notWithAnyAngle("climb")
	case r.Turns.Matter():
		return notWithAnyAngle("turns")
	case r.Margin.Distance > 0 && r.Margin.Weight > 0:
		return notWithAnyAngle("margin, which makes weights unequal")
	}
	return nil
}

func notWithAnyAngle(what string) error {
	return fault.Invalid("rules.move_set", "is any-angle, which cannot be combined with %s; leave out one or the other", what)
}

// anticipate lets an any-angle map get ready for a batch of valid queries.
func (m *Map) anticipate(ctx context.Context, queries []Query) error {
	if !m.solver.World().AnyAngle || slices.ContainsFunc(queries, func(q Query) bool { return q.Algorithm != Fastest }) {
		return nil
	}
	s := m.openSession(ctx)
	err := s.Anticipate(len(queries), func(i int) route.Query {
		return route.Query{Start: queries[i].Start, Goals: queries[i].Goals, MaxCost: limitOf(queries[i].MaxCost)}
	})
	m.closeSession(s, err)
	return err
}
