package jps_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

func open(p *enginetest.Problem, w *grid.World) engine.Searcher {
	table, err := jps.NewTable(p.Meter, w)
	p.Must(err)
	return table.NewSearcher(p.Meter)
}

func TestConforms(t *testing.T) { enginetest.Conform(t, 300, jps.Supports, open) }

// The table holds at most 127 steps in a byte.
func TestJumpsLongerThanAByte(t *testing.T) {
	sparse := func(p *enginetest.Problem) {
		width, height := enginetest.Pick(p.Rand, 126, 128, 253, 254, 400), enginetest.Pick(p.Rand, 5, 140)
		if p.Rand.IntN(2) == 0 {
			width, height = height, width
		}
		p.Grid = &grid.Grid{Width: width, Height: height}
		p.Rules, p.Blocked, p.Occupied = grid.DefaultRules(), enginetest.Cells(p.Rand, p.Grid, 30), nil
		corners := enginetest.Corners(p.Rand)
		p.Rules.Moves = enginetest.Pick(p.Rand, grid.Orthogonal(), grid.Octile(corners), grid.Octile(corners), grid.King(corners))
	}
	enginetest.Run(t, 12, sparse, func(p *enginetest.Problem) {
		q := route.Query{Start: grid.Cell{Row: 1}, Goals: []grid.Cell{{Row: p.Grid.Height - 2, Col: p.Grid.Width - 1}}, MaxCost: math.Inf(1)}
		w := p.World.TiesBroken()
		p.Check(q, p.Solve(open(p, w), w, q))
	})
}
