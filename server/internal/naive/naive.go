// Package naive is the tests' oracle: the contract read as plainly as possible,
// with no thought for speed. It borrows the engines' data types and none of their
// code.
package naive

import (
	"container/heap"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
)

// A World is a grid under rules.
type World struct {
	rules grid.Rules
	// Weights holds the open cells.
	Weights map[grid.Cell]float64
}

// New applies rules and blocked cells to a grid.
func New(g *grid.Grid, rules grid.Rules, blocked []grid.Cell) *World {
	w := &World{rules: rules, Weights: map[grid.Cell]float64{}}
	walls := slices.Clone(blocked)
	for row := range g.Height {
		for col := range g.Width {
			at, weight := grid.Cell{Row: row, Col: col}, rules.Weights[1]
			if g.Values != nil {
				weight = rules.Weights[g.Values[row*g.Width+col]]
			}
			if w.Weights[at] = weight; math.IsInf(weight, 1) {
				walls = append(walls, at)
			}
		}
	}
	reach := int(rules.AgentRadius)
	for _, wall := range walls {
		for dRow := -reach; dRow <= reach; dRow++ {
			for dCol := -reach; dCol <= reach; dCol++ {
				if math.Sqrt(float64(dRow*dRow+dCol*dCol)) <= rules.AgentRadius {
					delete(w.Weights, shift(wall, grid.Offset{DRow: dRow, DCol: dCol}))
				}
			}
		}
	}
	return w
}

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
	if i < 0 || !open {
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
	cost float64
}

type visits []visit

func (v visits) Len() int           { return len(v) }
func (v visits) Less(i, j int) bool { return v[i].cost < v[j].cost }
func (v visits) Swap(i, j int)      { v[i], v[j] = v[j], v[i] }
func (v *visits) Push(x any)        { *v = append(*v, x.(visit)) }
func (v *visits) Pop() any {
	last := (*v)[len(*v)-1]
	*v = (*v)[:len(*v)-1]
	return last
}

// settle is Dijkstra's algorithm, run until nothing is left within maxCost.
func (w *World) settle(start state, maxCost float64) map[state]float64 {
	costs, turns := map[state]float64{}, w.rules.Turns
	for queue := (&visits{{start, 0}}); queue.Len() > 0 && w.Open(start.at); {
		v := heap.Pop(queue).(visit)
		if _, done := costs[v.state]; done || !within(v.cost, maxCost) {
			continue
		}
		costs[v.state] = v.cost
		for _, m := range w.rules.Moves {
			next := state{at: shift(v.at, m.Offset)}
			if turns.Cost > 0 || turns.CostPer90 > 0 || turns.MaxAngle < 180 {
				next.heading = m.Offset
			}
			if _, done := costs[next]; done {
				continue
			}
			if price := w.MovePrice(v.at, v.heading, m.Offset); !math.IsInf(price, 1) {
				heap.Push(queue, visit{next, v.cost + price})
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
	for s, cost := range w.settle(state{at: start}, maxCost) {
		if known, ok := costs[s.at]; !ok || cost < known {
			costs[s.at] = cost
		}
	}
	return costs
}

// An Answer is what every right result has in common.
type Answer struct {
	Outcome search.Outcome
	HasPath bool
	Cost    float64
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
func (w *World) Solve(q search.Query) Answer {
	if !w.Open(q.Start) {
		return Answer{Outcome: search.StartBlocked}
	}
	best, nearest := math.Inf(1), Answer{HasPath: true, Gap: math.MaxInt}
	for s, cost := range w.settle(state{q.Start, q.StartHeading}, q.MaxCost) {
		gap := Gap(s.at, q.Goals)
		if gap == 0 {
			best = min(best, cost+w.TurnPrice(s.heading, q.GoalHeading))
		}
		if gap < nearest.Gap || gap == nearest.Gap && cost < nearest.Cost {
			nearest.Gap, nearest.Cost = gap, cost
		}
	}
	if within(best, q.MaxCost) {
		return Answer{Outcome: search.Found, HasPath: true, Cost: best}
	}
	if !q.Closest {
		nearest = Answer{}
	}
	switch {
	case !slices.ContainsFunc(q.Goals, w.Open):
		nearest.Outcome = search.GoalBlocked
	case !math.IsInf(q.MaxCost, 1):
		nearest.Outcome = search.NoneWithinMaxCost
	default:
		nearest.Outcome = search.Unreachable
	}
	return nearest
}
