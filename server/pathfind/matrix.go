package pathfind

import (
	"cmp"
	"context"
)

// A MatrixQuery asks for the cost from every source to every target.
type MatrixQuery struct {
	Sources, Targets []Cell
	// MaxCost is as in Query.
	MaxCost *float64
}

// Validate returns the query's first fault on a grid, if it has one.
func (q MatrixQuery) Validate(g Outline) error {
	return cmp.Or(g.requireCells("sources", q.Sources), g.requireCells("targets", q.Targets), checkMaxCost(q.MaxCost))
}

// A Matrix is a table of costs, with +Inf where no path counts or either end is a wall.
type Matrix struct {
	// Costs runs source by source, with Targets entries for each.
	Costs   []float64
	Targets int
	// Expanded counts the states of all its searches.
	Expanded int
}

// At returns the cost between a source and a target, by their places in the query.
func (m Matrix) At(source, target int) float64 { return m.Costs[source*m.Targets:][:m.Targets][target] }

// Matrix gives the costs that Solve would, with far less work than one query for each.
func (m *Map) Matrix(ctx context.Context, q MatrixQuery) (Matrix, error) {
	if err := cmp.Or(q.Validate(m.outline), ctx.Err()); err != nil {
		return Matrix{}, err
	}
	s := m.openSession(ctx)
	costs, expanded, err := s.Matrix(q.Sources, q.Targets, limitOf(q.MaxCost))
	m.closeSession(s, err)
	if err != nil {
		return Matrix{Expanded: expanded}, err
	}
	return Matrix{costs, len(q.Targets), expanded}, nil
}
