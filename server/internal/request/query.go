package request

import (
	"cmp"
	"math"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
)

// CheckQuery checks a query against the grid that it asks about.
func CheckQuery(q *pb.Query, g *grid.Grid) error { return Within("query", checkQuery(q, g)) }

// CheckQueries checks every query of a batch.
func CheckQueries(queries []*pb.Query, g *grid.Grid) error {
	if len(queries) == 0 {
		return Invalid("queries", "needs at least one query")
	}
	for i, q := range queries {
		if err := checkQuery(q, g); err != nil {
			return Within(element("queries", i), err)
		}
	}
	return nil
}

func checkQuery(q *pb.Query, g *grid.Grid) error {
	switch {
	case q.GetStart() == nil:
		return Invalid("start", "is required")
	case q.Goal == nil && len(q.Goals) == 0:
		return Invalid("goal", "is required, unless goals is given")
	case q.Goal != nil && len(q.Goals) > 0:
		return Invalid("goals", "cannot be combined with goal; give one or the other")
	}
	return cmp.Or(
		checkCell("start", q.Start, g),
		checkCell("goal", q.Goal, g),
		checkCells("goals", q.Goals, g),
		checkHeading("start_heading", q.StartHeading),
		checkHeading("goal_heading", q.GoalHeading),
		checkRange("max_cost", q.GetMaxCost(), MaxPrice),
	)
}

// Query converts a query that has been checked. Its goals overwrite scratch, so
// a batch can pass the last query's and allocate nothing.
func Query(q *pb.Query, scratch []grid.Cell) search.Query {
	goals := appendCells(scratch[:0], q.Goals)
	if q.Goal != nil {
		goals = append(goals, cell(q.Goal))
	}
	return search.Query{
		Start:        cell(q.Start),
		Goals:        goals,
		StartHeading: offset(q.StartHeading),
		GoalHeading:  offset(q.GoalHeading),
		MaxCost:      valueOr(q.MaxCost, math.Inf(1)),
		Closest:      q.Closest,
	}
}

// Blocked reads the cells that are walls for one call.
func Blocked(r *pb.Rules, g *grid.Grid) ([]grid.Cell, error) {
	return appendCells(nil, r.GetBlocked()), checkCells("rules.blocked", r.GetBlocked(), g)
}

func requiredCells(field string, cells []*pb.Cell, g *grid.Grid) ([]grid.Cell, error) {
	if len(cells) == 0 {
		return nil, Invalid(field, "needs at least one cell")
	}
	return appendCells(nil, cells), checkCells(field, cells, g)
}

func checkCells(field string, cells []*pb.Cell, g *grid.Grid) error {
	for i, c := range cells {
		if err := checkCell("", c, g); err != nil {
			return Within(element(field, i), err)
		}
	}
	return nil
}

// checkCell lets an absent cell pass.
func checkCell(field string, c *pb.Cell, g *grid.Grid) error {
	if at := cell(c); at.Row < 0 || at.Row >= g.Height || at.Col < 0 || at.Col >= g.Width {
		return Invalid(field, "row %d, col %d is off the grid; rows run from 0 to %d, and columns from 0 to %d",
			at.Row, at.Col, g.Height-1, g.Width-1)
	}
	return nil
}

func checkHeading(field string, heading *pb.Offset) error {
	if heading != nil && offset(heading) == (grid.Offset{}) {
		return Invalid(field, "is (0,0), which points nowhere; give a direction or leave it out")
	}
	return nil
}

func appendCells(to []grid.Cell, cells []*pb.Cell) []grid.Cell {
	for _, c := range cells {
		to = append(to, cell(c))
	}
	return to
}

func cell(c *pb.Cell) grid.Cell { return grid.Cell{Row: int(c.GetRow()), Col: int(c.GetCol())} }

func offset(o *pb.Offset) grid.Offset {
	return grid.Offset{DRow: int(o.GetDRow()), DCol: int(o.GetDCol())}
}
