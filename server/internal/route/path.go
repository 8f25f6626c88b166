package route

import (
	"example.com/gridpath/server/internal/grid"
)

// A Path is a start and the runs of moves that follow it.
type Path struct {
	Start grid.Cell
	// Neighbouring legs have different offsets.
	Legs []Leg
}

// A Leg is one move made Count times in a row.
type Leg struct {
	grid.Offset
	Count int
}

// LegBytes is the size of a Leg, for metering.
const LegBytes = 24

// AppendLeg adds count moves to legs, lengthening the last leg if it can.
func AppendLeg(legs []Leg, move grid.Offset, count int) []Leg {
	if count == 0 {
		return legs
	}
	if last := len(legs) - 1; last >= 0 && legs[last].Offset == move {
		legs[last].Count += count
		return legs
	}
	return append(legs, Leg{move, count})
}

// measure walks the path and fills in all of a Result but its outcome and stats.
func (p Path) measure(w *grid.World, heading, finalHeading grid.Offset) Result {
	result := Result{HasPath: true, Path: p}
	var cost sum
	turnsCost := w.Turns.Matter()
	turnTo := func(next grid.Offset) {
		if grid.IsTurn(heading, next) {
			result.Turns++
			if turnsCost {
				cost.add(w.Turns.Price(heading, next))
			}
		}
		heading = next
	}
	at := p.Start
	for _, leg := range p.Legs {
		turnTo(leg.Offset)
		result.Steps += leg.Count
		price := w.MovePrice(w.MoveAt(leg.Offset))
		if w.Uniform() {
			cost.add(price * w.Lightest * float64(leg.Count))
			continue
		}
		for range leg.Count {
			at = at.Plus(leg.Offset)
			cost.add(price * w.Weight(at))
		}
	}
	turnTo(finalHeading)
	result.Cost = cost.total
	return result
}

// sum is Kahan's compensated sum. A plain one drifts by more than the promised
// 1e-9 over the longest paths.
type sum struct{ total, excess float64 }

func (s *sum) add(x float64) {
	x -= s.excess
	total := s.total + x
	s.excess = (total - s.total) - x
	s.total = total
}
