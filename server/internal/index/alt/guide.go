package alt

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// activeBounds is how many bounds a search uses. More barely shorten it.
const activeBounds = 4

// A Guide is an engine.Guide for one query at a time.
type Guide struct {
	table  *Table
	bounds []bound
}

// A bound is one field's inequality: a cell costs at least its ticks less those of
// the goals, times scale. In a field from a landmark, scale is negative.
type bound struct {
	ticks       []uint32
	goal, scale float64
}

// at may return NaN, where infinities meet and nothing is known.
func (b *bound) at(index int) float64 { return (count(b.ticks[index]) - b.goal) * b.scale }

func count(ticks uint32) float64 {
	if ticks == noPath {
		return math.Inf(1)
	}
	return float64(ticks)
}

// Aim picks the bounds that are tightest at the start, on the way to the goals that
// are open in a world.
func (g *Guide) Aim(t *Table, w *grid.World, start grid.Cell, goals []grid.Cell) {
	g.table, g.bounds = t, g.bounds[:0]
	for i := range t.to {
		to, from := &t.to[i], &t.from[i]
		dearestTo, cheapestFrom := 0.0, math.Inf(1)
		for _, goal := range goals {
			if w.Open(goal) {
				dearestTo = max(dearestTo, count(to.ticks[t.index(goal)]))
				cheapestFrom = min(cheapestFrom, count(from.ticks[t.index(goal)]))
			}
		}
		g.bounds = append(g.bounds, bound{to.ticks, dearestTo + to.spare, to.worth}, bound{from.ticks, cheapestFrom - from.spare, -from.worth})
	}
	index := t.index(start)
	slices.SortFunc(g.bounds, func(a, b bound) int { return cmp.Compare(b.at(index), a.at(index)) })
	g.bounds = g.bounds[:min(len(g.bounds), activeBounds)]
}

func (t *Table) index(c grid.Cell) int { return c.Row*t.width + c.Col }

// Estimate implements engine.Guide.
func (g *Guide) Estimate(at grid.Cell) float64 {
	index, estimate := g.table.index(at), 0.0
	for i := range g.bounds {
		if cost := g.bounds[i].at(index); cost > estimate {
			estimate = cost
		}
	}
	return estimate
}
