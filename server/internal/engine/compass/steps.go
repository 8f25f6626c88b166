package compass

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// StraightCost is that of a straight step. Costs are whole numbers, so that equal paths
// tie exactly.
const StraightCost = 1 << 32

// Steps say which moves there are, and what they cost.
type Steps struct {
	Rules
	// DiagonalCost is 2 × StraightCost when there are no diagonals.
	DiagonalCost int64
}

// StepsOf describes a world that has FourWay or EightWay moves.
func StepsOf(w *grid.World) Steps {
	s := Steps{RulesOf(w), 2 * StraightCost}
	if !s.FourWay {
		ratio := w.Moves[w.MoveAt(Offsets[1])].Cost / w.Moves[w.MoveAt(Offsets[0])].Cost
		s.DiagonalCost = int64(math.Round(ratio * StraightCost))
	}
	return s
}

// Distance returns the cost of an offset on open ground.
func (s *Steps) Distance(o grid.Offset) int64 {
	rows, cols := max(o.DRow, -o.DRow), max(o.DCol, -o.DCol)
	return int64(max(rows, cols))*StraightCost + int64(min(rows, cols))*(s.DiagonalCost-StraightCost)
}
