package alt_test

import (
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/alt"
	"example.com/gridpath/server/internal/route"
)

// guided aims a guide before each query, and leaves Closest to the plain search.
type guided struct {
	*astar.Searcher
	world *grid.World
	table *alt.Table
	guide alt.Guide
}

func (g *guided) Begin(q *route.Query) error {
	g.Options.Guide = nil
	if g.table != nil && !q.Closest {
		g.guide.Aim(g.table, g.world, q.Start, q.Goals)
		g.Options.Guide = &g.guide
	}
	return g.Searcher.Begin(q)
}

func build(p *enginetest.Problem, w *grid.World) *alt.Table {
	table, err := alt.Build(p.Meter, w, alt.Limits{Count: 3, Work: 1e9, Bytes: 1e9})
	p.Must(err)
	return table
}

func TestConforms(t *testing.T) {
	enginetest.Conform(t, 200, alt.Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
		return &guided{Searcher: astar.NewEngine(w).NewSearcher(p.Meter), world: w, table: build(p, w)}
	})
}

func TestBoundsAreConsistent(t *testing.T) {
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		table, q := build(p, p.World), p.Query()
		if table == nil || !slices.ContainsFunc(q.Goals, p.World.Open) {
			return
		}
		var guide alt.Guide
		guide.Aim(table, p.World, q.Start, q.Goals)
		for at := range p.Naive.Weights {
			for _, m := range p.Rules.Moves {
				price, next := p.Naive.MovePrice(at, grid.Offset{}, m.Offset), p.Naive.Beside(at, m.Offset)
				if price >= p.World.LeastPrice && grid.IsFinite(price) && guide.Estimate(at) > (price+guide.Estimate(next))*(1+1e-15) {
					p.Fatalf("the bound falls from %v at %v to %v at %v, for %v", guide.Estimate(at), at, guide.Estimate(next), next, price)
				}
			}
		}
	})
}
