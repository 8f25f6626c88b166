package subgoal

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
)

// Links implements ch.Graph. It looks along the row and the column, and
// does so again from each cell of each diagonal, never further than from the cell
// before: what stopped one look lies on a walk to everything beyond it.
func (g *Graph) Links(links []ch.Link, node int32) []ch.Link {
	from := g.Cell(node)
	note := func(stop grid.Cell) {
		if g.world.Open(stop) {
			links = append(links, ch.Link{Node: g.subgoals.Of(stop), Cost: g.price(from, stop)})
		}
	}
	look := func(at grid.Cell, straight, limit int) int {
		passed := g.plain.Look(at, straights[straight], limit)
		if passed < limit {
			note(at.Plus(straights[straight].Times(passed + 1)))
		}
		return passed
	}
	var room [len(straights)]int
	for i := range straights {
		room[i] = look(from, i, max(g.world.Width, g.world.Height))
	}
	for _, d := range diagonals {
		inRow, inCol := sidesOf(d)
		for at, cols, rows := from, room[inRow], room[inCol]; g.mayStep(at, d); {
			at = at.Plus(d)
			if !g.plain.Has(at) {
				note(at)
				break
			}
			cols, rows = look(at, inRow, cols), look(at, inCol, rows)
		}
	}
	return links
}
