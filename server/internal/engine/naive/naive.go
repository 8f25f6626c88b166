// Package naive is the tests' oracle: the contract read as plainly as possible,
// with no thought for speed. It borrows the engines' data types and none of their
// code.
package naive

import (
	"container/heap"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

func shift(c grid.Cell, o grid.Offset) grid.Cell {
	return grid.Cell{Row: c.Row + o.DRow, Col: c.Col + o.DCol}
}

// Open reports whether a cell is in the grid and no wall.
func (w *World) Open(c grid.Cell) bool {
	_, ok := w.Weights[c]
	return ok
}

// Degrees returns the angle between two headings, or 0 if either is zero.
func Degrees(a, b grid.Offset) float64 {
	cross, dot := a.DRow*b.DCol-a.DCol*b.DRow, a.DRow*b.DRow+a.DCol*b.DCol
	return math.Atan2(math.Abs(float64(cross)), float64(dot)) * 180 / math.Pi
}

// TurnPrice returns the cost of a turn, or +Inf if it is forbidden.
func (w *World) TurnPrice(from, to grid.Offset) float64 {
	switch degrees := Degrees(from, to); {
	case degrees == 0:
		return 0
	case degrees > w.rules.Turns.MaxAngle+1e-9:
		return math.Inf(1)
	default:
		return w.rules.Turns.Cost + w.rules.Turns.CostPer90*(degrees/90)
	}
}

// MovePrice returns the cost of a move with its turn, or +Inf if it is not allowed.
func (w *World) MovePrice(from grid.Cell, heading, move grid.Offset) float64 {
	i := slices.IndexFunc(w.rules.Moves, func(m grid.Move) bool { return m.Offset == move })
	weight, open := w.Weights[shift(from, move)]
	if i < 0 || !open || slices.Contains(w.occupied, shift(from, move)) {
		return math.Inf(1)
	}
	m, clearCells := w.rules.Moves[i], 0
	for _, o := range m.Clear {
		if w.Open(shift(from, o)) {
			clearCells++
		}
	}
	if clearCells < m.Needed {
		return math.Inf(1)
	}
	return w.rules.StepCost*m.Cost*weight + w.TurnPrice(heading, move)
}

type state struct {
	at      grid.Cell
	heading grid.Offset
}

type visit struct {
	state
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

// settle is Dijkstra's algorithm, run until nothing is left within maxCost.
func (w *World) settle(start state, maxCost float64) map[state]spent {
	costs := map[state]spent{}
	for queue := (&visits{{state: start}}); queue.Len() > 0 && w.Open(start.at); {
		v := heap.Pop(queue).(visit)
		if _, done := costs[v.state]; done || !within(v.cost, maxCost) {
			continue
		}
		costs[v.state] = v.spent
		for _, m := range w.rules.Moves {
			next := state{at: shift(v.at, m.Offset)}
			if w.turnsMatter() {
				next.heading = m.Offset
			}
			if _, done := costs[next]; done {
				continue
			}
			if price := w.MovePrice(v.at, v.heading, m.Offset); !math.IsInf(price, 1) {
				heap.Push(queue, visit{next, spent{v.cost + price, v.length + math.Hypot(float64(m.DRow), float64(m.DCol))}})
			}
		}
	}
	return costs
}

func within(cost, maxCost float64) bool {
	return !math.IsInf(cost, 1) && (cost <= maxCost || cost != math.Trunc(cost) && cost <= maxCost*(1+1e-9))
}

// Costs returns the cost of every cell that start reaches within maxCost.
func (w *World) Costs(start grid.Cell, maxCost float64) map[grid.Cell]float64 {
	costs := map[grid.Cell]float64{}
	for s, way := range w.settle(state{at: start}, maxCost) {
		if known, ok := costs[s.at]; !ok || way.cost < known {
			costs[s.at] = way.cost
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

// Gap returns the squared distance from a cell to the nearest goal.
func Gap(at grid.Cell, goals []grid.Cell) int {
	least := math.MaxInt
	for _, g := range goals {
		least = min(least, (g.Row-at.Row)*(g.Row-at.Row)+(g.Col-at.Col)*(g.Col-at.Col))
	}
	return least
}

// Solve answers a query.
func (w *World) Solve(q route.Query) Answer {
	if !w.Open(q.Start) {
		return Answer{Outcome: route.StartBlocked}
	}
	best, nearest := spent{cost: math.Inf(1)}, Answer{HasPath: true, Gap: math.MaxInt}
	for s, way := range w.settle(state{q.Start, q.StartHeading}, q.MaxCost) {
		gap := Gap(s.at, q.Goals)
		if whole := (spent{way.cost + w.TurnPrice(s.heading, q.GoalHeading), way.length}); gap == 0 && whole.less(best) {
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
