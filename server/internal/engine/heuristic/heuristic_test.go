package heuristic_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
)

func TestHeuristicIsConsistent(t *testing.T) {
	oftenBare := func(p *enginetest.Problem) {
		if p.Rand.IntN(3) == 0 {
			p.Grid.Values, p.Blocked = nil, nil
		}
	}
	enginetest.Run(t, 600, oftenBare, func(p *enginetest.Problem) {
		h, goals := heuristic.New(p.World), enginetest.Cells(p.Rand, p.Grid, 2)
		h.Aim(goals)
		if got := h.Estimate(goals[0].Row, goals[0].Col); got != 0 {
			p.Fatalf("estimate at a goal is %v", got)
		}
		for at := range p.Naive.Weights {
			for _, m := range p.Rules.Moves {
				next := p.Naive.Beside(at, m.Offset)
				via := p.Naive.MovePrice(at, grid.Offset{}, m.Offset) + h.Estimate(next.Row, next.Col)
				if got := h.Estimate(at.Row, at.Col); got > via*(1+1e-14) {
					p.Fatalf("estimate at %v is %v, but %v by way of %v", at, got, via, next)
				}
			}
		}
		for i, l := range p.Grid.Links {
			_, price := p.Naive.Link(naive.State{At: l.From}, i)
			if got, via := h.Estimate(l.From.Row, l.From.Col), price+h.Estimate(l.To.Row, l.To.Col); p.Naive.Open(l.From) && got > via*(1+1e-14) {
				p.Fatalf("estimate at %v is %v, but %v by way of its link", l.From, got, via)
			}
		}
	})
}

func TestEstimatesAreExactOnOpenGround(t *testing.T) {
	portal := []grid.Link{{From: grid.Cell{Row: 2}, To: grid.Cell{Row: 95, Col: 99}, Cost: 3}}
	for name, c := range map[string]struct {
		shape grid.Shape
		links []grid.Link
		from  grid.Cell
		want  float64
	}{
		"hexes":               {grid.Shape{Layout: grid.HexOddRows}, nil, grid.Cell{Row: 89}, 104},
		"across both seams":   {grid.Shape{Period: grid.Offset{DRow: 100, DCol: 100}}, nil, grid.Cell{Row: 3, Col: 4}, 9},
		"through a portal":    {grid.Shape{}, portal, grid.Cell{}, 9},
		"far from the portal": {grid.Shape{}, portal, grid.Cell{Row: 60, Col: 70}, 68},
	} {
		rules := grid.DefaultRules()
		if c.shape.Layout != grid.Square {
			rules.Moves = grid.Hex()
		}
		w, _ := grid.Compile(&enginetest.Meter{}, &grid.Grid{Width: 100, Height: 100, Shape: c.shape, Links: c.links}, rules)
		h := heuristic.New(w)
		h.Aim([]grid.Cell{{Row: 99, Col: 99}})
		if got := h.Estimate(c.from.Row, c.from.Col); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
