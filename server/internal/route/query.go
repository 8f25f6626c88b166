// Package route holds what every engine shares: queries, the routes that engines
// find for them, and the one place where a route is priced.
package route

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// An Algorithm is an order in which to expand states.
type Algorithm int

// The algorithms.
const (
	Fastest Algorithm = iota
	AStar
	Dijkstra
	BFS
)

// String returns the engine name that results carry.
func (a Algorithm) String() string { return [...]string{"a-star", "a-star", "dijkstra", "bfs"}[a] }

// A Query asks for the cheapest path from Start to any of Goals.
type Query struct {
	Start grid.Cell
	Goals []grid.Cell
	// A zero heading leaves that end free.
	StartHeading, GoalHeading grid.Offset
	// MaxCost is +Inf for no bound.
	MaxCost float64
	// Closest asks for a partial path when no goal can be reached. Only the general
	// search finds one; other engines report a miss.
	Closest bool
}

// Traits returns what an engine must support to answer the query in a world.
func (q *Query) Traits(w *grid.World) grid.Traits {
	return w.Traits() | grid.ManyGoals.If(len(q.Goals) > 1) | grid.Headings.If(q.headingsMatter(w))
}

func (q *Query) headingsMatter(w *grid.World) bool {
	return w.Turns.Matter() && (q.StartHeading != grid.Offset{} || q.GoalHeading != grid.Offset{})
}

// MayReach reports false if a glance shows that no path leads from the start to a cell.
func (q *Query) MayReach(w *grid.World, c grid.Cell) bool {
	return w.Open(q.Start) && (c == q.Start || w.Enterable(c) && w.Spans(q.Start, c))
}

// Limit returns the highest cost that counts: MaxCost, with slack for rounding
// unless all prices are whole.
func (q *Query) Limit(w *grid.World) float64 {
	if q.Whole(w) {
		return q.MaxCost
	}
	return q.MaxCost * (1 + 1e-9)
}

// In returns the same question for the world that breaks an exact one's ties.
func (q *Query) In(searched, exact *grid.World) Query {
	posed := *q
	if searched != exact {
		posed.MaxCost = searched.FromTrueLimit(q.Limit(exact))
	}
	return posed
}

// Whole reports whether every price that the query can meet is a whole number.
func (q *Query) Whole(w *grid.World) bool {
	if !w.Whole || !q.headingsMatter(w) {
		return w.Whole
	}
	for _, m := range w.Moves {
		if !grid.IsWhole(w.TurnPrice(q.StartHeading, m.Offset)) || !grid.IsWhole(w.TurnPrice(m.Offset, q.GoalHeading)) {
			return false
		}
	}
	return grid.IsWhole(w.TurnPrice(q.StartHeading, q.GoalHeading))
}

// An Outcome says how a search ended.
type Outcome int

// The outcomes, in the order that they apply.
const (
	StartBlocked Outcome = iota + 1
	Found
	GoalBlocked
	NoneWithinMaxCost
	Unreachable
)

// A Route is what an engine finds.
type Route struct {
	// Legs lead to a goal if Found, and to the nearest cell to one if Partial.
	Found, Partial bool
	Legs           []Leg
	// Points take their place under any-angle rules.
	Points   []Point
	Expanded int
}

// A Result answers a Query.
type Result struct {
	Outcome Outcome
	// NoRoom says that the blocked start, or a blocked goal, is no wall itself.
	NoRoom bool
	// Cost, Steps, Turns and Path mean something only if HasPath.
	Partial, HasPath bool
	Cost             float64
	Steps, Turns     int
	Path             Path
	// Points are the ends and bends of a line that keeps to no moves.
	Points   []Point
	Expanded int
	Engine   string
}

// Result prices a route, which is a miss if that shows it to be over the limit.
// Every engine's routes are priced here, so that they all round alike.
func (q *Query) Result(w *grid.World, r Route) (result Result) {
	switch {
	case r.Found:
		result = Path{q.Start, r.Legs}.measure(w, q.StartHeading, q.GoalHeading)
		result.Outcome = Found
		if result.Cost > q.Limit(w) {
			result = Result{}
		}
	case r.Partial:
		result = Path{q.Start, r.Legs}.measure(w, q.StartHeading, grid.Offset{})
		result.Partial = true
	}
	if result.Outcome != Found {
		result.Outcome, result.NoRoom = q.miss(w)
	}
	result.Expanded = r.Expanded
	return result
}

// StoppedShort turns the result of a query for other goals into a partial one of this.
func (q *Query) StoppedShort(w *grid.World, r Result) Result {
	r.Partial = r.HasPath
	r.Outcome, r.NoRoom = q.miss(w)
	return r
}

// miss says why no path counts.
func (q *Query) miss(w *grid.World) (outcome Outcome, noRoom bool) {
	switch {
	case !w.Open(q.Start):
		return StartBlocked, !w.IsWall(q.Start)
	case !slices.ContainsFunc(q.Goals, w.Open):
		return GoalBlocked, slices.ContainsFunc(q.Goals, func(goal grid.Cell) bool { return !w.IsWall(goal) })
	case math.IsInf(q.MaxCost, 1):
		return Unreachable, false
	}
	return NoneWithinMaxCost, false
}
