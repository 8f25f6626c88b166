package overlay

import (
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

func build(p *enginetest.Problem, w *grid.World) *Overlay {
	o, err := Build(work.NewTeam(p.Context()), w, Plan{Side: enginetest.Pick(p.Rand, 4, 4, 5, 8, 16, 32), Fields: enginetest.Pick(p.Rand, 0, 1, 6, 24)})
	p.Must(err)
	return o
}

func TestConforms(t *testing.T) {
	enginetest.Conform(t, 600, Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
		return build(p, w).NewSearcher(p.Meter)
	})
}
