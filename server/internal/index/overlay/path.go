package overlay

import (
	"slices"

	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/route"
)

// path returns the cheapest that was found.
func (s *Searcher) path() []route.Leg {
	s.legs = s.legs[:0]
	if out := &s.sides[forward]; s.best.inPatch {
		s.followFlood(out.patches[0].ends[backward], s.spotOf(out.ends[0]))
		return s.legs
	}
	s.walkBack(forward)
	slices.Reverse(s.legs)
	s.walkBack(backward)
	return s.legs
}

// walkBack appends the moves between the meeting and a side's end, in that order.
func (s *Searcher) walkBack(d direction) {
	for state := s.best.state; ; {
		came := s.labels[d][state]
		v := s.visits[came.visit()]
		place := uint8(slices.Index(v.states[:len(s.border)], state))
		switch at := s.border[place].Spot; {
		case came&fromEnd != 0:
			s.followFlood(v.ends[d], at)
			return
		case v.table == nil:
			at = s.followFlood(v.crossings[d], at)
			state = v.states[s.placeAt[at.Row][at.Col]]
		default:
			s.followArc(d, v.table, came.place(), place)
			state = v.states[came.place()]
		}
	}
}

// followFlood appends the moves between a cell and the one that a flood came from, and returns that.
func (s *Searcher) followFlood(f *flood, at sweep.Spot) sweep.Spot {
	for move := f.Arrival(at); move != sweep.NoMove; move = f.Arrival(at) {
		s.legs, at = route.AppendLeg(s.legs, s.world.Moves[move].Offset, 1), f.before(at, move)
	}
	return at
}

// followArc appends the moves of an arc that a search took from one place to another.
func (s *Searcher) followArc(d direction, t *arcTable, from, to uint8) {
	sign := 1
	if d == backward && !t.symmetric {
		s.runs = t.readRuns(s.runs, to, from)
	} else {
		s.runs, sign = t.readRuns(s.runs, from, to), 1-2*int(d)
		slices.Reverse(s.runs)
	}
	shift := countBits(s.world)
	for _, run := range s.runs {
		s.legs = route.AppendLeg(s.legs, s.world.Moves[run>>shift].Times(sign), int(run&(1<<shift-1))+1)
	}
}
