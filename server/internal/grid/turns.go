package grid

import "math"

// Turns prices changes of direction, and limits the runs of moves between them.
type Turns struct {
	// MaxAngle is in degrees.
	Cost, CostPer90, MaxAngle float64
	// These are 0 for no limit.
	MinRun, MaxRun int
}

// Matter reports whether some turn costs something or is forbidden, or runs are limited.
func (t Turns) Matter() bool {
	return t.Cost > 0 || t.CostPer90 > 0 || t.MaxAngle < 180 || t.LongestCounted() > 0
}

// LongestCounted returns the length beyond which runs need not be told apart.
func (t Turns) LongestCounted() int { return max(t.MinRun, t.MaxRun) }

// TurnPrice returns the cost of turning between two headings, or +Inf if that is
// forbidden.
func (p *Prices) TurnPrice(from, to Offset) float64 {
	t := p.Turns
	if !IsTurn(from, to) || !t.Matter() {
		return 0
	}
	along, across := dot(from, to), math.Abs(float64(from.Cross(to)))
	if p.Layout != Square {
		along, across = 2*along+dot(from, Offset{to.DCol, to.DRow}), math.Sqrt(3)*across
	}
	// Going by the acute angle keeps multiples of 45° exact.
	quarters := math.Atan2(across, math.Abs(along)) / (math.Pi / 2)
	if along < 0 {
		quarters = 2 - quarters
	}
	const rounding = 1 + 1e-12
	if quarters*90 > t.MaxAngle*rounding {
		return math.Inf(1)
	}
	return t.Cost + t.CostPer90*quarters
}

// IsTurn reports whether two headings are at an angle. Nothing is at an angle
// to the zero Offset.
func IsTurn(from, to Offset) bool { return from.Cross(to) != 0 || dot(from, to) < 0 }

// dot is Offset.Dot for headings, whose size has no limit.
func dot(a, b Offset) float64 { return float64(a.DRow*b.DRow) + float64(a.DCol*b.DCol) }
