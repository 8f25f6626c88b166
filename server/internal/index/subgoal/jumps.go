package subgoal

import (
	"math/bits"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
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
func (g *Graph) Ends(links []ch.Link, from grid.Cell) []ch.Link {
	// Reading the heads of all four lists first lets the waits for memory overlap.
	nodes, start := g.jumps.nodes, g.jumps.start[g.index(from)]
	heads := [4]int32{nodes[start[0]], nodes[start[1]], nodes[start[2]], nodes[start[3]]}
	for i, node := range heads {
		for at := start[i] + 1; node != none; node, at = nodes[at], at+1 {
			links = append(links, ch.Link{Node: node, Cost: g.price(from, g.Cell(node))})
		}
	}
	return links
}

func (g *Graph) index(c grid.Cell) int { return c.Row*g.world.Width + c.Col }

func (g *Graph) listJumps(meter work.Meter) error {
	w, scratch := g.world, work.Account{Meter: meter}
	defer scratch.Close()
	table, err := jps.NewTable(&scratch, w)
	if err != nil {
		return err
	}
	if err := meter.Reserve(cellBytes * int64(w.Width*w.Height)); err != nil {
		return err
	}
	g.jumps.start = make([][4]uint32, w.Width*w.Height)
	// The first pass only counts, so that the lists need never be copied to grow.
	l := lister{Graph: g, table: table, pace: work.Pace(meter)}
	if err := l.listAll(); err != nil {
		return err
	}
	if err := meter.Reserve(4 * int64(l.listed)); err != nil {
		return err
	}
	g.jumps.nodes, l.listed = make([]int32, l.listed), 0
	return l.listAll()
}

// A lister goes through the jump lists' entries, and stores them if there is room.
type lister struct {
	*Graph
	table  *jps.Table
	pace   work.Pacer
	listed uint32
}

func (l *lister) listAll() error {
	w := l.world
	for row := range w.Height {
		for i, d := range diagonals {
			move := w.MoveAt(d.Times(-1))
			for word, open := range w.OpenCells[row] {
				first := grid.Cell{Row: row, Col: 64 * word}
				for heads := open &^ w.Legal(move, first); heads != 0; heads &= heads - 1 {
					if err := l.pace.Spend(32 * l.listAlong(first.Plus(grid.Offset{DCol: bits.TrailingZeros64(heads)}), i)); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// listAlong makes the list for a diagonal from its first cell, and returns how many
// cells it has.
func (l *lister) listAlong(at grid.Cell, diagonal int) (length int) {
	j, d := &l.jumps, diagonals[diagonal]
	sides := compass.Sides(compass.Towards(d))
	for more := true; more; at, length = at.Plus(d), length+1 {
		if j.nodes != nil {
			j.start[l.index(at)][diagonal] = l.listed
		}
		for _, side := range sides {
			if steps, ok := l.table.JumpPoint(at, side); ok {
				l.add(l.subgoals.Of(at.Plus(compass.Offsets[side].Times(steps))))
			}
		}
		more = l.mayStep(at, d)
	}
	l.add(none)
	return length
}

func (l *lister) add(node int32) {
	if l.jumps.nodes != nil {
		l.jumps.nodes[l.listed] = node
	}
	l.listed++
}
