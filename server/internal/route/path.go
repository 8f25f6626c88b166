package route

import (
	"example.com/gridpath/server/internal/grid"
)

// A Path is a start and the runs of moves that follow it.
type Path struct {
	Start grid.Cell
	// Neighbouring legs of moves have different offsets.
	Legs []Leg
}

// A Leg is one move made Count times in a row, or else a link.
type Leg struct {
	grid.Offset
	Count int
	// Link is 0 for a move. For a link it is one more than its index, Count is 1, and Offset
	// has the rows and columns from one end to the other.
	Link int
}

// LinkLeg returns the leg along a link of a world.
func LinkLeg(w *grid.World, link int) Leg {
	return Leg{w.Links[link].From.To(w.Links[link].To), 1, link + 1}
}

// After returns the cell that some of a leg's steps lead to.
func (l Leg) After(shape grid.Shape, from grid.Cell, steps int) grid.Cell {
	if l.Link != 0 {
		return from.Plus(l.Offset)
	}
	return shape.Step(from, l.Times(steps))
}

// An Arrow is a move, or else a link as in a Leg. The zero Arrow is neither.
type Arrow struct {
	grid.Offset
	Link int
}

// ArrowOf returns that of a move, or of a link numbered after the moves, or none for less than 0.
// In a reversed world, it is the original move's.
func ArrowOf(w *grid.World, move int) Arrow {
	switch {
	case move < 0:
		return Arrow{}
	case move >= len(w.Moves):
		return Arrow{Link: move - len(w.Moves) + 1}
	case w.Backward:
		return Arrow{Offset: w.Moves[move].Times(-1)}
	}
	return Arrow{Offset: w.Moves[move].Offset}
}

// LegBytes is the size of a Leg, for metering.
const LegBytes = 32

// AppendLeg adds count moves to legs, lengthening the last leg if it can.
func AppendLeg(legs []Leg, move grid.Offset, count int) []Leg {
	if count == 0 {
		return legs
	}
	if last := len(legs) - 1; last >= 0 && legs[last].Offset == move && legs[last].Link == 0 {
		legs[last].Count += count
		return legs
	}
	return append(legs, Leg{Offset: move, Count: count})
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
				cost.add(w.TurnPrice(heading, next))
			}
		}
		heading = next
	}
	at, even := p.Start, w.Uniform() && !w.Traits().Any(grid.ClimbCosts)
	for _, leg := range p.Legs {
		result.Steps += leg.Count
		if leg.Link != 0 {
			at, heading = w.Links[leg.Link-1].To, grid.Offset{}
			cost.add(w.LinkPrice(leg.Link - 1))
			continue
		}
		turnTo(leg.Offset)
		move := w.MoveAt(leg.Offset)
		if even {
			cost.add(w.MovePrice(move) * w.Lightest * float64(leg.Count))
			continue
		}
		for range leg.Count {
			next := w.Step(at, leg.Offset)
			cost.add(w.StepPrice(move, at, next))
			at = next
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
