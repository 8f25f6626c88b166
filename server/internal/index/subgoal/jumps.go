package subgoal

import (
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/work"
)

const none = -1

// jumpLists give each cell its jump points. Those found by following a diagonal
// from a cell are the ones in line with it, and then all that the next cell finds.
// So the cells along a diagonal share one list, each from a different position.
// The end of a link is its own jump point, and ends the list.
type jumpLists struct {
	start [][4]uint32 // by cell and diagonal: a position in nodes
	nodes []int32     // each list ends with none
	// start has only one row in 1<<rowShift. A cell on another scans its way to those.
	rowShift int
}

const cellBytes = 16

// listedRowShift lists every row, unless that would take a vast amount of memory.
func listedRowShift(w *grid.World) int {
	const mostBytesForAllRows, sparseShift = 256 << 20, 4
	if int64(w.Width*w.Height) <= mostBytesForAllRows/cellBytes {
		return 0
	}
	return sparseShift
}

func (j *jumpLists) hasRow(row int) bool { return row&(1<<j.rowShift-1) == 0 }

func (j *jumpLists) bytes() int64 { return int64(cellBytes*len(j.start) + 4*cap(j.nodes)) }

// Ends appends the jump points of an open cell, where a path from it or to it
// joins the graph. Some come twice.
func (g *Graph) Ends(links []ch.Link, from grid.Cell) []ch.Link {
	if !g.jumps.hasRow(from.Row) {
		return g.scanForEnds(links, from)
	}
	// Reading the heads of all four lists first lets the waits for memory overlap.
	nodes, start := g.jumps.nodes, g.jumps.start[g.index(from)]
	heads := [4]int32{nodes[start[0]], nodes[start[1]], nodes[start[2]], nodes[start[3]]}
	for i, head := range heads {
		if head != none {
			links = g.appendList(links, from, start[i])
		}
	}
	return links
}

func (g *Graph) appendList(links []ch.Link, from grid.Cell, at uint32) []ch.Link {
	for nodes := g.jumps.nodes; nodes[at] != none; at++ {
		links = append(links, ch.Link{Node: nodes[at], Cost: g.price(from, g.Cell(nodes[at]))})
	}
	return links
}

// scanForEnds is Ends for a cell on a row that is not listed.
func (g *Graph) scanForEnds(links []ch.Link, from grid.Cell) []ch.Link {
	for diagonal, d := range diagonals {
		for at, more := from, true; more; at, more = at.Plus(d), g.mayStep(at, d) {
			if g.jumps.hasRow(at.Row) {
				links = g.appendList(links, from, g.jumps.start[g.index(at)][diagonal])
				break
			}
			if g.table.IsLinkEnd(at) {
				links = append(links, ch.Link{Node: g.subgoals.Of(at), Cost: g.price(from, at)})
				break
			}
			for _, side := range compass.Sides(compass.Towards(d)) {
				if steps, found := g.table.Scan(at, side); found {
					end := at.Plus(compass.Offsets[side].Times(steps))
					links = append(links, ch.Link{Node: g.subgoals.Of(end), Cost: g.price(from, end)})
				}
			}
		}
	}
	return links
}

func (g *Graph) index(c grid.Cell) int { return c.Row>>g.jumps.rowShift*g.world.Width + c.Col }

func (g *Graph) listJumps(meter work.Meter) error {
	w := g.world
	cells := g.index(grid.Cell{Row: w.Height - 1, Col: w.Width})
	if err := meter.Reserve(cellBytes * int64(cells)); err != nil {
		return err
	}
	g.jumps.start = make([][4]uint32, cells)
	l := lister{Graph: g, pace: work.Pace(meter), next: make([][4]uint32, w.Width+w.Height), inCol: make([]lookout, w.Width)}
	// The first pass only counts, so that the lists need never be copied to grow.
	if err := l.listAll(); err != nil {
		return err
	}
	var total int64
	for diagonal := range diagonals {
		for line := range l.next {
			l.next[line][diagonal], total = uint32(total), total+int64(l.next[line][diagonal])
		}
	}
	if err := meter.Reserve(4 * total); err != nil {
		return err
	}
	g.jumps.nodes = make([]int32, total)
	return l.listAll()
}

// A lister goes through the jump lists' entries, and stores them if there is room. It
// takes all the lists of a diagonal a step further with each row.
type lister struct {
	*Graph
	pace work.Pacer
	// next is where an entry goes, by slanting line across the grid and by diagonal.
	next  [][4]uint32
	inCol []lookout
}

// A lookout holds the jump point, or none, that lies ahead of so many more cells of a line.
type lookout struct{ node, cells int32 }

func (l *lister) listAll() error {
	w := l.world
	for diagonal, d := range diagonals {
		for i := range w.Height {
			l.listRow(inOrder(i, w.Height, d.DRow), w.Height-1-i, diagonal)
			if err := l.pace.Spend(8 * w.Width); err != nil {
				return err
			}
		}
	}
	return nil
}

// inOrder returns the i-th of some positions, when going through them by a step of 1 or -1.
func inOrder(i, count, step int) int {
	if step < 0 {
		return count - 1 - i
	}
	return i
}

func (l *lister) listRow(row, rowsLeft, diagonal int) {
	w, j, d := l.world, &l.jumps, diagonals[diagonal]
	horizontal, vertical := compass.Towards(grid.Offset{DCol: d.DCol}), compass.Towards(grid.Offset{DRow: d.DRow})
	var inRow lookout
	listed := j.nodes != nil && j.hasRow(row)
	for i := range w.Width {
		at := grid.Cell{Row: row, Col: inOrder(i, w.Width, d.DCol)}
		if !w.Open(at) {
			continue
		}
		next, inCol := &l.next[i+rowsLeft][diagonal], &l.inCol[i]
		if listed {
			j.start[l.index(at)][diagonal] = *next
		}
		if inRow.cells == 0 {
			inRow = l.lookFrom(at, horizontal)
		}
		if inCol.cells == 0 {
			*inCol = l.lookFrom(at, vertical)
		}
		inRow.cells, inCol.cells = inRow.cells-1, inCol.cells-1
		if l.table.IsLinkEnd(at) {
			j.add(next, l.subgoals.Of(at))
			j.add(next, none)
			continue
		}
		if inRow.node != none {
			j.add(next, inRow.node)
		}
		if inCol.node != none {
			j.add(next, inCol.node)
		}
		// With cells left in both lines, those beside the step are open.
		if besideOpen := inRow.cells > 0 && inCol.cells > 0; !w.Open(at.Plus(d)) || !besideOpen && !l.mayStep(at, d) {
			j.add(next, none)
		}
	}
}

func (l *lister) lookFrom(at grid.Cell, straight compass.Direction) lookout {
	steps, found := l.table.Scan(at, straight)
	if !found {
		return lookout{none, int32(steps + 1)}
	}
	return lookout{l.subgoals.Of(at.Plus(compass.Offsets[straight].Times(steps))), int32(steps)}
}

func (j *jumpLists) add(next *uint32, node int32) {
	if j.nodes != nil {
		j.nodes[*next] = node
	}
	*next++
}
