// Package corner is A* for the race track: orthogonal moves on ground of one weight,
// where corners cost extra.
//
// With no headings to meet, a cheapest path never doubles back, so a state needs
// only a cell and an axis: half as many as with a heading. Against the Manhattan
// distance, a step towards the goal is free, a step away costs two steps, and a
// change of axis costs a corner. Keys leave the frontier in order and rise by one of
// those two constants, so one first-in first-out queue for each stays sorted, and
// the order is exact with no heap and no stored costs.
package corner

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// Name is the engine's name in results.
const Name = "corner"

// Accepts reports whether the engine applies to a world, for queries with no headings.
func Accepts(w *grid.World) bool {
	return w.Uniform() && w.Turns.Matter() && w.Turns.MaxAngle >= 90 && grid.SameMoves(w.Moves, grid.Orthogonal())
}

// A cell's byte has two bits for each axis, which say how that state was reached.
// Bit 4+axis is set while the state is open and not yet visited.
const (
	atStart = iota
	byTurning
	byRising // a step to a higher row or column
	byFalling
	freshShift = 4
)

// A state is a cell and an axis, on which 0 is along the row, with the way to it.
type state struct {
	position  [2]uint16 // column and row, so that an axis indexes it
	axis, way uint8
}

// A Searcher runs one search after another, for one goroutine.
type Searcher struct {
	world *grid.World
	meter work.Account
	// cells has a border of walls.
	cells  []uint8
	stride int
	// Rows from firstDirty to lastDirty hold marks of the last search.
	firstDirty, lastDirty int
	away, turned          queue
	goal                  [2]int
	expanded              int
	legs                  []search.Leg
}

// NewSearcher makes room for a world that Accepts allows. Close it when done.
func NewSearcher(meter work.Meter, w *grid.World) (*Searcher, error) {
	s := &Searcher{world: w, meter: work.Account{Meter: meter}, stride: w.Width + 2, lastDirty: w.Height - 1}
	if err := s.meter.Reserve(int64(s.stride * (w.Height + 2))); err != nil {
		return nil, err
	}
	s.cells = make([]uint8, s.stride*(w.Height+2))
	return s, nil
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() { s.meter.Close() }

func (s *Searcher) index(row, col int) int { return (row+1)*s.stride + col + 1 }

func (s *Searcher) bytes() int64 {
	return s.away.bytes() + s.turned.bytes() + search.LegBytes*int64(cap(s.legs))
}

func (s *Searcher) reset(pace *work.Pacer) error {
	for ; s.firstDirty <= s.lastDirty; s.firstDirty++ {
		row := s.cells[s.index(s.firstDirty, 0):][:s.world.Width]
		for i, open := range s.world.OpenCells[s.firstDirty] {
			grid.Spread(open, 3<<freshShift, row[64*i:])
		}
		if err := pace.Spend(len(row)); err != nil {
			return err
		}
	}
	s.away.reset()
	s.turned.reset()
	s.expanded = 0
	return nil
}

// Route finds a cheapest path between two open cells, unless it costs more than
// limit. The route is valid until the next search.
func (s *Searcher) Route(start, goal grid.Cell, limit float64) (search.Route, error) {
	w, pace := s.world, work.Pace(&s.meter)
	if err := s.reset(&pace); err != nil {
		return search.Route{}, err
	}
	s.goal = [2]int{goal.Col, goal.Row}
	s.firstDirty, s.lastDirty = start.Row, start.Row
	step, corner := w.MovePrice(0)*w.Lightest, w.Turns.Cost+w.Turns.CostPer90
	toGoal := start.To(goal)
	key := step * float64(max(toGoal.DRow, -toGoal.DRow)+max(toGoal.DCol, -toGoal.DCol))
	for axis := range uint8(2) {
		s.turned.push(state{[2]uint16{uint16(start.Col), uint16(start.Row)}, axis, atStart})
	}
	s.turned.seal(key)

	goalCell := &s.cells[s.index(goal.Row, goal.Col)]
	for ; key <= limit && key <= math.MaxFloat64; key = min(s.away.leastKey(), s.turned.leastKey()) {
		tied := key + min(key*0x1p-48, 0.25) // keys that differ only by rounding
		for _, q := range []*queue{&s.away, &s.turned} {
			for _, st := range q.take(tied) {
				visited := s.run(st)
				s.expanded += visited
				if axes := ^*goalCell >> freshShift & 3; axes != 0 {
					return search.Route{Found: true, Legs: s.walkBack(goal, axes>>1), Expanded: s.expanded}, s.meter.Cover(s.bytes())
				}
				if err := pace.Spend(16 + 16*visited); err != nil {
					return search.Route{}, err
				}
			}
		}
		s.away.seal(key + 2*step)
		s.turned.seal(key + corner)
		if err := s.meter.Cover(s.bytes()); err != nil {
			return search.Route{}, err
		}
	}
	return search.Route{Expanded: s.expanded}, nil
}

// run visits a state, and those that follow it for free: along its axis, as far as
// the goal's row or column. It returns how many were new.
func (s *Searcher) run(st state) (visited int) {
	axis, cells := st.axis&1, s.cells
	at := s.index(int(st.position[1]), int(st.position[0]))
	fresh, otherFresh := uint8(1)<<(freshShift+axis), uint8(2<<freshShift)>>axis
	if cells[at]&fresh == 0 {
		return 0
	}
	sign, stride, onward, backward := 1, 1+int(axis)*(s.stride-1), uint8(byRising), uint8(byFalling)
	remaining := s.goal[axis] - int(st.position[axis])
	if remaining < 0 {
		sign, stride, onward, backward, remaining = -1, -stride, backward, onward, -remaining
	}
	firstRow := int(st.position[1])
	if cells[at-stride]&fresh != 0 {
		s.away.push(st.stepped(-sign, backward))
	}
	for {
		cells[at] ^= fresh | st.way<<(2*axis)
		visited++
		if cells[at]&otherFresh != 0 {
			s.turned.push(state{st.position, axis ^ 1, byTurning})
		}
		if at += stride; cells[at]&fresh == 0 {
			break
		}
		if visited > remaining {
			s.away.push(st.stepped(sign, onward))
			break
		}
		st = st.stepped(sign, onward)
	}
	lastRow := int(st.position[1])
	s.firstDirty, s.lastDirty = min(s.firstDirty, firstRow, lastRow), max(s.lastDirty, firstRow, lastRow)
	return visited
}

func (st state) stepped(sign int, way uint8) state {
	st.position[st.axis&1] += uint16(sign)
	st.way = way
	return st
}

func (s *Searcher) walkBack(at grid.Cell, axis uint8) []search.Leg {
	s.legs = s.legs[:0]
	for {
		move := grid.Offset{DRow: int(axis), DCol: int(1 - axis)}
		switch s.cells[s.index(at.Row, at.Col)] >> (2 * axis) & 3 {
		case atStart:
			slices.Reverse(s.legs)
			return s.legs
		case byTurning:
			axis ^= 1
			continue
		case byFalling:
			move = move.Times(-1)
		}
		s.legs, at = search.AppendLeg(s.legs, move, 1), at.Plus(move.Times(-1))
	}
}
