package grid

import (
	"encoding/binary"
	"math"
	"slices"
)

// Rules price the moves over a grid.
type Rules struct {
	Moves    []Move
	StepCost float64
	// Weights gives each grid value its weight, or +Inf for a wall.
	Weights     [256]float64
	Turns       Turns
	AgentRadius float64
}

// DefaultRules returns orthogonal moves with free turns, where 0 is a wall and
// any other value is its own weight.
func DefaultRules() Rules {
	rules := Rules{Moves: Orthogonal(), StepCost: 1, Turns: Turns{MaxAngle: 180}}
	for value := range rules.Weights {
		rules.Weights[value] = float64(value)
	}
	rules.Weights[0] = math.Inf(1)
	return rules
}

// clearSigns turns each price of -0 into 0, since engines compare costs by their bits.
func (r *Rules) clearSigns() {
	r.Moves = slices.Clone(r.Moves)
	prices := []*float64{&r.StepCost, &r.Turns.Cost, &r.Turns.CostPer90}
	for i := range r.Moves {
		prices = append(prices, &r.Moves[i].Cost)
	}
	for _, price := range prices {
		*price = math.Abs(*price)
	}
	for value, weight := range &r.Weights {
		r.Weights[value] = math.Abs(weight)
	}
}

// Key returns a string that two Rules share only if they are the same.
func (r *Rules) Key() string {
	key := make([]byte, 0, 256)
	floats := func(values ...float64) {
		for _, v := range values {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v))
		}
	}
	floats(r.StepCost, r.AgentRadius, r.Turns.Cost, r.Turns.CostPer90, r.Turns.MaxAngle)
	key = append(key, byte(len(r.Moves)))
	for _, m := range r.Moves {
		floats(m.Cost)
		key = append(key, byte(m.DRow), byte(m.DCol), byte(m.Needed), byte(len(m.Clear)))
		for _, o := range m.Clear {
			key = append(key, byte(o.DRow), byte(o.DCol))
		}
	}
	for value, weight := range &r.Weights {
		if weight != float64(value) {
			key = append(key, byte(value))
			floats(weight)
		}
	}
	return string(key)
}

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
