// Package subgoal reduces uniform ground, under eight-way moves that cut no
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
//
// The ends of the grid's own links count as subgoals and as jump points. Between two such links
// a path is a walk like any other, so all of this still holds, in a graph that is now directed.
package subgoal

import (
	"math"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/cellgraph"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Graph is a ch.Network of subgoals.
type Graph struct {
	world              *grid.World
	subgoals           cellgraph.Numbering
	jumps              jumpLists
	table              *jps.Table
	sight              Sight
	straight, diagonal float64
}

var (
	octile    = compass.Rules{Corners: grid.BothOpen}
	diagonals = [4]grid.Offset{{DRow: -1, DCol: -1}, {DRow: -1, DCol: 1}, {DRow: 1, DCol: -1}, {DRow: 1, DCol: 1}}
)

// Supports is what a hierarchy over the graph is exact under.
const Supports = grid.EightWay | compass.Supports&^grid.CutCorners | grid.ManyGoals | grid.Linked | grid.VastPrices

// New finds the subgoals and jump points of a world that it Supports.
func New(meter work.Meter, w *grid.World) (*Graph, error) {
	return build(meter, w, listedRowShift(w))
}

func build(meter work.Meter, w *grid.World, rowShift int) (*Graph, error) {
	g, err := withoutJumps(meter, w)
	if err != nil {
		return nil, err
	}
	g.jumps.rowShift = rowShift
	return g, g.listJumps(meter)
}

func withoutJumps(meter work.Meter, w *grid.World) (*Graph, error) {
	g, open := &Graph{world: w, straight: w.LightestPrice(grid.Offset{DCol: 1}), diagonal: w.LightestPrice(diagonals[0])}, w.OpenCells
	table, err := jps.NewTable(meter, w)
	if err != nil {
		return nil, err
	}
	g.table = table
	subgoals, err := open.Derive(meter, func(c grid.Cell) uint64 { return In(open, c) | table.LinkEnds(c) })
	if err != nil {
		return nil, err
	}
	g.subgoals, err = cellgraph.Number(meter, subgoals)
	if err != nil {
		return nil, err
	}
	plain, err := open.Derive(meter, func(c grid.Cell) uint64 { return open.Word(c) &^ subgoals.Word(c) })
	if err != nil {
		return nil, err
	}
	g.sight = Sight{Rules: octile, Open: open}
	g.sight.Plain, err = lanes.New(meter, plain, w.Width)
	return g, err
}

// Bytes returns the memory that the graph holds.
func (g *Graph) Bytes() int64 {
	w := g.world
	return g.subgoals.Bytes() + g.jumps.bytes() + g.table.Bytes() + g.sight.Plain.Bytes() + grid.BitmapBytes(w.Width, w.Height)
}

// Nodes implements ch.Graph.
func (g *Graph) Nodes() int { return g.subgoals.Len() }

// Links implements ch.Graph.
func (g *Graph) Links(links []ch.Link, node int32) []ch.Link {
	from := g.Cell(node)
	g.sight.From(from, func(to grid.Cell) {
		links = append(links, ch.Link{Node: g.subgoals.Of(to), Cost: g.price(from, to)})
	})
	for link, price := range cellgraph.OpenLinks(g.world, from) {
		links = append(links, ch.Link{Node: g.subgoals.Of(g.world.Links[link].To), Cost: price})
	}
	return links
}

// Symmetric implements ch.Graph.
func (g *Graph) Symmetric() bool { return g.world.Symmetric() }

// Whole implements ch.Graph.
func (g *Graph) Whole() bool { return g.world.Whole }

// Cell returns the cell that a node stands on.
func (g *Graph) Cell(node int32) grid.Cell { return g.subgoals.Cell(node) }

// Legs implements ch.Graph.
func (g *Graph) Legs(legs []route.Leg, from, to int32) []route.Leg {
	a, b := g.Cell(from), g.Cell(to)
	if link, price := cellgraph.CheapestLink(g.world, a, b); grid.IsFinite(price) && g.walkCost(a, b, price) > price {
		return append(legs, route.LinkLeg(g.world, link))
	}
	return g.Leave(legs, a, b)
}

// Leave appends the moves from a path's start to a cell, diagonals first.
func (g *Graph) Leave(legs []route.Leg, start, to grid.Cell) []route.Leg {
	diagonal, straight := octile.Legs(start.To(to))
	return route.AppendLeg(route.AppendLeg(legs, diagonal.Offset, diagonal.Count), straight.Offset, straight.Count)
}

// Arrive appends the moves from a cell to a path's goal, diagonals last.
func (g *Graph) Arrive(legs []route.Leg, from, goal grid.Cell) []route.Leg {
	diagonal, straight := octile.Legs(from.To(goal))
	return route.AppendLeg(route.AppendLeg(legs, straight.Offset, straight.Count), diagonal.Offset, diagonal.Count)
}

// Bypass looks for a path cheaper than cost that uses no link: one that Leaves the
// start for a cell and Arrives from there. ends are the start's Ends.
func (g *Graph) Bypass(start grid.Cell, ends []ch.Link, goal grid.Cell, cost float64) (least float64, via grid.Cell) {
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
	cost := g.price(from, to)
	if cost > limit {
		return math.Inf(1)
	}
	diagonal, straight := octile.Legs(from.To(to))
	if g.table.Open().Look(to, straight.Times(-1), straight.Count) < straight.Count || !octile.Walks(g.world.OpenCells, from, diagonal) {
		return math.Inf(1)
	}
	return cost
}

func (g *Graph) mayStep(from grid.Cell, diagonal grid.Offset) bool {
	return octile.Walks(g.world.OpenCells, from, route.Leg{Offset: diagonal, Count: 1})
}

// price returns the cost between two cells with no walls in the way.
func (g *Graph) price(from, to grid.Cell) float64 {
	rows, cols := max(from.Row-to.Row, to.Row-from.Row), max(from.Col-to.Col, to.Col-from.Col)
	return g.diagonal*float64(min(rows, cols)) + g.straight*float64(max(rows-cols, cols-rows))
}
