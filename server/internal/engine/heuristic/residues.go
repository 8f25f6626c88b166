package heuristic

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// residues tighten a facet's bound. Its two moves reach only some cells of their cone, and any
// other takes moves that are dearer than the facet allows for (Gomory, Some Polyhedra Related to
// Combinatorial Problems, 1969). Without that, A* would try every order of a knight's two moves.
type residues struct {
	a, b  grid.Offset
	order int
	// extra is by class, in the units of the facet's dot product.
	extra []int
}

const mostOrder = 16

// newResidues returns nil if there is nothing to add.
func newResidues(f Facet, moves []grid.Offset, prices []int) *residues {
	excess, r := make([]int, len(moves)), &residues{order: mostOrder + 1}
	for i, m := range moves {
		excess[i] = prices[i]*f.Divisor - f.Normal.Dot(m)
	}
	for i, a := range moves {
		for j, b := range moves {
			if order := a.Cross(b); excess[i] == 0 && excess[j] == 0 && order > 0 && order < r.order {
				r.a, r.b, r.order = a, b, order
			}
		}
	}
	if r.order == 1 || r.order > mostOrder {
		return nil
	}
	const unreached = math.MaxInt
	r.extra = slices.Repeat([]int{unreached}, r.order*r.order)
	r.extra[0] = 0
	for pending := []grid.Offset{{}}; len(pending) > 0; pending = pending[1:] {
		for i, m := range moves {
			next := grid.Offset{DRow: pending[0].DRow + m.DRow, DCol: pending[0].DCol + m.DCol}
			if extra := r.extra[r.class(pending[0])] + excess[i]; extra < r.extra[r.class(next)] {
				r.extra[r.class(next)], pending = extra, append(pending, next)
			}
		}
	}
	for class, extra := range r.extra {
		if extra == unreached { // no path leads to such an offset, or from one to any other kind
			r.extra[class] = 0
		}
	}
	return r
}

// class tells apart the offsets that differ by more than whole multiples of the two moves.
func (r *residues) class(o grid.Offset) int {
	first, second := o.Cross(r.b)%r.order+r.order, r.a.Cross(o)%r.order+r.order
	return first%r.order*r.order + second%r.order
}
