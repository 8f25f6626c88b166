package pathfind

import (
	"cmp"
	"context"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

// A FieldQuery asks for the cost between every cell and the cheapest origin.
type FieldQuery struct {
	// Origins needs at least one cell. Those on walls are passed over.
	Origins []Cell
	// ToOrigins makes the paths lead to the origins, as in a flow field. Otherwise they
	// lead from them, as in a movement range.
	ToOrigins bool
	// MaxCost is as in Query.
	MaxCost *float64
	// IncludeMoves asks for each cell's move too. It is an error when turns matter, because
	// the best move then depends on the heading.
	IncludeMoves bool
}

// Validate returns the query's first fault on a grid under some rules, if it has one.
func (q FieldQuery) Validate(g Outline, rules Rules) error {
	return q.check(g, rules.Turns.Matter(), rules.MoveSet == AnyAngle)
}

func (q FieldQuery) check(g Outline, turnsMatter, anyAngle bool) error {
	if anyAngle {
		return notWithAnyAngle("a field")
	}
	if q.IncludeMoves && turnsMatter {
		return fault.Invalid("include_moves", "cannot be used when turns matter, because the best move then depends "+
			"on the heading; leave out this or rules.turns")
	}
	return cmp.Or(g.requireCells("origins", q.Origins), checkMaxCost(q.MaxCost))
}

// A Field has a cost for each cell. Its memory follows the cells that paths reach, and
// not the size of the grid. It is safe for concurrent use.
type Field struct {
	session *solver.Session
	found   solver.Field
	width   int
	moves   bool
}

// Field finds the cost between every cell and the cheapest origin.
func (m *Map) Field(ctx context.Context, q FieldQuery) (*Field, error) {
	if err := cmp.Or(q.check(m.outline, m.solver.World().Turns.Matter(), m.solver.World().AnyAngle), ctx.Err()); err != nil {
		return nil, err
	}
	session := m.solver.NewSession(work.HostOf(ctx))
	found, err := session.Field(q.Origins, q.ToOrigins, q.IncludeMoves, limitOf(q.MaxCost))
	if err != nil {
		session.Close()
		return nil, err
	}
	return &Field{session, found, m.Width(), q.IncludeMoves}, nil
}

// Cost returns a cell's cost, which is +Inf at walls and where no path counts.
func (f *Field) Cost(c Cell) float64 {
	cost, _ := f.found.At(c)
	return cost
}

// An Arrow is a move by its Offset or, if Link is not 0, that link of the grid, counting from 1.
type Arrow = route.Arrow

// Arrow returns the last step of a cell's path from the origins, or the first of its path
// to them. There is none at an origin, where the cost is +Inf, or without IncludeMoves.
// Following the arrows always ends at an origin.
func (f *Field) Arrow(c Cell) (arrow Arrow, ok bool) {
	if f.moves {
		_, arrow = f.found.At(c)
	}
	return arrow, arrow != Arrow{}
}

// AppendRow appends the costs of a whole row, faster than Cost would give them.
func (f *Field) AppendRow(costs []float64, row int) []float64 {
	costs = append(costs, make([]float64, f.width)...)
	f.found.Row(row, costs[len(costs)-f.width:], nil)
	return costs
}

// AppendRowArrows appends the arrows of a whole row, with the zero Arrow for none.
func (f *Field) AppendRowArrows(arrows []Arrow, row int) []Arrow {
	arrows = append(arrows, make([]Arrow, f.width)...)
	if f.moves {
		f.found.Row(row, nil, arrows[len(arrows)-f.width:])
	}
	return arrows
}

// Expanded returns how many states the search expanded.
func (f *Field) Expanded() int { return f.found.Expanded }

// Release lets later searches reuse the field's memory, and ends its use. Without it,
// the garbage collector takes the memory.
func (f *Field) Release() {
	if f.session != nil {
		f.session.Close()
		*f = Field{}
	}
}
