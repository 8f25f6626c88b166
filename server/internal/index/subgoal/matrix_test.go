package subgoal_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/work"
)

// Each attempt reuses the query that the one before gave up on.
func TestMatrixStopsCleanlyAtEveryStep(t *testing.T) {
	enginetest.RunPlain(t, 10, func(p *enginetest.Problem) {
		p.Grid, p.Rules, p.Occupied = enginetest.Grid(p.Rand, 30, 30, 1), grid.DefaultRules(), nil
		p.Rules.Moves, p.Blocked = grid.Octile(grid.BothOpen), nil
	}, func(p *enginetest.Problem) {
		network, err := subgoal.New(p.Meter, p.World)
		p.Must(err)
		hierarchy, err := ch.Build(p.Meter, network, ch.Limits{Work: 1e12, Bytes: 1e9, LabelBytes: 2e3})
		p.Must(err)
		index := ch.Index{World: p.World, Network: network, Hierarchy: hierarchy}
		sources, targets := enginetest.Cells(p.Rand, p.Grid, 40), enginetest.Cells(p.Rand, p.Grid, 40)
		costs := make([]float64, len(sources)*len(targets))
		spare, err := index.NewSearcher(p.Meter)
		p.Must(err)
		spare.Close()
		enginetest.FailAtEachStep(p.TB.(*testing.T), func(meter work.Meter) error {
			s, err := index.NewSearcher(meter)
			p.Must(err)
			defer s.Close()
			return s.Matrix(sources, targets, math.Inf(1), costs)
		})
		p.CheckMatrix(sources, targets, math.Inf(1), costs)
	})
}
