package main

import (
	"container/heap"
	"context"
	"math"

	"example.com/gridpath/server/pathfind"
)

var textbook = contender{"Textbook", runTextbook}

// runTextbook searches as a first course teaches: fresh arrays for each query,
// and breadth first if all moves cost the same, or else A* on a binary heap.
func runTextbook(ctx context.Context, m *model, queries []query) (answers, error) {
	if m.kind == deathKnight {
		return each(ctx, queries, m.breadthFirst)
	}
	return each(ctx, queries, m.aStar)
}

func (m *model) breadthFirst(start, goal pathfind.Cell) float64 {
	var steps []step
	seen, level := make([]bool, m.states()), []int{m.firstState(start)}
	for depth := 0.0; len(level) > 0; depth++ {
		var nextLevel []int
		for _, state := range level {
			if m.standsOn(state, goal) {
				return depth
			}
			steps = m.appendSteps(steps[:0], state)
			for _, next := range steps {
				if !seen[next.state] {
					seen[next.state], nextLevel = true, append(nextLevel, next.state)
				}
			}
		}
		level = nextLevel
	}
	return math.Inf(1)
}

func (m *model) aStar(start, goal pathfind.Cell) float64 {
	const unseen, waiting, expanded = 0, 1, 2
	var steps []step
	costs, status, open := make([]float64, m.states()), make([]uint8, m.states()), &openList{}
	for state := m.firstState(start); m.standsOn(state, start); state++ {
		status[state] = waiting
		heap.Push(open, step{state: state})
	}
	for open.Len() > 0 {
		state := heap.Pop(open).(step).state
		if m.standsOn(state, goal) {
			return costs[state]
		}
		if status[state] == expanded {
			continue
		}
		status[state], steps = expanded, m.appendSteps(steps[:0], state)
		for _, next := range steps {
			if cost := costs[state] + next.cost; status[next.state] == unseen || status[next.state] == waiting && cost < costs[next.state] {
				costs[next.state], status[next.state] = cost, waiting
				heap.Push(open, step{next.state, cost + m.estimate(next.state, goal)})
			}
		}
	}
	return math.Inf(1)
}

// An openList is a heap.Interface of states, by estimated total cost.
type openList struct{ steps []step }

func (l *openList) Len() int           { return len(l.steps) }
func (l *openList) Less(i, j int) bool { return l.steps[i].cost < l.steps[j].cost }
func (l *openList) Swap(i, j int)      { l.steps[i], l.steps[j] = l.steps[j], l.steps[i] }
func (l *openList) Push(s any)         { l.steps = append(l.steps, s.(step)) }

func (l *openList) Pop() any {
	end := len(l.steps) - 1
	s := l.steps[end]
	l.steps = l.steps[:end]
	return s
}
