package taut

import (
	"slices"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// An end is where the part of a path that may turn at any angle begins or stops. A heading would
// often have it begin with a barred turn. So the move next to a heading is chosen beforehand, among
// those that are allowed, and that leaves at most a right angle to be turned.
type end struct {
	at      grid.Cell
	heading grid.Offset
	// move is the heading if the end is one move from the query's own, and cost is that with its turn.
	move grid.Offset
	cost float64
}

// appendEnds adds those for the start if sign is 1, and for the goal if it is -1.
func (s *Searcher) appendEnds(ends []end, at grid.Cell, heading grid.Offset, sign int) []end {
	if heading == (grid.Offset{}) || s.strict == s.world || s.query.Start.To(s.goal).Reach() <= 2 {
		return append(ends, end{at: at, heading: heading})
	}
	for d, step := range compass.Offsets {
		beside, turn := at.Plus(step.Times(sign)), s.strict.TurnPrice(heading, step)
		if grid.IsFinite(turn) && s.world.Legal(s.rays[d].move, at.Plus(step.Times(min(sign, 0))))&1 != 0 {
			ends = append(ends, end{beside, step, step, turn + s.prices[d]})
		}
	}
	return ends
}

func (e *end) appendMove(legs []route.Leg) []route.Leg {
	if e.move == (grid.Offset{}) {
		return legs
	}
	return route.AppendLeg(legs, e.move, 1)
}

// tryLastRun keeps the path that a run with no moves yet would complete, if an end lies its way.
func (s *Searcher) tryLastRun(r *run, d compass.Direction) {
	for i := range s.lastEnds {
		last, step := &s.lastEnds[i], compass.Offsets[d]
		rest := r.at.To(last.at)
		moves := rest.Reach()
		if moves == 0 || step.Times(moves) != rest || s.rays[d].length(r.at, moves) < moves {
			continue
		}
		if cost := r.cost + float64(moves)*s.prices[d] + s.world.TurnPrice(step, last.heading) + last.cost; cost < s.limit {
			// Any that is to beat it must do so by more than rounding, or the search would try all that tie.
			s.limit = cost * (1 - 0x1p-34)
			s.keepPath(r, route.AppendLeg(last.appendMove(s.found.Legs[:0]), step, moves))
		}
	}
}

// keepPath takes the legs from a run onwards, last first.
func (s *Searcher) keepPath(r *run, legs []route.Leg) {
	for ; r.parent >= 0; r = &s.runs[r.parent] {
		legs = route.AppendLeg(legs, compass.Offsets[s.runs[r.parent].bend.from], int(r.parentMoves))
	}
	legs = s.firstEnds[^r.parent].appendMove(legs)
	slices.Reverse(legs)
	s.found.Found, s.found.Legs = true, legs
}

// MadeBarredTurn reports whether the path is of no use, in a world with grid.BarredTurns. If it
// made none it is the cheapest, and a miss is a miss.
func (s *Searcher) MadeBarredTurn() bool {
	heading, price := s.query.StartHeading, 0.0
	for _, leg := range s.found.Legs {
		heading, price = leg.Offset, price+s.strict.TurnPrice(heading, leg.Offset)
	}
	return s.found.Found && !grid.IsFinite(price+s.strict.TurnPrice(heading, s.query.GoalHeading))
}
