package taut

import (
	"math"
	"sync"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
)

// A slide moves the middle one of three runs sideways. It adds so many moves to each, which leaves
// the path's ends where they are. Either that shortens the path, or it keeps its length and
// shortens the first run.
type slide struct {
	first, middle, last int
	// The path stays legal if the middle run's new line is clear for this many more moves than the
	// run had. That is never, if nothing short of looking at more cells would show it.
	margin int
}

const never = math.MaxInt32

// A cut takes the place of the two moves at a bend, with so many in one direction. That may add a turn.
type cut struct {
	direction compass.Direction
	// moves is 0 if there is no such cut.
	moves int
	// always says that the cut is legal wherever the bend is.
	always bool
}

// exchanges are all the ways to better a path in the open, by the directions of its runs.
type exchanges struct {
	cuts   [8][8]cut
	slides [8][8][8]slide
}

// A footing is what decides which moves are legal beside others.
type footing struct {
	corners      grid.Corners
	someOccupied bool
}

var exchangesByFooting sync.Map

func (f footing) exchanges() *exchanges {
	if known, ok := exchangesByFooting.Load(f); ok {
		return known.(*exchanges)
	}
	x := new(exchanges)
	for a, first := range compass.Offsets {
		for b, middle := range compass.Offsets {
			x.cuts[a][b] = f.findCut(first, middle)
			for c, last := range compass.Offsets {
				if first.Cross(middle) != 0 && middle.Cross(last) != 0 {
					x.slides[a][b][c] = f.findSlide(first, middle, last)
				}
			}
		}
	}
	exchangesByFooting.Store(f, x)
	return x
}

func (f footing) findSlide(first, middle, last grid.Offset) slide {
	s := slide{middle.Cross(last), last.Cross(first), first.Cross(middle), never}
	scale := 1
	if (s.first|s.middle|s.last)%2 == 0 {
		scale = 2
	}
	if longer := float64(s.first)*first.Length() + float64(s.middle)*middle.Length() + float64(s.last)*last.Length(); longer > 0 || longer == 0 && s.first > 0 {
		scale = -scale
	}
	s.first, s.middle, s.last = s.first/scale, s.middle/scale, s.last/scale
	// When the middle run begins, all that is known of the last is that it has a move.
	for margin := s.middle + 2; margin >= s.middle && s.last >= -1; margin-- {
		// A middle run of one move shows the least of the ground.
		known := f.newGround()
		known.walk(known.walk(grid.Cell{}, middle, 1), last, 1)
		known.walk(grid.Cell{}.Plus(first.Times(s.first)), middle, 1+margin)
		if known.allows(grid.Cell{}.Plus(middle).Plus(last.Times(-s.last)), last, s.last) {
			s.margin = margin
		}
	}
	return s
}

func (f footing) findCut(before, after grid.Offset) cut {
	known := f.newGround()
	across := grid.Cell{}.To(known.walk(known.walk(grid.Cell{}, before, 1), after, 1))
	for d, step := range compass.Offsets {
		if moves := across.Reach(); moves > 0 && step.Times(moves) == across {
			return cut{compass.Direction(d), moves, known.allows(grid.Cell{}, step, moves)}
		}
	}
	return cut{}
}

// A ground is what some legal moves show of the cells around them.
type ground struct {
	corners         grid.Corners
	open, enterable map[grid.Cell]bool
}

func (f footing) newGround() ground {
	g := ground{f.corners, map[grid.Cell]bool{}, map[grid.Cell]bool{}}
	if !f.someOccupied {
		g.enterable = g.open
	}
	return g
}

func beside(from grid.Cell, step grid.Offset) [2]grid.Cell {
	return [2]grid.Cell{{Row: from.Row + step.DRow, Col: from.Col}, {Row: from.Row, Col: from.Col + step.DCol}}
}

func (g ground) walk(at grid.Cell, step grid.Offset, count int) grid.Cell {
	for range count {
		if g.corners == grid.BothOpen {
			for _, c := range beside(at, step) {
				g.open[c] = true
			}
		}
		g.open[at] = true
		at = at.Plus(step)
		g.open[at], g.enterable[at] = true, true
	}
	return at
}

func (g ground) allows(at grid.Cell, step grid.Offset, count int) bool {
	for range count {
		open := grid.AnyCorners
		for _, c := range beside(at, step) {
			if g.open[c] {
				open++
			}
		}
		if at = at.Plus(step); !g.enterable[at] || open < g.corners {
			return false
		}
	}
	return true
}
