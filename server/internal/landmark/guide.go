package landmark

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

const (
	// relativeError and absoluteError are more than a field's values can be out by.
	relativeError = 0x1p-22
	absoluteError = 0x1p-120
	// activeBounds is how many bounds a search uses. More barely shorten it.
	activeBounds = 4
)

// A Guide is a search.Guide for one query at a time.
type Guide struct {
	table  *Table
	bounds []bound
}

// A bound is one field's inequality: a cell costs at least factor × its value + term.
type bound struct {
	field        field
	factor, term float64
}

// at may return NaN, where infinities meet and nothing is known.
func (b *bound) at(index int) float64 { return b.factor*float64(b.field[index]) + b.term }

// Aim picks the bounds that are tightest at the start, on the way to open goals.
func (g *Guide) Aim(t *Table, start grid.Cell, goals []grid.Cell) {
	g.table, g.bounds = t, g.bounds[:0]
	low, high, allowance := t.unit*(1-relativeError), t.unit*(1+relativeError), t.turn+t.unit*absoluteError
	for i := range t.to {
		dearestTo, cheapestFrom := 0.0, math.Inf(1)
		for _, goal := range goals {
			dearestTo = max(dearestTo, float64(t.to[i][t.index(goal)]))
			cheapestFrom = min(cheapestFrom, float64(t.from[i][t.index(goal)]))
		}
		g.bounds = append(g.bounds, bound{t.to[i], low, -high*dearestTo - allowance}, bound{t.from[i], -high, low*cheapestFrom - allowance})
	}
	index := t.index(start)
	slices.SortFunc(g.bounds, func(a, b bound) int { return cmp.Compare(b.at(index), a.at(index)) })
	g.bounds = g.bounds[:min(len(g.bounds), activeBounds)]
}

func (t *Table) index(c grid.Cell) int { return c.Row*t.width + c.Col }

// Estimate implements search.Guide.
func (g *Guide) Estimate(at grid.Cell, _ int) float64 {
	index, estimate := g.table.index(at), 0.0
	for i := range g.bounds {
		if cost := g.bounds[i].at(index); cost > estimate {
			estimate = cost
		}
	}
	if g.table.whole {
		return math.Ceil(estimate)
	}
	return estimate
}
