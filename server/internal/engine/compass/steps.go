package compass

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// Costs are whole numbers, so that equal paths tie exactly. Octile steps are whole ticks too, so
// that they still tie by bounds which are kept in 32 bits. Their ratio is a convergent of √2, and
// off by only 2e-10 of it.
const (
	Tick               = 1 << 17
	StraightCost       = 33461 * Tick
	octileDiagonalCost = 47321 * Tick
)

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
		if math.Abs(ratio-math.Sqrt2) < 1e-12 {
			s.DiagonalCost = octileDiagonalCost
		}
	}
	return s
}

// Distance returns the cost of an offset on open ground.
func (s *Steps) Distance(o grid.Offset) int64 {
	rows, cols := max(o.DRow, -o.DRow), max(o.DCol, -o.DCol)
	return int64(max(rows, cols))*StraightCost + int64(min(rows, cols))*(s.DiagonalCost-StraightCost)
}
