package jps

import (
	"math"
	"math/bits"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
)

// Scan goes straight on from an open cell. It returns the steps to the next jump point
// or, if there is none, the steps that can be made at all.
//
// A jump point is level with the first open cell after a wall beside the way, or with
// the wall's last cell if corners can be cut. Or else it is the end of a link.
func (t *Table) Scan(from grid.Cell, straight compass.Direction) (steps int, found bool) {
	steps, found = scan(t.open, from, straight, t.Corners != grid.BothOpen, math.MaxInt32)
	if t.links != nil {
		if passed := t.links.plain.Look(from, compass.Offsets[straight], steps); passed < steps {
			steps, found = passed+1, true
		}
	}
	if t.vacant == nil {
		return steps, found
	}
	if fewer, turns := scan(t.vacant, from, straight, !t.FourWay, steps); fewer <= steps {
		return fewer, turns || found && fewer == steps
	}
	return steps, found
}

// scan is Scan for one kind of wall. It may give up once it is past a limit.
func scan(l *lanes.Lanes, from grid.Cell, straight compass.Direction, cuts bool, limit int) (steps int, found bool) {
	row, col := from.Row, from.Col
	switch straight {
	case compass.Up:
		return scanFalling(l.Col(col), l.Col(col-1), l.Col(col+1), row, cuts, limit)
	case compass.Right:
		return scanRising(l.Row(row), l.Row(row-1), l.Row(row+1), col, cuts, limit)
	case compass.Down:
		return scanRising(l.Col(col), l.Col(col-1), l.Col(col+1), row, cuts, limit)
	}
	return scanFalling(l.Row(row), l.Row(row-1), l.Row(row+1), col, cuts, limit)
}

// scanRising is scan along a line towards its higher bits, given those on each side.
func scanRising(way, a, b lanes.Line, from int, cuts bool, limit int) (steps int, found bool) {
	end := min(len(way), from>>6+limit>>6+2)
	for i, ahead := from>>6, ^uint64(1)<<(from&63); i < end; i, ahead = i+1, ^uint64(0) {
		var turns uint64
		if cuts {
			turns = a.FromAbove(i)&^a[i] | b.FromAbove(i)&^b[i]
		} else {
			turns = a[i]&^a.FromBelow(i) | b[i]&^b.FromBelow(i)
		}
		if stops := (turns | ^way[i]) & ahead; stops != 0 {
			bit := bits.TrailingZeros64(stops)
			open := int(way[i] >> bit & 1)
			return 64*i + bit - from - 1 + open, open == 1
		}
	}
	return 64*end - 1 - from, false
}

// scanFalling is scanRising the other way.
func scanFalling(way, a, b lanes.Line, from int, cuts bool, limit int) (steps int, found bool) {
	last := max(0, from>>6-limit>>6-1)
	for i, ahead := from>>6, uint64(1)<<(from&63)-1; i >= last; i, ahead = i-1, ^uint64(0) {
		var turns uint64
		if cuts {
			turns = a.FromBelow(i)&^a[i] | b.FromBelow(i)&^b[i]
		} else {
			turns = a[i]&^a.FromAbove(i) | b[i]&^b.FromAbove(i)
		}
		if stops := (turns | ^way[i]) & ahead; stops != 0 {
			bit := bits.Len64(stops) - 1
			open := int(way[i] >> bit & 1)
			return from - 64*i - bit - 1 + open, open == 1
		}
	}
	return from - 64*last, false
}

// onward returns where a canonical path may go after a step onto a cell.
func (t *Table) onward(arrival compass.Direction, c grid.Cell) compass.Directions {
	open := around(t.world.OpenCells, c)
	next := t.next[arrival][open]
	if t.vacant == nil {
		return next
	}
	vacant := around(t.vacant.Bitmap(), c) | ^open
	if vacant != math.MaxUint8 && arrival != compass.Anywhere {
		next |= t.next[compass.Anywhere][open] & t.ForOccupied().Forced(arrival, vacant)
	}
	return next & vacant
}

// around returns the neighbours of a cell that have their bit set.
func around(b grid.Bitmap, c grid.Cell) compass.Directions {
	three := func(row int) uint64 { return b.Word(grid.Cell{Row: row, Col: c.Col - 1}) & 7 }
	return neighbours[three(c.Row-1)|three(c.Row)<<3|three(c.Row+1)<<6]
}

// neighbours turns the bits of three rows of three cells into directions from the middle.
var neighbours = func() (table [1 << 9]compass.Directions) {
	for square := range table {
		for d, o := range compass.Offsets {
			table[square] |= compass.Directions(square>>(3*o.DRow+o.DCol+4)&1) << d
		}
	}
	return table
}()

// A jump ends on a cell, with a step in some direction.
type jump struct {
	to      grid.Cell
	arrival compass.Direction
}

// A survey finds the jumps that go on from another.
type survey struct {
	*Table
	obstacles obstacles
	jumps     []jump
	// seen holds every cell that the survey has depended on.
	seen grid.Rect
	// effort counts the words that it has scanned.
	effort int
}

// from follows every canonical way on from the end of a jump.
func (s *survey) from(j jump) {
	s.jumps, s.seen = s.jumps[:0], grid.Rect{Top: j.to.Row, Left: j.to.Col, Bottom: j.to.Row + 1, Right: j.to.Col + 1}
	for next := s.onward(j.arrival, j.to); next != 0; next &= next - 1 {
		if d := compass.Direction(bits.TrailingZeros8(next)); s.Sweeps(d) {
			s.sweep(j.to, d)
		} else {
			s.scan(j.to, d)
		}
	}
	s.seen = s.seen.Grown(1, 1).Within(s.world.Bounds())
}

func (s *survey) scan(from grid.Cell, d compass.Direction) {
	steps, found := s.Scan(from, d)
	end := from.Plus(compass.Offsets[d].Times(steps))
	if found {
		s.jumps = append(s.jumps, jump{end, d})
	}
	s.see(end)
	s.effort += 1 + steps/64
}

// So that a short search does not cover a wide grid, a sweep that has taken some effort
// rests, as if at a jump point. It does so only on some rows, so that others rest there too.
const effortBeforeRest, restEvery = 128, 16

// sweep follows a direction whose first step is legal, and scans to both sides.
func (s *survey) sweep(at grid.Cell, d compass.Direction) {
	sides, natural, tired := compass.Sides(d), s.Natural(d), s.effort+effortBeforeRest
	for step, onward := compass.Offsets[d], d.Bit(); onward&d.Bit() != 0; {
		at = at.Plus(step)
		onward = s.onward(d, at)
		if onward&^natural != 0 || s.IsLinkEnd(at) || at.Row%restEvery == 0 && s.effort > tired {
			s.jumps = append(s.jumps, jump{at, d})
			break
		}
		s.scan(at, sides[0])
		s.scan(at, sides[1])
	}
	s.see(at)
}

func (s *survey) see(c grid.Cell) {
	r := &s.seen
	r.Top, r.Left, r.Bottom, r.Right = min(r.Top, c.Row), min(r.Left, c.Col), max(r.Bottom, c.Row+1), max(r.Right, c.Col+1)
}
