package main

import (
	"math"

	"example.com/gridpath/server/pathfind"
)

// A kind names a set of rules. peers.py knows them by these names too.
type kind string

const (
	octile      kind = "octile"
	orthogonal  kind = "orthogonal"
	deathKnight kind = "death-knight"
	raceTrack   kind = "race-track"
	robot       kind = "robot"
)

// A model is a map and its rules, written out as a user of a graph library would.
// A state is a cell's index, shifted left by headingBits to hold the last move.
type model struct {
	pathfind.Grid
	kind  kind
	rules pathfind.Rules
	// The rules again, for the other libraries.
	moves       []move
	stepCost    float64
	headingBits int
	// turnCosts are by the last move and then the next, and infinite where the turn is too sharp.
	turnCosts [8][8]float64
}

type move struct {
	pathfind.Offset
	cost float64
	// passesBetween says that both cells beside the move must be open.
	passesBetween bool
}

func newModel(k kind, g pathfind.Grid) *model {
	m := &model{Grid: g, kind: k, stepCost: 1}
	switch k {
	case octile:
		m.rules.MoveSet = pathfind.Octile
	case deathKnight:
		m.rules.MoveSet = pathfind.DeathKnight
	case raceTrack:
		m.stepCost, m.rules.Turns.Cost, m.headingBits = 100, 500, 2
	case robot:
		m.rules.MoveSet, m.rules.Turns, m.headingBits = pathfind.Octile, pathfind.Turns{CostPer90: 4, MaxAngle: new(90.0)}, 3
	}
	m.rules.StepCost = &m.stepCost
	for _, o := range m.rules.Offsets(g.Outline()) {
		if m.rules.MoveSet == pathfind.Octile {
			m.moves = append(m.moves, move{o, o.Length(), o.Length() > 1})
		} else {
			m.moves = append(m.moves, move{o, 1, false})
		}
	}
	for last, a := range m.moves {
		for next, b := range m.moves {
			if last != next {
				m.turnCosts[last][next] = turnCost(m.rules.Turns, a.Offset, b.Offset)
			}
		}
	}
	return m
}

func turnCost(t pathfind.Turns, a, b pathfind.Offset) float64 {
	degrees := math.Round(math.Abs(math.Atan2(float64(a.DRow*b.DCol-a.DCol*b.DRow), float64(a.DRow*b.DRow+a.DCol*b.DCol))) * 180 / math.Pi)
	if t.MaxAngle != nil && degrees > *t.MaxAngle {
		return math.Inf(1)
	}
	return t.Cost + t.CostPer90*degrees/90
}

type step struct {
	state int
	cost  float64
}

func (m *model) states() int { return len(m.Cells) << m.headingBits }

// firstState returns the lowest of the states that stand on a cell.
func (m *model) firstState(c pathfind.Cell) int { return (c.Row*m.Width + c.Col) << m.headingBits }

func (m *model) standsOn(state int, c pathfind.Cell) bool {
	return state>>m.headingBits == c.Row*m.Width+c.Col
}

func (m *model) position(state int) (row, col int) {
	return state >> m.headingBits / m.Width, state >> m.headingBits % m.Width
}

func (m *model) open(row, col int) bool {
	return uint(row) < uint(m.Height) && uint(col) < uint(m.Width) && m.Cells[row*m.Width+col] != 0
}

// appendSteps appends the states one move on, each with the price of that move.
func (m *model) appendSteps(steps []step, state int) []step {
	row, col := m.position(state)
	for i := range m.moves {
		move := &m.moves[i]
		toRow, toCol := row+move.DRow, col+move.DCol
		if !m.open(toRow, toCol) || move.passesBetween && (!m.open(row, toCol) || !m.open(toRow, col)) {
			continue
		}
		to := toRow*m.Width + toCol
		next := step{to, m.stepCost * move.cost * float64(m.Cells[to])}
		if m.headingBits > 0 {
			next.state = to<<m.headingBits | i
			if next.cost += m.turnCosts[state&(1<<m.headingBits-1)][i]; next.cost > math.MaxFloat64 {
				continue
			}
		}
		steps = append(steps, next)
	}
	return steps
}

// estimate is the usual heuristic for each kind of moves.
func (m *model) estimate(state int, goal pathfind.Cell) float64 {
	row, col := m.position(state)
	rows, cols := float64(max(row-goal.Row, goal.Row-row)), float64(max(col-goal.Col, goal.Col-col))
	switch m.kind {
	case octile, robot:
		return rows + cols + (math.Sqrt2-2)*min(rows, cols)
	case deathKnight:
		return max(rows/2, rows/4+cols/2)
	default:
		return m.stepCost * (rows + cols)
	}
}
