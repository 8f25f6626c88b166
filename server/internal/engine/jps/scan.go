package jps

import (
	"math/bits"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
)

// Scan goes straight on from an open cell. It returns the steps to the next jump point
// or, if there is none, the steps that can be made at all.
//
// A jump point is level with the first open cell after a wall beside the way, or with
// the wall's last cell if corners can be cut.
func (t *Table) Scan(from grid.Cell, straight compass.Direction) (steps int, found bool) {
	l, row, col, cuts := t.open, from.Row, from.Col, t.Corners != grid.BothOpen
	switch straight {
	case compass.Up:
		return scanFalling(l.Col(col), l.Col(col-1), l.Col(col+1), row, cuts)
	case compass.Right:
		return scanRising(l.Row(row), l.Row(row-1), l.Row(row+1), col, cuts)
	case compass.Down:
		return scanRising(l.Col(col), l.Col(col-1), l.Col(col+1), row, cuts)
	}
	return scanFalling(l.Row(row), l.Row(row-1), l.Row(row+1), col, cuts)
}

// scanRising is Scan along a line towards its higher bits, given those on each side.
func scanRising(way, a, b lanes.Line, from int, cuts bool) (steps int, found bool) {
	for i, ahead := from>>6, ^uint64(1)<<(from&63); i < len(way); i, ahead = i+1, ^uint64(0) {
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
	return 64*len(way) - 1 - from, false
}

// scanFalling is scanRising the other way.
func scanFalling(way, a, b lanes.Line, from int, cuts bool) (steps int, found bool) {
	for i, ahead := from>>6, uint64(1)<<(from&63)-1; i >= 0; i, ahead = i-1, ^uint64(0) {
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
	return from, false
}

// around returns a cell's open neighbours.
func (t *Table) around(c grid.Cell) compass.Directions {
	three := func(row int) uint64 { return t.world.OpenCells.Word(grid.Cell{Row: row, Col: c.Col - 1}) & 7 }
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
	jumps []jump
	// seen holds every cell that the survey has depended on.
	seen grid.Rect
	// effort counts the words that it has scanned.
	effort int
}

// from follows every canonical way on from the end of a jump.
func (s *survey) from(j jump) {
	s.jumps, s.seen = s.jumps[:0], grid.Rect{Top: j.to.Row, Left: j.to.Col, Bottom: j.to.Row + 1, Right: j.to.Col + 1}
	for next := s.next[j.arrival][s.around(j.to)]; next != 0; next &= next - 1 {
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
	sides, natural, next, tired := compass.Sides(d), s.Natural(d), &s.next[d], s.effort+effortBeforeRest
	for step, onward := compass.Offsets[d], d.Bit(); onward&d.Bit() != 0; {
		at = at.Plus(step)
		onward = next[s.around(at)]
		if onward&^natural != 0 || at.Row%restEvery == 0 && s.effort > tired {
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
