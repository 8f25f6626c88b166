package route

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// AppendPoint adds a point to a line, in place of the last if that would be no bend. It is exact
// for centres and corners.
func AppendPoint(line []Point, p Point) []Point {
	if n := len(line); n > 1 {
		a, b := line[n-2], line[n-1]
		if (b.Row-a.Row)*(p.Col-b.Col) == (b.Col-a.Col)*(p.Row-b.Row) {
			line = line[:n-1]
		}
	}
	return append(line, p)
}

// LongestLine returns the greatest length that a bound on the cost allows, at a price for each
// unit of it.
func LongestLine(w *grid.World, maxCost, price float64) float64 {
	if price == 0 {
		return math.Inf(1)
	}
	return (&Query{MaxCost: maxCost}).Limit(w) / price
}

// LineResult is Result for a route of Points, at a price for each unit of its length.
func (q *Query) LineResult(w *grid.World, price float64, r Route) Result {
	result := Result{Outcome: Found, Partial: r.Partial, HasPath: r.Found || r.Partial, Expanded: r.Expanded}
	if !r.Found {
		result.Outcome, result.NoRoom = q.miss(w)
	}
	if !result.HasPath {
		return result
	}
	var length sum
	for i, to := range r.Points[1:] {
		dRow, dCol := to.Row-r.Points[i].Row, to.Col-r.Points[i].Col
		length.add(math.Sqrt(dRow*dRow + dCol*dCol))
	}
	result.Cost, result.Steps, result.Path.Start, result.Points = price*length.total, len(r.Points)-1, q.Start, r.Points
	heading := q.StartHeading
	if last := result.Steps; last > 0 {
		if result.Turns = last - 1; grid.IsTurn(heading, headingOf(r.Points[0], r.Points[1])) {
			result.Turns++
		}
		heading = headingOf(r.Points[last-1], r.Points[last])
	}
	if r.Found && grid.IsTurn(heading, q.GoalHeading) {
		result.Turns++
	}
	return result
}

func headingOf(from, to Point) grid.Offset {
	return grid.Offset{DRow: int(2 * (to.Row - from.Row)), DCol: int(2 * (to.Col - from.Col))}
}
