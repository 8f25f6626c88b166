package solver_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/solver"
)

func coldSession(p *enginetest.Problem) *solver.Session {
	s, err := solver.Compile(p.Meter, p.Grid, p.Rules)
	p.Must(err)
	s, err = s.WithBlocked(p.Meter, p.Blocked)
	p.Must(err)
	session := s.NewSession(p.Meter)
	p.Cleanup(session.Close)
	return session
}

func TestFastestAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		session := coldSession(p)
		for _, q := range []search.Query{p.PlainQuery(), p.Query(), p.PlainQuery()} {
			result, err := session.Solve(q, search.Fastest)
			p.Must(err)
			p.Check(q, result)
		}
	})
}

func TestMatrixAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 200, nil, func(p *enginetest.Problem) {
		sources, targets, maxCost := enginetest.Cells(p.Rand, p.Grid, 4), enginetest.Cells(p.Rand, p.Grid, 4), enginetest.MaxCost(p.Rand)
		costs, err := coldSession(p).Matrix(sources, targets, maxCost)
		p.Must(err)
		p.CheckMatrix(sources, targets, maxCost, costs)
	})
}

func TestFieldsAgreeWithNaive(t *testing.T) {
	enginetest.Run(t, 200, nil, func(p *enginetest.Problem) {
		origins, maxCost, inward := enginetest.Cells(p.Rand, p.Grid, 3), enginetest.MaxCost(p.Rand), p.Rand.IntN(2) == 0
		field, err := coldSession(p).Field(origins, inward, maxCost)
		p.Must(err)
		for _, probe := range enginetest.Cells(p.Rand, p.Grid, 3) {
			want := math.Inf(1)
			for _, origin := range origins {
				from, to := origin, probe
				if inward {
					from, to = probe, origin
				}
				if cost, ok := p.Naive.Costs(from, maxCost)[to]; ok {
					want = min(want, cost)
				}
			}
			if got, _ := readField(p, field, probe); !p.SameCost(got, want) {
				p.Fatalf("%v costs %v, want %v", probe, got, want)
			}
			if !p.Rules.Turns.Matter() && !math.IsInf(want, 1) {
				if got := followField(p, field, probe, inward); !p.SameCost(got, want) {
					p.Fatalf("the moves from %v cost %v, want %v", probe, got, want)
				}
			}
		}
	})
}

func readField(p *enginetest.Problem, field *search.Field, at grid.Cell) (cost float64, move int32) {
	costs, moves := make([]float64, p.Grid.Width), make([]int32, p.Grid.Width)
	field.Row(at.Row, costs, moves)
	return costs[at.Col], moves[at.Col]
}

func followField(p *enginetest.Problem, field *search.Field, at grid.Cell, inward bool) (cost float64) {
	for _, move := readField(p, field, at); move >= 0; _, move = readField(p, field, at) {
		offset, from := p.Rules.Moves[move].Offset, at
		if inward {
			at = at.Plus(offset)
		} else {
			at = at.Plus(offset.Times(-1))
			from = at
		}
		cost += p.Naive.MovePrice(from, grid.Offset{}, offset)
	}
	return cost
}
