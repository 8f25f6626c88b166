package search

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// An Algorithm is an order in which to expand states.
type Algorithm int

// The algorithms. This package runs Fastest as AStar.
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
	// Closest asks for a partial path when no goal can be reached.
	Closest bool
}

// HeadingsMatter reports whether the query has a heading that could change its cost.
func (q *Query) HeadingsMatter(w *grid.World) bool {
	return w.Turns.Matter() && (q.StartHeading != grid.Offset{} || q.GoalHeading != grid.Offset{})
}

// Limit returns the highest cost that counts: MaxCost, with slack for rounding
// unless all prices are whole.
func (q *Query) Limit(w *grid.World) float64 {
	if q.whole(w) {
		return q.MaxCost
	}
	return q.MaxCost * (1 + 1e-9)
}

func (q *Query) whole(w *grid.World) bool {
	if !w.Whole || !q.HeadingsMatter(w) {
		return w.Whole
	}
	for _, m := range w.Moves {
		if !grid.IsWhole(w.Turns.Price(q.StartHeading, m.Offset)) || !grid.IsWhole(w.Turns.Price(m.Offset, q.GoalHeading)) {
			return false
		}
	}
	return grid.IsWhole(w.Turns.Price(q.StartHeading, q.GoalHeading))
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

// A Result answers a Query.
type Result struct {
	Outcome Outcome
	// Cost, Steps, Turns and Path mean something only if HasPath.
	Partial, HasPath bool
	Cost             float64
	Steps, Turns     int
	Path             Path
	Expanded         int
	Engine           string
}

// Missed returns the result of a query for which no path counts.
func (q *Query) Missed(w *grid.World) Result {
	if !w.Open(q.Start) {
		return Result{Outcome: StartBlocked}
	}
	for _, goal := range q.Goals {
		if !w.Open(goal) {
			continue
		}
		if math.IsInf(q.MaxCost, 1) {
			return Result{Outcome: Unreachable}
		}
		return Result{Outcome: NoneWithinMaxCost}
	}
	return Result{Outcome: GoalBlocked}
}

// Reached returns the result of a query whose cheapest path is known, which is a
// miss if the path is over the limit. Every engine's paths are priced here, so
// that they all round alike.
func (q *Query) Reached(w *grid.World, legs []Leg) Result {
	result := Path{q.Start, legs}.measure(w, q.StartHeading, q.GoalHeading)
	if result.Cost > q.Limit(w) {
		return q.Missed(w)
	}
	result.Outcome = Found
	return result
}

// An Expansion is one state leaving the frontier.
type Expansion struct {
	Step, ParentStep, FrontierSize int
	grid.Cell
	// Move is the index of the move that arrived, or -1 for the start.
	Move           int
	Cost, Estimate float64
	Discovered     []Discovery
}

// A Discovery is a state that joined the frontier or got cheaper.
type Discovery struct {
	grid.Cell
	Move int
	Cost float64
}
