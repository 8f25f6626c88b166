package overlay

import (
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

func build(p *enginetest.Problem, w *grid.World) *Overlay {
	o, err := Build(work.NewTeam(p.Context()), w, Plan{Side: enginetest.Pick(p.Rand, 4, 4, 5, 8, 16, 30, MostSide/w.MoveReach()), Fields: enginetest.Pick(p.Rand, 0, 1, 6, 24)})
	p.Must(err)
	return o
}

func TestConforms(t *testing.T) {
	enginetest.Conform(t, 300, Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
		return build(p, w).NewSearcher(p.Meter)
	})
}

func TestEditedAgreesWithNaive(t *testing.T) {
	noTurns := func(p *enginetest.Problem) {
		p.Rules.Turns, p.Blocked, p.Occupied = grid.DefaultRules().Turns, nil, nil
	}
	repaired := 0
	enginetest.Run(t, 100, noTurns, func(p *enginetest.Problem) {
		exact := p.World
		if !exact.TiesBroken().Traits().Within(Supports) {
			return
		}
		o := build(p, exact.TiesBroken())
		for range 8 {
			var err error
			exact, err = exact.Edited(p.Meter, p.Edit())
			p.Must(err)
			w := exact.TiesBroken()
			if !w.SameScale(o.world.Prices) || !w.Traits().Within(Supports) {
				return
			}
			p.Compile()
			o = o.Edited(w, w.Differences(o.world))
			o.credit.Store(enginetest.Pick[int64](p.Rand, 0, 1e12))
			searcher := o.NewSearcher(p.Meter)
			for range 3 {
				q := p.Query()
				q.Closest = false
				p.Check(q, p.Solve(searcher, w, q))
				if len(searcher.bounds) > 0 && o.landmarks.revision > 0 {
					repaired++
				}
			}
			searcher.Close()
		}
	})
	if repaired == 0 {
		t.Error("no search used a repaired landmark")
	}
}
