package cornermarks

import "example.com/gridpath/server/internal/grid"

// A Guide is a jps.Guide for one query at a time. It serves the world that its marks were
// built or edited for, with any obstacles.
type Guide struct {
	marks       *Marks
	goal, other costs
}

// NewGuide returns a guide for one goroutine.
func (m *Marks) NewGuide() *Guide { return &Guide{marks: m} }

// Aim implements jps.Guide.
func (g *Guide) Aim(goal grid.Cell) { g.goal = *g.costsAt(goal) }

// Estimate implements jps.Guide. Two cells are at least as far apart as their costs from
// any landmark.
func (g *Guide) Estimate(from grid.Cell) int64 {
	over, under := gaps(g.costsAt(from), &g.goal)
	return int64(max(over, under)) * tick
}

// costsAt returns an open cell's costs, which are valid until the next call.
func (g *Guide) costsAt(c grid.Cell) *costs {
	m := g.marks
	t := m.tileAt(c)
	if i, isNode := t.find(c); isNode {
		return &t.costs[i]
	}
	g.other = unreached
	m.sight.From(c, func(node grid.Cell) {
		t, i := m.node(node)
		g.other.lower(&t.costs[i], m.ticksBetween(c, node))
	})
	return &g.other
}
