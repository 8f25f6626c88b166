package pathfind

import (
	"cmp"
	"context"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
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
	// OriginHeading, unless it is zero, is faced at the origins: it is the StartHeading of paths
	// from them, and the GoalHeading of paths to them.
	OriginHeading Offset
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
	return cmp.Or(g.requireCells("origins", q.Origins), checkHeading("origin_heading", q.OriginHeading), checkMaxCost(q.MaxCost))
}

// A Field has a cost for each cell. Its memory follows the cells that paths reach, and
// not the size of the grid. It is safe for concurrent use.
type Field struct {
	// session is nil in a field that Facing made.
	session *solver.Session
	found   solver.Field
	whole   Rect
	moves   bool
}

// Field finds the cost between every cell and the cheapest origin.
func (m *Map) Field(ctx context.Context, q FieldQuery) (*Field, error) {
	if err := cmp.Or(q.check(m.outline, m.solver.World().Turns.Matter(), m.solver.World().AnyAngle), ctx.Err()); err != nil {
		return nil, err
	}
	session := m.solver.NewSession(work.HostOf(ctx))
	session.Helpers = work.NewHelpers(ctx)
	defer session.Helpers.Close()
	found, err := session.Field(q.Origins, q.OriginHeading, q.ToOrigins, q.IncludeMoves, limitOf(q.MaxCost))
	if err != nil {
		session.Close()
		return nil, err
	}
	return &Field{session, found, m.solver.World().Bounds(), q.IncludeMoves}, nil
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

// Facing returns the costs for an agent that faces some way on every cell, with no more searching.
// From the origins, only the paths whose last move goes that way count: a path of no moves faces
// OriginHeading, and without that, or after a link, any way. To the origins, each path has that
// StartHeading. Where turns do not matter, a heading changes no cost.
//
// So, unless runs are limited, a cell is on a best path just if for some move its cost from the start
// and its cost to the goal add up to the least. The result has f's Bounds, and lasts until f is released.
func (f *Field) Facing(heading Offset) *Field {
	return &Field{nil, f.found.Facing(heading), f.whole, f.moves}
}

// A Rect holds the cells from Top and Left up to, but without, Bottom and Right.
type Rect = grid.Rect

// Bounds returns the smallest rectangle that holds every finite cost, or the zero Rect if there is
// none. Its time follows the cells that paths reach.
func (f *Field) Bounds() Rect { return f.found.Bounds() }

// AppendRow appends the costs of a whole row, faster than Cost would give them.
func (f *Field) AppendRow(costs []float64, row int) []float64 {
	return f.AppendRect(costs, Rect{Top: row, Bottom: row + 1, Right: f.whole.Right})
}

// AppendRect appends the costs of the grid's cells in a rectangle, row after row.
func (f *Field) AppendRect(costs []float64, r Rect) []float64 {
	return appendRows(costs, r.Within(f.whole), func(first Cell, row []float64) { f.found.Row(first, row, nil) })
}

// AppendRowArrows appends the arrows of a whole row, with the zero Arrow for none.
func (f *Field) AppendRowArrows(arrows []Arrow, row int) []Arrow {
	return f.AppendRectArrows(arrows, Rect{Top: row, Bottom: row + 1, Right: f.whole.Right})
}

// AppendRectArrows is AppendRect for arrows, with the zero Arrow for none.
func (f *Field) AppendRectArrows(arrows []Arrow, r Rect) []Arrow {
	return appendRows(arrows, r.Within(f.whole), func(first Cell, row []Arrow) {
		if f.moves {
			f.found.Row(first, nil, row)
		}
	})
}

func appendRows[T any](values []T, r Rect, fill func(first Cell, row []T)) []T {
	for row := r.Top; row < r.Bottom && r.Left < r.Right; row++ {
		values = append(values, make([]T, r.Width())...)
		fill(Cell{Row: row, Col: r.Left}, values[len(values)-r.Width():])
	}
	return values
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
