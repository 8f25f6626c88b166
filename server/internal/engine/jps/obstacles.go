package jps

import (
	"slices"
	"sort"

	"example.com/gridpath/server/internal/grid"
)

// obstacles are cells that stand in one searcher's way alone, a word at a time, by row. The
// surveys that see one are made for that searcher, and leave the graph as it was for the next.
type obstacles []word

type word struct {
	first grid.Cell
	bits  uint64
}

// obstaclesIn returns the cells in which a world differs from some lasting open cells.
func obstaclesIn(w *grid.World, lasting grid.Bitmap) (found obstacles) {
	for _, now := range [...]grid.Bitmap{w.OpenCells, w.Entries()} {
		if &now[0] != &lasting[0] {
			for first, bits := range now.Differences(lasting) {
				found = append(found, word{first, bits})
			}
		}
		lasting = now
	}
	slices.SortFunc(found, func(a, b word) int { return a.first.Row - b.first.Row })
	return found
}

// touch reports whether any lies in an area.
func (o obstacles) touch(area grid.Rect) bool {
	for _, w := range o[sort.Search(len(o), func(i int) bool { return o[i].first.Row >= area.Top }):] {
		if w.first.Row >= area.Bottom {
			break
		}
		left, right := max(area.Left-w.first.Col, 0), max(w.first.Col+64-area.Right, 0)
		if w.bits>>left<<left<<right != 0 {
			return true
		}
	}
	return false
}
