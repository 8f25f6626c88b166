package subgoal

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
	"example.com/gridpath/server/internal/work"
)

const none = -1

// jumpLists give each cell its jump points. Those found by following a diagonal
// from a cell are the ones in line with it, and then all that the next cell finds.
// So the cells along a diagonal share one list, each from a different position.
type jumpLists struct {
	start [][4]uint32 // by cell and diagonal: a position in nodes
	nodes []int32     // each list ends with none
}

const cellBytes = 16

func (j *jumpLists) bytes() int64 { return int64(cellBytes*len(j.start) + 4*cap(j.nodes)) }

// Ends appends the jump points of an open cell, where a path from it or to it
// joins the graph. Some come twice.
func (g *Graph) Ends(links []hierarchy.Link, from grid.Cell) []hierarchy.Link {
	// Reading the heads of all four lists first lets the waits for memory overlap.
	nodes, start := g.jumps.nodes, g.jumps.start[g.index(from)]
	heads := [4]int32{nodes[start[0]], nodes[start[1]], nodes[start[2]], nodes[start[3]]}
	for i, node := range heads {
		for at := start[i] + 1; node != none; node, at = nodes[at], at+1 {
			links = append(links, hierarchy.Link{Node: node, Cost: g.price(from, g.Cell(node))})
		}
	}
	return links
}

func (g *Graph) index(c grid.Cell) int { return c.Row*g.world.Width + c.Col }

func (g *Graph) listJumps(meter work.Meter) error {
	w, pace := g.world, work.Pace(meter)
	cells := w.Width * w.Height
	if err := meter.Reserve(2 * cellBytes * int64(cells)); err != nil {
		return err
	}
	defer meter.Release(cellBytes * int64(cells))
	inLine, listed, err := g.jumpsInLine(&pace)
	if err != nil {
		return err
	}
	if err := meter.Reserve(4 * int64(listed)); err != nil {
		return err
	}
	g.jumps = jumpLists{make([][4]uint32, cells), make([]int32, 0, listed)}
	for row := range w.Height {
		for i, d := range diagonals {
			for col, length := 0, 0; col < w.Width; col, length = col+1, 0 {
				if at := (grid.Cell{Row: row, Col: col}); w.Open(at) && !g.mayStep(at, d.Times(-1)) {
					length = g.listAlong(at, i, inLine)
				}
				if err := pace.Spend(8 + 32*length); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// listAlong makes the list for a diagonal from its first cell, and returns how many
// cells it has.
func (g *Graph) listAlong(at grid.Cell, diagonal int, inLine [][4]int32) (length int) {
	j, d := &g.jumps, diagonals[diagonal]
	inRow, inCol := sidesOf(d)
	for more := true; more; at, length = at.Plus(d), length+1 {
		j.start[g.index(at)][diagonal] = uint32(len(j.nodes))
		for _, side := range [2]int{inRow, inCol} {
			if node := inLine[g.index(at)][side]; node != none {
				j.nodes = append(j.nodes, node)
			}
		}
		more = g.mayStep(at, d)
	}
	j.nodes = append(j.nodes, none)
	return length
}

// jumpsInLine returns, by cell and straight direction, the jump point there or none.
// It also returns how many entries the lists will have.
func (g *Graph) jumpsInLine(pace *work.Pacer) (inLine [][4]int32, listed int, err error) {
	w := g.world
	inLine = make([][4]int32, w.Width*w.Height)
	for i, ahead := range straights {
		for n := range inLine {
			if ahead.DRow+ahead.DCol > 0 { // the cell ahead must be done first
				n = len(inLine) - 1 - n
			}
			if err := pace.Spend(32); err != nil {
				return nil, 0, err
			}
			at := grid.Cell{Row: n / w.Width, Col: n % w.Width}
			if inLine[n][i] = none; !w.Open(at) {
				continue
			}
			if next := at.Plus(ahead); w.Open(next) {
				if inLine[n][i] = inLine[g.index(next)][i]; g.passesCorner(at, ahead) {
					inLine[n][i] = g.subgoals.Of(next)
				}
			}
			if inLine[n][i] != none {
				listed += 2 // once for each diagonal beside it
			}
			if !g.mayStep(at, diagonals[i]) {
				listed++ // the end of a list
			}
		}
	}
	return inLine, listed, nil
}

// passesCorner reports whether a straight step has a wall beside it before and not after.
func (g *Graph) passesCorner(from grid.Cell, ahead grid.Offset) bool {
	w, side := g.world, grid.Offset{DRow: ahead.DCol, DCol: ahead.DRow}
	left, right := from.Plus(side), from.Plus(side.Times(-1))
	return !w.Open(left) && w.Open(left.Plus(ahead)) || !w.Open(right) && w.Open(right.Plus(ahead))
}
