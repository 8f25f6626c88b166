package naive

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A State is a cell, the heading there, and how many moves the run has had so far.
type State struct {
	At      grid.Cell
	Heading grid.Offset
	Run     int
}

// TurnPrice returns the cost of a turn, or +Inf if it is forbidden.
func (w *World) TurnPrice(from, to grid.Offset) float64 {
	switch degrees := w.Degrees(from, to); {
	case degrees == 0:
		return 0
	case degrees > w.rules.Turns.MaxAngle+1e-9:
		return math.Inf(1)
	default:
		return w.rules.Turns.Cost + w.rules.Turns.CostPer90*(degrees/90)
	}
}

// MovePrice returns the cost of a move with its turn, or +Inf if it is not allowed. It knows
// nothing of runs.
func (w *World) MovePrice(from grid.Cell, heading, move grid.Offset) float64 {
	i, to := slices.IndexFunc(w.rules.Moves, func(m grid.Move) bool { return m.Offset == move }), w.Beside(from, move)
	if i < 0 || !w.mayEnter(to) || !w.Open(from) {
		return math.Inf(1)
	}
	m, clearCells := w.rules.Moves[i], 0
	for _, o := range m.Clear {
		if w.Open(w.Beside(from, o)) {
			clearCells++
		}
	}
	if exits := w.terrainAt(from).Exits; clearCells < m.Needed || len(exits) > 0 && !slices.Contains(exits, move) {
		return math.Inf(1)
	}
	return w.groundPrice(from, to, m.Cost) + w.climbPrice(from, to) + w.TurnPrice(heading, move)
}

func (w *World) mayEnter(c grid.Cell) bool { return w.Open(c) && !slices.Contains(w.occupied, c) }

func (w *World) groundPrice(from, to grid.Cell, cost float64) float64 {
	if w.rules.MeanCharge {
		return w.rules.StepCost * cost * ((w.Weights[from] + w.Weights[to]) / 2)
	}
	return w.rules.StepCost * cost * w.Weights[to]
}

func (w *World) climbPrice(from, to grid.Cell) float64 {
	climb := w.rules.Climb
	if !climb.Applies {
		return 0
	}
	switch rise := w.grid.Heights[to.Row*w.grid.Width+to.Col] - w.grid.Heights[from.Row*w.grid.Width+from.Col]; {
	case rise > climb.MaxUp || -rise > climb.MaxDown:
		return math.Inf(1)
	case rise > 0:
		return rise * climb.CostUp
	default:
		return -rise * climb.CostDown
	}
}

// MayEnd reports whether a state's run is long enough.
func (w *World) MayEnd(s State) bool { return s.Run == 0 || s.Run >= w.rules.Turns.MinRun }

// Move returns the state after a move and its price, which is +Inf if it is not allowed.
func (w *World) Move(s State, move grid.Offset) (State, float64) {
	next, turns := State{w.Beside(s.At, move), move, s.Run + 1}, w.rules.Turns
	if turns.MinRun+turns.MaxRun > 0 && w.Degrees(s.Heading, move) > 0 {
		next.Run = 1
		if !w.MayEnd(s) {
			return next, math.Inf(1)
		}
	}
	if turns.MaxRun > 0 && next.Run > turns.MaxRun {
		return next, math.Inf(1)
	}
	next.Run = min(next.Run, max(turns.MinRun, turns.MaxRun))
	return next, w.MovePrice(s.At, s.Heading, move)
}

// Link is Move for the link with an index.
func (w *World) Link(s State, index int) (State, float64) {
	l := w.grid.Links[index]
	if l.From != s.At || !w.MayEnd(s) || !w.mayEnter(l.To) {
		return State{At: l.To}, math.Inf(1)
	}
	return State{At: l.To}, w.groundPrice(l.From, l.To, l.Cost)
}
