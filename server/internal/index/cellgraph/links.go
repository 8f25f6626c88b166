package cellgraph

import (
	"iter"
	"math"

	"example.com/gridpath/server/internal/grid"
)

// OpenLinks yields the index and the price of each of a world's links that can be taken from a cell.
func OpenLinks(w *grid.World, from grid.Cell) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		if len(w.Links) == 0 {
			return
		}
		for _, link := range w.LinksFrom(from, 1) {
			if price := w.LinkPrice(int(link)); grid.IsFinite(price) && !yield(int(link), price) {
				return
			}
		}
	}
}

// CheapestLink returns the index and the price of a link between two cells, or +Inf if none is open.
func CheapestLink(w *grid.World, from, to grid.Cell) (cheapest int, least float64) {
	least = math.Inf(1)
	for link, price := range OpenLinks(w, from) {
		if w.Links[link].To == to && price < least {
			cheapest, least = link, price
		}
	}
	return cheapest, least
}
