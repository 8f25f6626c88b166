package taut_test

import (
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/taut"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

func open(p *enginetest.Problem, w *grid.World) *taut.Searcher {
	return taut.NewEngine(w, w.Traits().Any(grid.Occupied)).NewSearcher(p.Meter, w)
}

func TestConforms(t *testing.T) {
	enginetest.Conform(t, 150, taut.Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher { return open(p, w) })
}

// Sloping walls stop a run at its ends as well as beside it, and open ground lets it slide far.
func TestAmongSlopingWalls(t *testing.T) {
	queries, barred := 0, 0
	enginetest.RunPlain(t, 60, func(p *enginetest.Problem) {
		rng := p.Rand
		width, height := 8+rng.IntN(40), enginetest.Pick(rng, 8+rng.IntN(40), 8+rng.IntN(40), 150)
		p.Grid = &grid.Grid{Width: width, Height: height, Values: slices.Repeat([]byte{1}, width*height)}
		for range rng.IntN(12) {
			sin, cos := math.Sincos(rng.Float64() * math.Pi)
			row, col, long, short := rng.IntN(height), rng.IntN(width), 1+rng.Float64()*25, 0.5+rng.Float64()*4
			for i := range p.Grid.Values {
				if down, right := float64(i/width-row), float64(i%width-col); math.Hypot((down*cos+right*sin)/long, (down*sin-right*cos)/short) < 1 {
					p.Grid.Values[i] = 0
				}
			}
		}
		p.Rules = grid.DefaultRules()
		p.Rules.Moves = grid.Octile(enginetest.Corners(rng))
		p.Rules.Turns.Cost, p.Rules.Turns.CostPer90 = enginetest.Pick(rng, 0, 0, 0.01, 0.5, 0.7, 1, 6), enginetest.Pick(rng, 0.01, 1, 4, 60)
		p.Rules.Turns.MaxAngle = enginetest.Pick(rng, 180, 180, 135, 90, 90, 45.0)
		p.Blocked, p.Occupied = nil, enginetest.Pick(rng, nil, nil, enginetest.Cells(rng, p.Grid, 20))
	}, func(p *enginetest.Problem) {
		searcher, general := open(p, p.World), astar.NewEngine(p.World).NewSearcher(p.Meter)
		defer searcher.Close()
		defer general.Close()
		for i := range 30 {
			q := p.Query()
			q.Goals, q.Closest = q.Goals[:1], false
			// The general search stands in for the oracle, which is too slow for so many.
			got, want := p.Solve(searcher, p.World, q), p.Solve(general, p.World, q)
			if queries++; searcher.MadeBarredTurn() {
				barred++
			} else if i == 0 || got.HasPath != want.HasPath || !p.SameCost(got.Cost, want.Cost) {
				p.Check(q, got)
			}
		}
	})
	if barred > queries/5 {
		t.Errorf("%d of %d paths made a barred turn", barred, queries)
	}
}

func TestWorkFollowsTheWallsAndNotTheArea(t *testing.T) {
	enginetest.RunPlain(t, 1, func(p *enginetest.Problem) {
		const side = 400
		p.Grid = &grid.Grid{Width: side, Height: side, Values: slices.Repeat([]byte{1}, side*side)}
		clear(p.Grid.Values[200*side+40:][:320])
		p.Rules, p.Blocked, p.Occupied = grid.DefaultRules(), nil, nil
		p.Rules.Moves, p.Rules.Turns.CostPer90 = grid.Octile(grid.BothOpen), 4
	}, func(p *enginetest.Problem) {
		searcher := open(p, p.World)
		defer searcher.Close()
		result := p.Solve(searcher, p.World, route.Query{Start: grid.Cell{Col: 200}, Goals: []grid.Cell{{Row: 399, Col: 190}}, MaxCost: math.Inf(1)})
		if !result.HasPath || result.Expanded > 10_000 {
			p.Fatalf("round one wall, %d expansions gave %+v", result.Expanded, result)
		}
	})
}
