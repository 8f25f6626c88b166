package subgoal

import (
	"math"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// In returns a bit for each of 64 cells from c rightwards, set where it is a subgoal.
func In(open grid.Bitmap, c grid.Cell) (word uint64) {
	for _, d := range diagonals {
		word |= open.Word(c.Plus(grid.Offset{DRow: d.DRow})) & open.Word(c.Plus(grid.Offset{DCol: d.DCol})) &^ open.Word(c.Plus(d))
	}
	return word & open.Word(c)
}

// A Sight finds the nodes that a cell sees, under four moves or eight that cut no corners.
// The nodes are the open cells that are not plain. They must include every subgoal.
type Sight struct {
	compass.Rules
	Open  grid.Bitmap
	Plain *lanes.Lanes
}

// From reports each node that an open cell sees, and returns how many words it read.
//
// It looks along the row and the column, and does so again from each cell of each sweep, never
// further than from the cell before: what stopped one look lies on a walk to everything beyond it.
func (s *Sight) From(from grid.Cell, see func(node grid.Cell)) (effort int) {
	look := func(at grid.Cell, d compass.Direction, limit int) int {
		step := compass.Offsets[d]
		passed := s.Plain.Look(at, step, limit)
		if stop := at.Plus(step.Times(passed + 1)); passed < limit && s.Open.Has(stop) {
			see(stop)
		}
		effort += 1 + passed/64
		return passed
	}
	var room [compass.Anywhere]int
	for d := compass.Up; d < compass.Anywhere; d += 2 {
		if !s.Sweeps(d) {
			room[d] = look(from, d, math.MaxInt32)
		}
	}
	for d := range compass.Anywhere {
		if !s.Sweeps(d) || s.FourWay && d.Diagonal() {
			continue
		}
		step, sides := compass.Offsets[d], compass.Sides(d)
		for at, a, b := from, room[sides[0]], room[sides[1]]; s.Walks(s.Open, at, route.Leg{Offset: step, Count: 1}); {
			at = at.Plus(step)
			if !s.Plain.Bitmap().Has(at) {
				see(at)
				break
			}
			a, b = look(at, sides[0], a), look(at, sides[1], b)
		}
	}
	return effort
}
