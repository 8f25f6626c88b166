package sweep

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

func open(p *enginetest.Problem, w *grid.World) *Searcher {
	s := newSearcher(p.Meter, w, heuristic.New(w), enginetest.Pick(p.Rand, 5, 8, 32, MostSpan))
	if p.Rand.IntN(2) == 0 {
		s.Helpers, s.rowsAlone = work.NewHelpers(p.Context()), 0
		p.Cleanup(s.Helpers.Close)
	}
	return s
}

func TestConforms(t *testing.T) {
	enginetest.Conform(t, 400, Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher { return open(p, w) })
}

func TestFieldsAndMatricesAgreeWithNaive(t *testing.T) {
	enginetest.Run(t, 300, func(p *enginetest.Problem) { p.Rules.Turns = grid.DefaultRules().Turns }, func(p *enginetest.Problem) {
		if !p.World.Traits().Within(Supports) {
			return
		}
		w, inward, maxCost := p.World, p.Rand.IntN(2) == 0, enginetest.MaxCost(p.Rand)
		origins, ends := enginetest.Cells(p.Rand, p.Grid, 3), enginetest.Cells(p.Rand, p.Grid, 5)
		sources, targets, costs := origins[:1], ends, make([]float64, len(ends))
		if inward {
			w, sources, targets = w.Reversed(), targets, sources
		}
		s := open(p, w)
		defer s.Close()
		p.Must(s.CostsFrom(origins[0], ends, maxCost, costs))
		p.CheckMatrix(sources, targets, maxCost, costs)
		field, err := s.Field(origins, maxCost)
		p.Must(err)
		p.CheckField(field, origins, inward, true, maxCost)
	})
}

// A step that is wrongly pruned may spoil only a cell or two.
func TestPrunedFloodsGetEveryCellRight(t *testing.T) {
	enginetest.Run(t, 150, func(p *enginetest.Problem) {
		p.Grid, p.Rules = enginetest.Grid(p.Rand, p.Grid.Width, p.Grid.Height, 1), grid.DefaultRules()
		p.Rules.Moves = enginetest.Pick(p.Rand, grid.Orthogonal(), grid.Octile(grid.BothOpen), grid.King(grid.BothOpen))
	}, func(p *enginetest.Problem) {
		if !p.World.Traits().Within(Supports) {
			return
		}
		w, source := p.World.TiesBroken(), enginetest.Cells(p.Rand, p.Grid, 1)
		cells, costs := make([]grid.Cell, w.Width*w.Height), make([]float64, w.Width*w.Height)
		for i := range cells {
			cells[i] = grid.Cell{Row: i / w.Width, Col: i % w.Width}
		}
		s := open(p, w)
		defer s.Close()
		p.Must(s.CostsFrom(source[0], cells, math.Inf(1), costs))
		w.ToTrueCosts(costs)
		p.CheckMatrix(source, cells, math.Inf(1), costs)
	})
}

func TestHelpersChangeNoCost(t *testing.T) {
	enginetest.Run(t, 12, func(p *enginetest.Problem) {
		p.Grid, p.Rules, p.Blocked, p.Occupied = enginetest.Grid(p.Rand, 200, 150, 1, 2, 9), grid.DefaultRules(), nil, nil
	}, func(p *enginetest.Problem) {
		if !p.World.Traits().Within(Supports) {
			return
		}
		w, origins := p.World, enginetest.Cells(p.Rand, p.Grid, 20)
		alone, helped := NewSearcher(p.Meter, w, heuristic.New(w)), newSearcher(p.Meter, w, heuristic.New(w), 5)
		defer alone.Close()
		defer helped.Close()
		helped.Helpers, helped.rowsAlone = work.NewHelpers(p.Context()), 0
		defer helped.Helpers.Close()
		want, err := alone.Field(origins, math.Inf(1))
		p.Must(err)
		got, err := helped.Field(origins, math.Inf(1))
		p.Must(err)
		for i := range w.Width * w.Height {
			at := grid.Cell{Row: i / w.Width, Col: i % w.Width}
			a, _ := got.At(at)
			if b, _ := want.At(at); a != b && !p.SameCost(a, b) {
				p.Fatalf("%v costs %v, want %v", at, a, b)
			}
		}
	})
}

func TestLowerAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var got, from, first, second [72]float64
		for _, values := range [][]float64{got[:], from[:], first[:], second[:]} {
			for i := range values {
				values[i] = enginetest.Pick(rng, 0, 1, 2, 3, 1e12, 9*rng.Float64(), math.Inf(1))
			}
		}
		want, half, tolerance := got, enginetest.Pick(rng, 0, 0.5, math.Sqrt2), enginetest.Pick(rng, 0, 0.25)
		lanes := rng.Uint64()>>rng.IntN(64)<<rng.IntN(64) | 1<<rng.IntN(64)
		lowered := lower(&got[0], &from[0], &first[0], &second[0], half, tolerance, lanes)
		if wantLowered := portableLower(&want[0], &from[0], &first[0], &second[0], half, tolerance, lanes); got != want || lowered != wantLowered {
			t.Fatalf("lanes %x give %x and %v, want %x and %v", lanes, lowered, got, wantLowered, want)
		}
	}
}
