// Package chtest runs the engines' shared tests on a hierarchy over any network.
package chtest

import (
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Conform checks paths and matrices. The labels cover a random share of the nodes, so
// that queries search upwards too.
func Conform[N ch.Network](t *testing.T, count int, supports grid.Traits, newNetwork func(work.Meter, *grid.World) (N, error)) {
	t.Helper()
	enginetest.Conform(t, count, supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
		network, err := newNetwork(p.Meter, w)
		p.Must(err)
		hierarchy, err := ch.Build(p.Meter, network, ch.Limits{Work: 1e12, Bytes: 1e9, LabelBytes: enginetest.Pick[int64](p.Rand, 0, 1e3, 2e4, 1e6)})
		p.Must(err)
		s, err := (&ch.Index{World: w, Network: network, Hierarchy: hierarchy}).NewSearcher(p.Meter)
		p.Must(err)

		// Either side may be the shorter, and fill several chunks of a bucket.
		for _, most := range [2]int{3, enginetest.Pick(p.Rand, 1, 8, 30)} {
			sources, targets := enginetest.Cells(p.Rand, p.Grid, most), enginetest.Cells(p.Rand, p.Grid, enginetest.Pick(p.Rand, 2, 40, 40))
			bound := route.Query{MaxCost: enginetest.MaxCost(p.Rand)}
			posed, costs := bound.In(w, p.World), make([]float64, len(sources)*len(targets))
			p.Must(s.Matrix(sources, targets, posed.Limit(w), costs))
			w.ToTrueCosts(costs)
			p.CheckMatrix(sources, targets, bound.MaxCost, costs)
		}
		return s
	})
}
