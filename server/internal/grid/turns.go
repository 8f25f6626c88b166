package grid

import "math"

// Turns prices changes of direction. MaxAngle is in degrees.
type Turns struct{ Cost, CostPer90, MaxAngle float64 }

// Matter reports whether some turn costs something or is forbidden.
func (t Turns) Matter() bool { return t.Cost > 0 || t.CostPer90 > 0 || t.MaxAngle < 180 }

// Price returns the cost of turning between two headings, or +Inf if that is
// forbidden.
func (t Turns) Price(from, to Offset) float64 {
	if !IsTurn(from, to) || !t.Matter() {
		return 0
	}
	// Going by the acute angle keeps multiples of 45° exact.
	along := dot(from, to)
	quarters := math.Atan2(math.Abs(float64(from.Cross(to))), math.Abs(along)) / (math.Pi / 2)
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
