// Package turncost is A* for the race track: orthogonal moves on ground of one weight,
// where turns cost extra.
//
// With no headings to meet, a cheapest path never doubles back, so a state needs
// only a cell and an axis: half as many as with a heading. Against the Manhattan
// distance, a step towards the goal is free, a step away costs two steps, and a
// change of axis costs a turn. Keys leave the frontier in order and rise by one of
// those two constants, so one first-in first-out queue for each stays sorted, and
// the order is exact with no heap and no stored costs (Orlin, Madduri, Subramani and
// Williamson, A Faster Algorithm for the Single Source Shortest Path Problem with Few
// Distinct Positive Lengths, 2010).
package turncost

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Supports is what the engine is exact under.
const Supports = grid.FourWay | grid.AxisTurns | grid.BarredTurns | grid.SlightSteps | grid.FreeSteps | grid.VastPrices | grid.Bodied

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

// A Searcher is an engine.Searcher.
type Searcher struct {
	world                *grid.World
	meter                work.Account
	stepPrice, turnPrice float64
	// cells has a border of walls.
	cells  []uint8
	stride int
	// Rows from firstDirty to lastDirty hold marks of the last search.
	firstDirty, lastDirty int
	away, turned          queue
	goal                  [2]int
	limit                 float64
	found                 route.Route
	legs                  []route.Leg
}

// NewSearcher makes room for a world that the engine Supports. Close it when done.
func NewSearcher(meter work.Meter, w *grid.World) (*Searcher, error) {
	s := &Searcher{world: w, meter: work.Account{Meter: meter}, stride: w.Width + 2, lastDirty: w.Height - 1}
	if err := s.meter.Reserve(int64(s.stride * (w.Height + 2))); err != nil {
		return nil, err
	}
	s.stepPrice, s.turnPrice = w.MovePrice(0)*w.Lightest, w.Turns.Cost+w.Turns.CostPer90
	s.cells = make([]uint8, s.stride*(w.Height+2))
	return s, nil
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() { s.meter.Close() }

func (s *Searcher) index(row, col int) int { return (row+1)*s.stride + col + 1 }

func (s *Searcher) bytes() int64 {
	return s.away.bytes() + s.turned.bytes() + route.LegBytes*int64(cap(s.legs))
}

func (s *Searcher) reset() error {
	pace := work.Pace(&s.meter)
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
	return nil
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	s.found = route.Route{}
	if err := s.reset(); err != nil {
		return err
	}
	start, goal := q.Start, q.Goals[0]
	// The slack covers rounding; the caller prices the path exactly.
	s.goal, s.limit = [2]int{goal.Col, goal.Row}, min(q.Limit(s.world)*(1+1e-9), math.MaxFloat64)
	s.firstDirty, s.lastDirty = start.Row, start.Row
	if !q.MayReach(s.world, goal) {
		return nil
	}
	for axis := range uint8(2) {
		s.turned.push(state{[2]uint16{uint16(start.Col), uint16(start.Row)}, axis, atStart})
	}
	toGoal := start.To(goal)
	s.turned.seal(s.stepPrice * float64(max(toGoal.DRow, -toGoal.DRow)+max(toGoal.DCol, -toGoal.DCol)))
	return nil
}

// Advance implements engine.Searcher. It stops only between keys.
func (s *Searcher) Advance() (done bool, err error) {
	const expansionsPerAdvance = 1 << 16
	goal, pace := grid.Cell{Row: s.goal[1], Col: s.goal[0]}, work.Pace(&s.meter)
	goalCell := &s.cells[s.index(goal.Row, goal.Col)]
	for enough := s.found.Expanded + expansionsPerAdvance; s.found.Expanded < enough; {
		key := min(s.away.leastKey(), s.turned.leastKey())
		if key > s.limit {
			return true, nil
		}
		tied := key + min(key*0x1p-48, 0.25) // keys that differ only by rounding
		for _, q := range []*queue{&s.away, &s.turned} {
			for _, st := range q.take(tied) {
				visited := s.run(st)
				s.found.Expanded += visited
				if axes := ^*goalCell >> freshShift & 3; axes != 0 {
					s.found.Found, s.found.Legs = true, s.walkBack(goal, axes>>1)
					return true, s.meter.Cover(s.bytes())
				}
				if err := pace.Spend(16 + 16*visited); err != nil {
					return false, err
				}
			}
		}
		s.away.seal(key + 2*s.stepPrice)
		s.turned.seal(key + s.turnPrice)
		if err := s.meter.Cover(s.bytes()); err != nil {
			return false, err
		}
	}
	return false, nil
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }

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
		at += stride
		if cells[at]&fresh == 0 {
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

func (s *Searcher) walkBack(at grid.Cell, axis uint8) []route.Leg {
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
		s.legs, at = route.AppendLeg(s.legs, move, 1), at.Plus(move.Times(-1))
	}
}
