package subgoal

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
)

// Links implements hierarchy.Graph. It looks along the row and the column, and
// does so again from each cell of each diagonal, never further than from the cell
// before: what stopped one look lies on a walk to everything beyond it.
func (g *Graph) Links(links []hierarchy.Link, node int32) []hierarchy.Link {
	s, from := sight{g, &g.plain, links}, g.Cell(node)
	var rowRoom, colRoom [2]int
	for i, step := range steps {
		rowRoom[i], colRoom[i] = s.alongRow(from, step, unlimited, 0), s.alongCol(from, step, unlimited, 0)
	}
	for _, d := range diagonals {
		cols, rows := rowRoom[way(d.DCol)], colRoom[way(d.DRow)]
		for at, count := from, 1; g.mayStep(at, d); count++ {
			if at = at.Plus(d); !g.plain.byRow[0].Has(at) {
				s.note(at, count, 0)
				break
			}
			cols, rows = s.alongRow(at, d.DCol, cols, count), s.alongCol(at, d.DRow, rows, count)
		}
	}
	return s.links
}

// Ends appends the jump points of an open cell, where a path from it or to it
// joins the graph.
func (g *Graph) Ends(links []hierarchy.Link, from grid.Cell) []hierarchy.Link {
	s := sight{g, &g.unforced, links}
	for _, step := range steps {
		s.alongRow(from, step, unlimited, 0)
		s.alongCol(from, step, unlimited, 0)
	}
	for i, d := range diagonals {
		coast := g.coast[i]
		for at, count := from, 1; g.mayStep(at, d); count++ {
			for at = at.Plus(d); coast[at.Row][at.Col>>6]>>(at.Col&63)&1 != 0; count++ {
				at = at.Plus(d)
			}
			s.alongRow(at, d.DCol, unlimited, count)
			s.alongCol(at, d.DRow, unlimited, count)
		}
	}
	return s.links
}

// steps are the two ways along a row or a column.
var steps = [2]int{-1, 1}

const unlimited = 1 << 30

func (g *Graph) mayStep(from grid.Cell, d grid.Offset) bool {
	open, to := g.world.OpenCells, from.Plus(d)
	return open.Has(to) && open.Has(grid.Cell{Row: from.Row, Col: to.Col}) && open.Has(grid.Cell{Row: to.Row, Col: from.Col})
}

// A sight collects the subgoals that end looks along some lanes.
type sight struct {
	*Graph
	lanes *lanes
	links []hierarchy.Link
}

// alongRow returns how many cells a look passes, at most limit, and notes the
// subgoal that stops it sooner.
func (s *sight) alongRow(from grid.Cell, step, limit, diagonals int) int {
	passed := onesBeside(s.lanes.byRow[way(step)][from.Row], from.Col, step, limit)
	if stop := (grid.Cell{Row: from.Row, Col: from.Col + step*(passed+1)}); passed < limit && s.world.Open(stop) {
		s.note(stop, diagonals, passed+1)
	}
	return passed
}

func (s *sight) alongCol(from grid.Cell, step, limit, diagonals int) int {
	passed := onesBeside(s.lanes.byCol[way(step)][from.Col], from.Row, step, limit)
	if stop := (grid.Cell{Row: from.Row + step*(passed+1), Col: from.Col}); passed < limit && s.world.Open(stop) {
		s.note(stop, diagonals, passed+1)
	}
	return passed
}

func (s *sight) note(subgoal grid.Cell, diagonals, straights int) {
	s.links = append(s.links, hierarchy.Link{Node: s.subgoals.Of(subgoal), Cost: s.price(diagonals, straights)})
}

// lanes mark the cells that a look passes, for each way along rows and columns.
// In byCol, rows and columns are exchanged.
type lanes struct{ byRow, byCol [2]grid.Bitmap }

// way turns a step of -1 or 1 into an index.
func way(step int) int { return (step + 1) >> 1 & 1 }

// look returns how many cells a look in a straight direction passes, at most limit.
func (l *lanes) look(from grid.Cell, d grid.Offset, limit int) int {
	if d.DRow == 0 {
		return onesBeside(l.byRow[way(d.DCol)][from.Row], from.Col, d.DCol, limit)
	}
	return onesBeside(l.byCol[way(d.DRow)][from.Col], from.Row, d.DRow, limit)
}

// onesBeside counts the set bits that follow a position, upwards if step is 1 and
// downwards if it is -1, as far as limit.
func onesBeside(words []uint64, from, step, limit int) int {
	at := from + step
	i := at >> 6
	if uint(i) >= uint(len(words)) {
		return 0
	}
	if step > 0 {
		zeros := ^words[i] >> (at & 63) << (at & 63)
		for zeros == 0 && i+1 < len(words) && 64*i < at+limit {
			i++
			zeros = ^words[i]
		}
		return min(64*i+bits.TrailingZeros64(zeros)-at, limit)
	}
	zeros := ^words[i] << (^at & 63) >> (^at & 63)
	for zeros == 0 && i > 0 && 64*i > at-limit {
		i--
		zeros = ^words[i]
	}
	return min(at+1-64*i-bits.Len64(zeros), limit)
}
