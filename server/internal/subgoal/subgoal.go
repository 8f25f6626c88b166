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
	"slices"

	"example.com/gridpath/server/internal/cellgraph"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
	"example.com/gridpath/server/internal/search"
)

// A Graph is a hierarchy.Graph of subgoals.
type Graph struct {
	world    *grid.World
	subgoals cellgraph.Numbering
	// A look along open stops at walls, along plain at subgoals too, and along
	// unforced at walls and jump points.
	open, plain, unforced lanes
	// coast marks, for each diagonal, the cells that have no jump point along either
	// of its two lines, and that it can be followed from.
	coast              [4]grid.Bitmap
	straight, diagonal float64
}

var diagonals = [4]grid.Offset{{DRow: -1, DCol: -1}, {DRow: -1, DCol: 1}, {DRow: 1, DCol: -1}, {DRow: 1, DCol: 1}}

// Suits reports whether a world has the ground and moves that subgoals need.
func Suits(w *grid.World) bool {
	return w.Uniform() && !w.Turns.Matter() && slices.EqualFunc(w.Moves, grid.Octile(grid.BothOpen), grid.Move.Equal)
}

// Bytes returns the memory that the graph holds.
func (g *Graph) Bytes() int64 {
	w := g.world
	return g.subgoals.Bytes() + 8*grid.BitmapBytes(w.Width, w.Height) + 4*grid.BitmapBytes(w.Height, w.Width)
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
