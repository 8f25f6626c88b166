package pathfind

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/fault"
)

// A Query asks for the cheapest path from Start to any of Goals.
type Query struct {
	Start Cell
	// Goals needs at least one cell. Those on walls are passed over.
	Goals []Cell
	// StartHeading is the direction faced at the start. If it is zero, the first move is
	// no turn. GoalHeading, unless it is zero, calls for a last turn to face it.
	StartHeading, GoalHeading Offset
	// MaxCost, if set, is the most that a path may cost: exactly with whole-number prices,
	// and otherwise with a relative slack of 1e-9.
	MaxCost *float64
	// Closest asks, if no path counts, for one to the cell within MaxCost that is nearest
	// in a straight line to any goal. The cheaper cell wins a tie.
	Closest bool
	// OmitPath leaves the result's path without its legs and points, when the cost and counts will do.
	OmitPath bool
	// Smooth also fills [Result.Points], with those of the path's cells that a straighter line
	// joins. That line crosses no occupied cell, keeps a disc off walls, and is no dearer than the
	// path if both are priced by length times the weight of each cell crossed. See [Map.CanSmooth].
	Smooth bool
	// Snap moves a start where the agent does not fit to the nearest cell where it does, if
	// there is one within this distance. A tie goes to the lowest row, and then column.
	Snap      float64
	Algorithm Algorithm
}

// Between returns the query for a path from one cell to another.
func Between(start, goal Cell) Query { return Query{Start: start, Goals: []Cell{goal}} }

// An Algorithm is a way to search. All find the same cost. A named one always gives a
// query the same path, within one release.
type Algorithm int

// The algorithms.
const (
	// Fastest is whichever exact engine suits the query, and AStar in a trace.
	Fastest Algorithm = iota
	// AStar takes the lowest cost plus estimate first.
	AStar
	// Dijkstra takes the lowest cost first.
	Dijkstra
	// BFS is first in, first out. Where costs differ, a state that gets cheaper joins the
	// back of the queue again, and the search goes on after it first reaches a goal.
	BFS
)

// Validate returns the query's first fault on a grid, if it has one.
func (q Query) Validate(g Outline) error { return fault.Within("query", q.check(g)) }

// ValidateBatch returns the first fault in any of the queries.
func ValidateBatch(g Outline, queries []Query) error {
	for i := range queries {
		if err := queries[i].check(g); err != nil {
			return fault.Within(fault.Element("queries", i), err)
		}
	}
	return nil
}

func (q *Query) check(g Outline) error {
	if q.Algorithm < Fastest || q.Algorithm > BFS {
		return fault.UnknownEnum("algorithm", q.Algorithm)
	}
	return cmp.Or(
		g.checkCell("start", q.Start),
		g.requireCells("goals", q.Goals),
		checkHeading("start_heading", q.StartHeading),
		checkHeading("goal_heading", q.GoalHeading),
		checkMaxCost(q.MaxCost),
		fault.Range("snap", q.Snap, MaxPrice),
	)
}

// checkHeading keeps the products of two headings from overflowing.
func checkHeading(field string, heading Offset) error {
	if err := checkReach(heading, math.MaxInt32); err != nil {
		return fault.Within(field, err)
	}
	return nil
}

func checkMaxCost(maxCost *float64) error {
	return fault.Range("max_cost", valueOr(maxCost, 0), MaxPrice)
}

func limitOf(maxCost *float64) float64 { return valueOr(maxCost, math.Inf(1)) }
