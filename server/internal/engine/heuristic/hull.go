package heuristic

import (
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A Facet measures an offset as Normal·offset / Divisor, which for no move is more
// than its price. Whole numbers keep the dot product free of cancellation.
type Facet struct {
	Normal  grid.Offset
	Divisor int
}

// Hull returns the facets of the convex hull of the moves, each divided by its price.
func Hull(moves []grid.Offset, prices []int) []Facet {
	var facets []Facet
	consider := func(normal grid.Offset, divisor int) {
		for k, move := range moves {
			if normal.Dot(move) > prices[k]*divisor {
				return
			}
		}
		common := grid.GCD(divisor, grid.GCD(normal.DRow, normal.DCol))
		facet := Facet{grid.Offset{DRow: normal.DRow / common, DCol: normal.DCol / common}, divisor / common}
		if !slices.Contains(facets, facet) {
			facets = append(facets, facet)
		}
	}
	for i, a := range moves {
		for j, b := range moves {
			if det := a.Cross(b); det > 0 {
				consider(grid.Offset{DRow: prices[i]*b.DCol - prices[j]*a.DCol, DCol: prices[j]*a.DRow - prices[i]*b.DRow}, det)
			}
		}
	}
	if facets == nil { // the moves lie on one line, and the facets are its ends
		for i, move := range moves {
			consider(move.Times(prices[i]), move.Dot(move))
		}
	}
	return facets
}
