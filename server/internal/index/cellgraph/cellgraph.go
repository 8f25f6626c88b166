// Package cellgraph presents a world as a plain graph, for a hierarchy.
//
// When turns are free, a node is an open cell and a link is a move. When they
// are not, moves must come in opposite pairs, each pair an axis, and all changes
// of axis must cost the same. A node is then a cell with an axis, and a turn is a
// link between two nodes of one cell. That needs half the nodes of a cell with a
// heading, and far fewer links. It would let a path turn back for nothing, but no
// cheapest path does: it would retrace a step that it need not have taken. That
// holds only for queries with no headings.
//
// One of the grid's own links leaves no heading, so it joins every axis to every axis.
package cellgraph

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Graph is a ch.Network. Node n stands on open cell n / len(axes).
type Graph struct {
	world *grid.World
	open  Numbering
	axes  [][]int // the moves along each axis; with free turns, one axis has all
	turn  float64
}

// Supports is what a hierarchy over the graph is exact under. Over free steps, its
// paths could loop.
const Supports = grid.FourWay | grid.EightWay | grid.OtherMoves | grid.CutCorners | grid.UnequalMoves | grid.ClearOffsets |
	grid.ManyMoves | grid.FarMoves | grid.VastPrices | grid.Weighted | grid.Bodied | grid.FreeTurns | grid.AxisTurns | grid.BarredTurns |
	grid.ManyGoals | grid.Hexagonal | grid.Wrapped | grid.Linked

// New presents a world that it Supports.
func New(meter work.Meter, w *grid.World) (*Graph, error) {
	open, err := Number(meter, w.OpenCells)
	g := &Graph{world: w, open: open}
	if !w.Turns.Matter() {
		g.axes = [][]int{make([]int, len(w.Moves))}
		for move := range w.Moves {
			g.axes[0][move] = move
		}
		return g, err
	}
	for move, m := range w.Moves {
		if back := w.MoveAt(m.Times(-1)); move < back {
			g.axes = append(g.axes, []int{move, back})
		}
	}
	g.turn = w.TurnPrices(g.axes[0][0])[g.axes[1][0]]
	return g, err
}

// Bytes returns the memory that the graph holds.
func (g *Graph) Bytes() int64 { return g.open.Bytes() }

// Nodes implements ch.Graph.
func (g *Graph) Nodes() int { return g.open.Len() * len(g.axes) }

// Whole implements ch.Graph.
func (g *Graph) Whole() bool { return g.world.Whole }

// Symmetric implements ch.Graph.
func (g *Graph) Symmetric() bool { return g.world.Symmetric() }

// Cell returns the cell that a node stands on.
func (g *Graph) Cell(node int32) grid.Cell { return g.open.Cell(node / int32(len(g.axes))) }

// Links implements ch.Graph.
func (g *Graph) Links(links []ch.Link, node int32) []ch.Link {
	w, axes := g.world, int32(len(g.axes))
	from, axis := g.Cell(node), node%axes
	for _, move := range g.axes[axis] {
		if w.Legal(move, from)&1 != 0 {
			to := w.Step(from, w.Moves[move].Offset)
			links = append(links, ch.Link{Node: g.open.Of(to)*axes + axis, Cost: w.StepPrice(move, from, to)})
		}
	}
	for link, price := range OpenLinks(w, from) {
		for other := range axes {
			links = append(links, ch.Link{Node: g.open.Of(w.Links[link].To)*axes + other, Cost: price})
		}
	}
	for other := range axes {
		if other != axis {
			links = append(links, ch.Link{Node: node - axis + other, Cost: g.turn})
		}
	}
	return links
}

// Legs implements ch.Graph.
func (g *Graph) Legs(legs []route.Leg, from, to int32) []route.Leg {
	w, a, b := g.world, g.Cell(from), g.Cell(to)
	if a == b {
		return legs
	}
	if !w.Traits().Any(grid.Irregular) {
		return route.AppendLeg(legs, a.To(b), 1)
	}
	link, price := CheapestLink(w, a, b)
	if axes := int32(len(g.axes)); from%axes == to%axes {
		for _, move := range g.axes[from%axes] {
			if o := w.Moves[move].Offset; w.Step(a, o) == b && w.Legal(move, a)&1 != 0 && w.StepPrice(move, a, b) <= price {
				return route.AppendLeg(legs, o, 1)
			}
		}
	}
	return append(legs, route.LinkLeg(w, link))
}

// Ends appends the nodes of an open cell, where a path from it or to it joins the
// graph.
func (g *Graph) Ends(links []ch.Link, c grid.Cell) []ch.Link {
	for axis := range g.axes {
		links = append(links, ch.Link{Node: g.open.Of(c)*int32(len(g.axes)) + int32(axis)})
	}
	return links
}

// Leave appends nothing: a start's Ends stand on it.
func (*Graph) Leave(legs []route.Leg, _, _ grid.Cell) []route.Leg { return legs }

// Arrive appends nothing: a goal's Ends stand on it.
func (*Graph) Arrive(legs []route.Leg, _, _ grid.Cell) []route.Leg { return legs }

// Bypass returns cost: every path follows the graph.
func (*Graph) Bypass(_ grid.Cell, _ []ch.Link, _ grid.Cell, cost float64) (float64, grid.Cell) {
	return cost, grid.Cell{}
}

// NewBypasses finds none either.
func (*Graph) NewBypasses(work.Meter, []grid.Cell) (ch.Bypasses, error) { return noBypasses{}, nil }

type noBypasses struct{}

func (noBypasses) Lower(grid.Cell, []ch.Link, []float64) int { return 0 }
