// Package cellgraph presents a world as a plain graph, for a hierarchy.
//
// When turns are free, a node is an open cell and a link is a move. When they
// are not, moves must come in opposite pairs, each pair an axis, and all changes
// of axis must cost the same. A node is then a cell with an axis, and a turn is a
// link between two nodes of one cell. That needs half the nodes of a cell with a
// heading, and far fewer links. It would let a path turn back for nothing, but no
// cheapest path does: it would retrace a step that it need not have taken. That
// holds only for queries with no headings.
package cellgraph

import (
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// A Graph is a hierarchy.Graph. Node n stands on open cell n / len(axes).
type Graph struct {
	world *grid.World
	open  Numbering
	axes  [][]int // the moves along each axis; with free turns, one axis has all
	turn  float64
}

// Suits reports whether a world can be presented as a Graph.
func Suits(w *grid.World) bool {
	_, _, ok := findAxes(w)
	return ok
}

// New presents a world that Suits.
func New(meter work.Meter, w *grid.World) (*Graph, error) {
	open, err := Number(meter, w.OpenCells)
	axes, turn, _ := findAxes(w)
	return &Graph{w, open, axes, turn}, err
}

func findAxes(w *grid.World) (axes [][]int, turn float64, ok bool) {
	if !w.Turns.Matter() {
		all := make([]int, len(w.Moves))
		for move := range all {
			all[move] = move
		}
		return [][]int{all}, 0, true
	}
	var turns, steps []float64
	for move, m := range w.Moves {
		back := w.MoveAt(m.Times(-1))
		for other, o := range w.Moves {
			if m.Cross(o.Offset) != 0 {
				turns = append(turns, w.TurnPrices(move)[other])
			} else if other != move && other != back {
				return nil, 0, false
			}
		}
		if back < 0 {
			return nil, 0, false
		}
		if steps = append(steps, w.MovePrice(move)); move < back {
			axes = append(axes, []int{move, back})
		}
	}
	if len(turns) == 0 || slices.Min(turns) != slices.Max(turns) {
		return nil, 0, false
	}
	// A retraced step must cost enough to show in any total, despite rounding.
	const widestRatio = 1e4
	dearest := max(turns[0], slices.Max(steps)*w.Heaviest)
	return axes, turns[0], dearest < widestRatio*slices.Min(steps)*w.Lightest
}

// Bytes returns the memory that the graph holds.
func (g *Graph) Bytes() int64 { return g.open.Bytes() }

// Nodes implements hierarchy.Graph.
func (g *Graph) Nodes() int { return g.open.Len() * len(g.axes) }

// Whole implements hierarchy.Graph.
func (g *Graph) Whole() bool { return g.world.Whole }

// Symmetric implements hierarchy.Graph.
func (g *Graph) Symmetric() bool { return g.world.Symmetric() }

// Cell returns the cell that a node stands on.
func (g *Graph) Cell(node int32) grid.Cell { return g.open.Cell(node / int32(len(g.axes))) }

// Links implements hierarchy.Graph.
func (g *Graph) Links(links []hierarchy.Link, node int32) []hierarchy.Link {
	w, axes := g.world, int32(len(g.axes))
	from, axis := g.Cell(node), node%axes
	for _, move := range g.axes[axis] {
		if w.Legal(move, from)&1 != 0 {
			to := from.Plus(w.Moves[move].Offset)
			links = append(links, hierarchy.Link{Node: g.open.Of(to)*axes + axis, Cost: w.MovePrice(move) * w.Weight(to)})
		}
	}
	for other := range axes {
		if other != axis {
			links = append(links, hierarchy.Link{Node: node - axis + other, Cost: g.turn})
		}
	}
	return links
}

// Legs implements hierarchy.Graph.
func (g *Graph) Legs(legs []search.Leg, from, to int32) []search.Leg {
	if move := g.Cell(from).To(g.Cell(to)); move != (grid.Offset{}) {
		return search.AppendLeg(legs, move, 1)
	}
	return legs
}

// Ends appends the nodes of an open cell, where a path from it or to it joins the
// graph.
func (g *Graph) Ends(links []hierarchy.Link, c grid.Cell) []hierarchy.Link {
	for axis := range g.axes {
		links = append(links, hierarchy.Link{Node: g.open.Of(c)*int32(len(g.axes)) + int32(axis)})
	}
	return links
}

// Leave appends nothing: a start's Ends stand on it.
func (*Graph) Leave(legs []search.Leg, _, _ grid.Cell) []search.Leg { return legs }

// Arrive appends nothing: a goal's Ends stand on it.
func (*Graph) Arrive(legs []search.Leg, _, _ grid.Cell) []search.Leg { return legs }

// Bypass returns cost: every path follows the graph.
func (*Graph) Bypass(_ grid.Cell, _ []hierarchy.Link, _ grid.Cell, cost float64) (float64, grid.Cell) {
	return cost, grid.Cell{}
}
