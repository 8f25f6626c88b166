package main

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// A kind names a set of rules. peers.py knows them by these names too.
type kind string

const (
	octile      kind = "octile"
	orthogonal  kind = "orthogonal"
	deathKnight kind = "death-knight"
	raceTrack   kind = "race-track"
)

// A model is a map and its rules, written out as a user of a graph library would.
// A state is a cell's index, shifted left by headingBits to hold the last move.
type model struct {
	*grid.Grid
	kind        kind
	rules       grid.Rules
	headingBits int
}

func newModel(k kind, g *grid.Grid) *model {
	m := &model{Grid: g, kind: k, rules: grid.DefaultRules()}
	switch k {
	case octile:
		m.rules.Moves = grid.Octile(grid.BothOpen)
	case deathKnight:
		m.rules.Moves = grid.DeathKnight()
	case raceTrack:
		m.rules.StepCost, m.rules.Turns.Cost, m.headingBits = 100, 500, 2
	}
	return m
}

type step struct {
	state int
	cost  float64
}

func (m *model) states() int { return len(m.Values) << m.headingBits }

// firstState returns the lowest of the states that stand on a cell.
func (m *model) firstState(c grid.Cell) int { return (c.Row*m.Width + c.Col) << m.headingBits }

func (m *model) standsOn(state int, c grid.Cell) bool {
	return state>>m.headingBits == c.Row*m.Width+c.Col
}

func (m *model) position(state int) (row, col int) {
	return state >> m.headingBits / m.Width, state >> m.headingBits % m.Width
}

func (m *model) open(row, col int) bool {
	return uint(row) < uint(m.Height) && uint(col) < uint(m.Width) && m.Values[row*m.Width+col] != 0
}

// appendSteps appends the states one move on, each with the price of that move.
func (m *model) appendSteps(steps []step, state int) []step {
	row, col := m.position(state)
	for i := range m.rules.Moves {
		move := &m.rules.Moves[i]
		toRow, toCol := row+move.DRow, col+move.DCol
		if !m.open(toRow, toCol) || move.Needed > 0 && (!m.open(row, toCol) || !m.open(toRow, col)) {
			continue
		}
		to := toRow*m.Width + toCol
		next := step{to, m.rules.StepCost * move.Cost * float64(m.Values[to])}
		if m.headingBits > 0 {
			if next.state = to<<m.headingBits | i; i != state&(1<<m.headingBits-1) {
				next.cost += m.rules.Turns.Cost
			}
		}
		steps = append(steps, next)
	}
	return steps
}

// estimate is the usual heuristic for each kind of moves.
func (m *model) estimate(state int, goal grid.Cell) float64 {
	row, col := m.position(state)
	rows, cols := float64(max(row-goal.Row, goal.Row-row)), float64(max(col-goal.Col, goal.Col-col))
	switch m.kind {
	case octile:
		return rows + cols + (math.Sqrt2-2)*min(rows, cols)
	case deathKnight:
		return max(rows/2, rows/4+cols/2)
	default:
		return m.rules.StepCost * (rows + cols)
	}
}
