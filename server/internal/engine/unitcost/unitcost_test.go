package unitcost_test

import (
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/unitcost"
	"example.com/gridpath/server/internal/grid"
)

func TestConforms(t *testing.T) {
	enginetest.Conform(t, 300, unitcost.Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
		s, err := unitcost.NewSearcher(p.Meter, w)
		p.Must(err)
		return s
	})
}
