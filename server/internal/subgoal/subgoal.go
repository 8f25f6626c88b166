// Package subgoal reduces uniform ground, under octile moves that cut no
// corners, to the graph of its subgoals: the cells diagonally beside the convex
// corners of walls.
//
// A cheapest path bends only to get round a corner. So between any two cells,
// either every walk of octile length is free of walls, or some cheapest path
// passes through a subgoal. Splitting a path at subgoals for as long as that is
// possible leaves pieces between cells that see each other: no walk of octile
// length between them meets a wall or another subgoal. Linking the subgoals that
// see each other therefore keeps every cost between subgoals (Uras, Koenig and
// Hernández, 2013).
//
// A query's ends join the graph at their jump points, which are far fewer than
// the subgoals that they see. From any cell, some cheapest path takes its
// diagonal steps as early as it can, and so goes diagonally, then straight, until
// it ends or has just passed a corner (Harabor and Grastien, 2012). Such a cell
// is a jump point, and always a subgoal. Applied to the start, and then from the
// goal to the start's jump point, that leaves three kinds of cheapest path:
// through a jump point of each end, or of the start alone, or through none.
package subgoal

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/cellgraph"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// A Graph is a hierarchy.Graph of subgoals.
type Graph struct {
	world    *grid.World
	subgoals cellgraph.Numbering
	// A look along open stops at walls, along plain at subgoals too, and along
	// unforced at walls and jump points.
	open, plain, unforced lanes
	straight, diagonal    float64
}

var diagonals = [4]grid.Offset{{DRow: -1, DCol: -1}, {DRow: -1, DCol: 1}, {DRow: 1, DCol: -1}, {DRow: 1, DCol: 1}}

// Suits reports whether a world has the ground and moves that subgoals need.
func Suits(w *grid.World) bool {
	return w.Uniform() && !w.Turns.Matter() && slices.EqualFunc(w.Moves, grid.Octile(grid.BothOpen), grid.Move.Equal)
}

// New finds the subgoals of a world that Suits.
func New(meter work.Meter, w *grid.World) (*Graph, error) {
	d := deriver{meter: meter}
	byRow, byCol := w.OpenCells, d.transpose(w.OpenCells, w.Width)
	subgoals := d.derive(byRow, w.Width, subgoalsAt)
	plainByRow, plainByCol := d.derive(byRow, w.Width, plainAt), d.derive(byCol, w.Height, plainAt)
	g := &Graph{
		world: w, straight: w.StepCost * w.Lightest, diagonal: w.StepCost * math.Sqrt2 * w.Lightest,
		open:  lanes{[2]grid.Bitmap{byRow, byRow}, [2]grid.Bitmap{byCol, byCol}},
		plain: lanes{[2]grid.Bitmap{plainByRow, plainByRow}, [2]grid.Bitmap{plainByCol, plainByCol}},
	}
	for i, step := range [2]int{-1, 1} {
		unforced := func(open grid.Bitmap, c grid.Cell) uint64 { return unforcedAt(open, c, step) }
		g.unforced.byRow[i], g.unforced.byCol[i] = d.derive(byRow, w.Width, unforced), d.derive(byCol, w.Height, unforced)
	}
	if d.err != nil {
		return nil, d.err
	}
	g.subgoals, d.err = cellgraph.Number(meter, subgoals)
	return g, d.err
}

// The next three return a bit for each of 64 cells from c rightwards.

func subgoalsAt(open grid.Bitmap, c grid.Cell) (word uint64) {
	for _, d := range diagonals {
		word |= open.Word(c.Plus(grid.Offset{DRow: d.DRow})) & open.Word(c.Plus(grid.Offset{DCol: d.DCol})) &^ open.Word(c.Plus(d))
	}
	return word & open.Word(c)
}

func plainAt(open grid.Bitmap, c grid.Cell) uint64 { return open.Word(c) &^ subgoalsAt(open, c) }

// unforcedAt leaves out the cells where a walk along the row has just passed a corner.
func unforcedAt(open grid.Bitmap, c grid.Cell, step int) uint64 {
	word := open.Word(c)
	for _, side := range [2]int{-1, 1} {
		word &^= open.Word(c.Plus(grid.Offset{DRow: side})) &^ open.Word(c.Plus(grid.Offset{DRow: side, DCol: -step}))
	}
	return word
}

// A deriver makes bitmaps, and keeps its first failure.
type deriver struct {
	meter work.Meter
	err   error
}

func (d *deriver) blank(width, height int) (b grid.Bitmap) {
	if d.err == nil {
		b, d.err = grid.NewBitmap(d.meter, width, height)
	}
	return b
}

func (d *deriver) derive(from grid.Bitmap, width int, wordAt func(grid.Bitmap, grid.Cell) uint64) grid.Bitmap {
	made, pace := d.blank(width, len(from)), work.Pace(d.meter)
	for row := 0; row < len(from) && d.err == nil; row++ {
		for i := range made[row] {
			made[row][i] = wordAt(from, grid.Cell{Row: row, Col: 64 * i})
		}
		d.err = pace.Spend(width)
	}
	return made
}

func (d *deriver) transpose(from grid.Bitmap, width int) grid.Bitmap {
	made, pace := d.blank(len(from), width), work.Pace(d.meter)
	for row := 0; row < len(from) && d.err == nil; row++ {
		for i, word := range from[row] {
			for ; word != 0; word &= word - 1 {
				made[64*i+bits.TrailingZeros64(word)][row>>6] |= 1 << (row & 63)
			}
		}
		d.err = pace.Spend(4 * width)
	}
	return made
}

// Bytes returns the memory that the graph holds.
func (g *Graph) Bytes() int64 {
	w := g.world
	return g.subgoals.Bytes() + 4*grid.BitmapBytes(w.Width, w.Height) + 4*grid.BitmapBytes(w.Height, w.Width)
}

// Nodes implements hierarchy.Graph.
func (g *Graph) Nodes() int { return g.subgoals.Len() }

// Symmetric implements hierarchy.Graph.
func (g *Graph) Symmetric() bool { return true }

// Whole implements hierarchy.Graph.
func (g *Graph) Whole() bool { return g.world.Whole }

// Cell returns the cell that a node stands on.
func (g *Graph) Cell(node int32) grid.Cell { return g.subgoals.Cell(node) }

// Legs implements hierarchy.Graph.
func (g *Graph) Legs(legs []search.Leg, from, to int32) []search.Leg {
	return g.Leave(legs, g.Cell(from), g.Cell(to))
}

// Leave appends the moves from a path's start to a cell, diagonals first.
func (g *Graph) Leave(legs []search.Leg, start, to grid.Cell) []search.Leg {
	diagonal, straight := octileLegs(start, to)
	return search.AppendLeg(search.AppendLeg(legs, diagonal.Offset, diagonal.Count), straight.Offset, straight.Count)
}

// Arrive appends the moves from a cell to a path's goal, diagonals last.
func (g *Graph) Arrive(legs []search.Leg, from, goal grid.Cell) []search.Leg {
	diagonal, straight := octileLegs(from, goal)
	return search.AppendLeg(search.AppendLeg(legs, straight.Offset, straight.Count), diagonal.Offset, diagonal.Count)
}

// Bypass looks for a path cheaper than cost that uses no link: one that Leaves the
// start for a cell and Arrives from there. ends are the start's Ends.
func (g *Graph) Bypass(start grid.Cell, ends []hierarchy.Link, goal grid.Cell, cost float64) (least float64, via grid.Cell) {
	if direct := g.walkCost(start, goal, cost); direct < cost {
		return direct, goal
	}
	for _, end := range ends {
		at := g.Cell(end.Node)
		if total := end.Cost + g.walkCost(goal, at, cost-end.Cost); total < cost {
			cost, via = total, at
		}
	}
	return cost, via
}

// walkCost returns the cost of going between two open cells diagonals first, or
// +Inf if that is over limit or not legal.
func (g *Graph) walkCost(from, to grid.Cell, limit float64) float64 {
	diagonal, straight := octileLegs(from, to)
	cost := g.price(diagonal.Count, straight.Count)
	if cost > limit || g.open.look(to, straight.Times(-1), straight.Count) < straight.Count {
		return math.Inf(1)
	}
	for range diagonal.Count {
		if !g.mayStep(from, diagonal.Offset) {
			return math.Inf(1)
		}
		from = from.Plus(diagonal.Offset)
	}
	return cost
}

func (g *Graph) price(diagonals, straights int) float64 {
	return g.diagonal*float64(diagonals) + g.straight*float64(straights)
}

func octileLegs(from, to grid.Cell) (diagonal, straight search.Leg) {
	o := from.To(to)
	rows, cols := max(o.DRow, -o.DRow), max(o.DCol, -o.DCol)
	diagonal = search.Leg{Offset: grid.Offset{DRow: min(max(o.DRow, -1), 1), DCol: min(max(o.DCol, -1), 1)}, Count: min(rows, cols)}
	if rows > cols {
		return diagonal, search.Leg{Offset: grid.Offset{DRow: diagonal.DRow}, Count: rows - cols}
	}
	return diagonal, search.Leg{Offset: grid.Offset{DCol: diagonal.DCol}, Count: cols - rows}
}
