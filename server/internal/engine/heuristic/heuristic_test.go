package heuristic_test

import (
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
)

func TestHeuristicIsConsistent(t *testing.T) {
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		h, goals := heuristic.New(p.World), enginetest.Cells(p.Rand, p.Grid, 3)
		h.Aim(goals)
		if got := h.Estimate(goals[0].Row, goals[0].Col); got != 0 {
			p.Fatalf("estimate at a goal is %v", got)
		}
		for at := range p.Naive.Weights {
			for _, m := range p.Rules.Moves {
				next := at.Plus(m.Offset)
				via := p.Naive.MovePrice(at, grid.Offset{}, m.Offset) + h.Estimate(next.Row, next.Col)
				if got := h.Estimate(at.Row, at.Col); got > via*(1+1e-14) {
					p.Fatalf("estimate at %v is %v, but %v by way of %v", at, got, via, next)
				}
			}
		}
	})
}
