package overlay

import (
	"slices"

	"example.com/gridpath/server/internal/route"
)

// path returns the cheapest that was found.
func (s *Searcher) path() []route.Leg {
	s.legs = s.legs[:0]
	if out := &s.sides[forward]; s.best.inPatch {
		s.followToEnd(out.patches[0].ends[backward], s.cellInPatch(out.ends[0]))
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
		came := s.states[state].labels[d]
		v := s.visits[came.visit]
		place := uint8(slices.Index(v.states[:len(s.border)], state))
		switch cell := int(s.border[place].cell); {
		case came.fromEnd:
			s.followToEnd(v.ends[d], cell)
			return
		case v.table == nil:
			state = v.states[s.followToBorder(v.crossings[d], cell)]
		default:
			s.followArc(d, v.table, came.place, place)
			state = v.states[came.place]
		}
	}
}

func (s *Searcher) followToEnd(f *flood, cell int) {
	for f.cells[cell].arrival != noArrival {
		cell = s.followStep(f, cell)
	}
}

// followToBorder returns the place that a flood came from.
func (s *Searcher) followToBorder(f *flood, cell int) (place int16) {
	for place = interior; place == interior; place = s.borderAt[cell] {
		cell = s.followStep(f, cell)
	}
	return place
}

func (s *Searcher) followStep(f *flood, cell int) (previous int) {
	move, previous := f.stepBack(cell)
	s.legs = route.AppendLeg(s.legs, s.world.Moves[move].Offset, 1)
	return previous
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
