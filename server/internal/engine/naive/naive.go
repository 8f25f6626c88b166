// Package naive is the tests' oracle: the contract read as plainly as possible,
// with no thought for speed. It borrows the engines' data types and none of their
// code.
package naive

import (
	"container/heap"
	"maps"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// Open reports whether a cell is in the grid and no wall.
func (w *World) Open(c grid.Cell) bool {
	_, ok := w.Weights[c]
	return ok
}

type visit struct {
	State
	spent
}

// spent is a path's cost, and its length as the crow flies.
type spent struct{ cost, length float64 }

func (a spent) less(b spent) bool { return a.cost < b.cost || a.cost == b.cost && a.length < b.length }

type visits []visit

func (v visits) Len() int           { return len(v) }
func (v visits) Less(i, j int) bool { return v[i].less(v[j].spent) }
func (v visits) Swap(i, j int)      { v[i], v[j] = v[j], v[i] }
func (v *visits) Push(x any)        { *v = append(*v, x.(visit)) }
func (v *visits) Pop() any {
	last := (*v)[len(*v)-1]
	*v = (*v)[:len(*v)-1]
	return last
}

// settle is Dijkstra's algorithm, run until nothing is left within maxCost. It returns the
// states where a path may end.
func (w *World) settle(start State, maxCost float64) map[State]spent {
	costs, offered := map[State]spent{}, map[State]spent{}
	for queue := (&visits{{State: start}}); queue.Len() > 0 && w.Open(start.At); {
		v := heap.Pop(queue).(visit)
		if _, done := costs[v.State]; done || !within(v.cost, maxCost) {
			continue
		}
		costs[v.State] = v.spent
		offer := func(next State, price, length float64) {
			if !w.turnsMatter() {
				next.Heading = grid.Offset{}
			}
			way := spent{v.cost + price, v.length + length}
			if best, seen := offered[next]; !math.IsInf(price, 1) && (!seen || way.less(best)) {
				offered[next] = way
				heap.Push(queue, visit{next, way})
			}
		}
		for _, m := range w.rules.Moves {
			next, price := w.Move(v.State, m.Offset)
			offer(next, price, w.Length(m.Offset))
		}
		for link := range w.grid.Links {
			next, price := w.Link(v.State, link)
			offer(next, price, 0)
		}
	}
	maps.DeleteFunc(costs, func(s State, _ spent) bool { return !w.MayEnd(s) })
	return costs
}

func within(cost, maxCost float64) bool {
	return !math.IsInf(cost, 1) && (cost <= maxCost || cost != math.Trunc(cost) && cost <= maxCost*(1+1e-9))
}

// Costs returns the cost of every cell that start reaches within maxCost.
func (w *World) Costs(start grid.Cell, maxCost float64) map[grid.Cell]float64 {
	costs := map[grid.Cell]float64{}
	for s, way := range w.settle(State{At: start}, maxCost) {
		if known, ok := costs[s.At]; !ok || way.cost < known {
			costs[s.At] = way.cost
		}
	}
	return costs
}

// An Answer is what every right result has in common.
type Answer struct {
	Outcome route.Outcome
	HasPath bool
	Cost    float64
	// Length is that of the shortest of the cheapest paths.
	Length float64
	// Gap is the squared distance from the path's end to the nearest goal.
	Gap int
}

// Solve answers a query.
func (w *World) Solve(q route.Query) Answer {
	if !w.Open(q.Start) {
		return Answer{Outcome: route.StartBlocked}
	}
	best, nearest := spent{cost: math.Inf(1)}, Answer{HasPath: true, Gap: math.MaxInt}
	for s, way := range w.settle(State{At: q.Start, Heading: q.StartHeading}, q.MaxCost) {
		gap := w.Gap(s.At, q.Goals)
		if whole := (spent{way.cost + w.TurnPrice(s.Heading, q.GoalHeading), way.length}); gap == 0 && whole.less(best) {
			best = whole
		}
		if gap < nearest.Gap || gap == nearest.Gap && way.less(spent{nearest.Cost, nearest.Length}) {
			nearest.Gap, nearest.Cost, nearest.Length = gap, way.cost, way.length
		}
	}
	if within(best.cost, q.MaxCost) {
		return Answer{Outcome: route.Found, HasPath: true, Cost: best.cost, Length: best.length}
	}
	if !q.Closest {
		nearest = Answer{}
	}
	switch {
	case !slices.ContainsFunc(q.Goals, w.Open):
		nearest.Outcome = route.GoalBlocked
	case !math.IsInf(q.MaxCost, 1):
		nearest.Outcome = route.NoneWithinMaxCost
	default:
		nearest.Outcome = route.Unreachable
	}
	return nearest
}
