package turncost_test

import (
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/turncost"
	"example.com/gridpath/server/internal/grid"
)

func TestConforms(t *testing.T) {
	enginetest.Conform(t, 300, turncost.Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
		s, err := turncost.NewSearcher(p.Meter, w)
		p.Must(err)
		return s
	})
}
