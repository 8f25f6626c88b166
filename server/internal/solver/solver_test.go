package solver_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

func openSession(p *enginetest.Problem, prepared bool) *solver.Session {
	w, err := grid.Compile(p.Meter, p.Grid, p.Rules)
	p.Must(err)
	s := solver.New(w)
	if prepared {
		p.Must(s.Prepare(work.NewTeam(p.Context())))
	}
	if len(p.Blocked)+len(p.Occupied) > 0 {
		s, err = s.WithObstacles(p.Meter, p.Blocked, p.Occupied)
		p.Must(err)
	}
	session := s.NewSession(p.Meter)
	p.Cleanup(session.Close)
	return session
}

func solve(p *enginetest.Problem, session *solver.Session, q route.Query, algorithm route.Algorithm) route.Result {
	result, err := session.Solve(&q, algorithm)
	p.Must(err)
	result.Path.Legs = slices.Clone(result.Path.Legs)
	return result
}

func TestFastestAgreesWithNaive(t *testing.T) {
	for prepared, count := range map[bool]int{false: 300, true: 200} {
		t.Run(fmt.Sprint("prepared ", prepared), func(t *testing.T) {
			enginetest.Run(t, count, nil, func(p *enginetest.Problem) {
				session := openSession(p, prepared)
				for _, q := range []route.Query{p.PlainQuery(), p.Query(), p.PlainQuery()} {
					p.Check(q, solve(p, session, q, route.Fastest))
				}
			})
		})
	}
}

func TestTautRunsKeepToTheSharpestTurn(t *testing.T) {
	engines := map[string]int{}
	enginetest.RunPlain(t, 120, func(p *enginetest.Problem) {
		p.Grid, p.Rules = enginetest.Grid(p.Rand, 70, 4+p.Rand.IntN(20), 1), grid.DefaultRules()
		p.Rules.Moves, p.Blocked, p.Occupied = grid.Octile(enginetest.Corners(p.Rand)), enginetest.Cells(p.Rand, p.Grid, 4), enginetest.Cells(p.Rand, p.Grid, 2)[1:]
		p.Rules.Turns = grid.Turns{Cost: enginetest.Pick(p.Rand, 0, 0.25), CostPer90: 3, MaxAngle: enginetest.Pick(p.Rand, 45, 90, 135.0)}
	}, func(p *enginetest.Problem) {
		session := openSession(p, p.Rand.IntN(3) == 0)
		for _, q := range []route.Query{p.PlainQuery(), p.Query(), p.Query(), p.Query()} {
			result := solve(p, session, q, route.Fastest)
			p.Check(q, result)
			engines[result.Engine]++
		}
	})
	if engines["taut-runs"] < 20 {
		t.Errorf("the engines that answered were %v", engines)
	}
}

func TestNoAlgorithmWanders(t *testing.T) {
	tied := func(p *enginetest.Problem) {
		p.Rules.Turns, p.Rules.Body.Margin, p.Rules.Terrain = grid.DefaultRules().Turns, grid.Margin{}, nil
		p.Grid = enginetest.Grid(p.Rand, p.Grid.Width, p.Grid.Height, 1)
		switch p.Rand.IntN(4) {
		case 0:
			p.Rules.StepCost = 0
		case 1:
			p.Rules.Terrain = []grid.Terrain{{Value: 1, Weight: 0}}
		default:
			p.Rules.Moves = enginetest.Shuffled(p.Rand, grid.King(enginetest.Corners(p.Rand)))
		}
	}
	enginetest.RunPlain(t, 150, tied, func(p *enginetest.Problem) {
		if len(p.Naive.Weights) > 0 && !p.Naive.MustNotWander() {
			p.Fatal("the problem has no ties to break")
		}
		session := openSession(p, p.Rand.IntN(3) == 0)
		for _, q := range []route.Query{p.PlainQuery(), p.Query()} {
			for _, algorithm := range []route.Algorithm{route.Fastest, route.AStar, route.Dijkstra, route.BFS} {
				p.Check(q, solve(p, session, q, algorithm))
			}
		}
	})
}

func TestNoIndexMultipliesWork(t *testing.T) {
	farApart := func(p *enginetest.Problem) {
		side := 40 + p.Rand.IntN(50)
		p.Grid = enginetest.Grid(p.Rand, side, side, enginetest.Pick(p.Rand, []byte{1, 1, 1, 2}, []byte{1})...)
		for row, every := 0, 10+p.Rand.IntN(20); row < side && p.Grid.Values != nil; row += every {
			copy(p.Grid.Values[row*side:], slices.Repeat([]byte{2}, side))
		}
		p.Rules.Terrain = []grid.Terrain{{Value: 1, Weight: enginetest.Pick(p.Rand, 1, 1, 1e-6)}, {Value: 2, Weight: enginetest.Pick(p.Rand, 1e4, 1e7, 1e9, 1e12)}}
		p.Rules.Turns = enginetest.Pick(p.Rand, p.Rules.Turns, grid.Turns{CostPer90: 1, MaxAngle: 180}, grid.Turns{Cost: 1e9, MaxAngle: 90})
		p.Rules.Body, p.Blocked, p.Occupied = grid.Body{}, enginetest.Cells(p.Rand, p.Grid, 30), nil
	}
	enginetest.Run(t, 60, farApart, func(p *enginetest.Problem) {
		cold, prepared := openSession(p, false), openSession(p, true)
		for _, q := range []route.Query{p.PlainQuery(), p.PlainQuery(), p.Query()} {
			without, with := solve(p, cold, q, route.AStar), solve(p, prepared, q, route.Fastest)
			if with.Expanded > 2*without.Expanded+1000 || !p.SameCost(with.Cost, without.Cost) {
				p.Fatalf("%s expands %d states for cost %v, and plain A* %d for %v", with.Engine, with.Expanded, with.Cost, without.Expanded, without.Cost)
			}
		}
	})
}

func TestMatrixAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 200, nil, func(p *enginetest.Problem) {
		sources, targets, maxCost := enginetest.Cells(p.Rand, p.Grid, 4), enginetest.Cells(p.Rand, p.Grid, 4), enginetest.MaxCost(p.Rand)
		costs, _, err := openSession(p, p.Rand.IntN(4) == 0).Matrix(sources, targets, maxCost)
		p.Must(err)
		p.CheckMatrix(sources, targets, maxCost, costs)
	})
}

func TestFieldsAgreeWithNaive(t *testing.T) {
	enginetest.Run(t, 200, nil, func(p *enginetest.Problem) {
		origins, maxCost, inward := enginetest.Cells(p.Rand, p.Grid, 3), enginetest.MaxCost(p.Rand), p.Rand.IntN(2) == 0
		field, err := openSession(p, false).Field(origins, grid.Offset{}, inward, !p.Rules.Turns.Matter(), maxCost)
		p.Must(err)
		p.CheckField(&field, origins, inward, !p.Rules.Turns.Matter(), maxCost)
	})
}

func TestQueriesWithAnEndInCommonShareAField(t *testing.T) {
	read := 0
	enginetest.Run(t, 100, func(p *enginetest.Problem) { p.Rules.Turns = grid.DefaultRules().Turns }, func(p *enginetest.Problem) {
		session, first, sharesGoals := openSession(p, false), p.Query(), p.Rand.IntN(2) == 0
		for range 4 {
			q := p.Query()
			if sharesGoals {
				q.Goals = first.Goals
			} else {
				q.Start = first.Start
			}
			result := solve(p, session, q, route.Fastest)
			p.Check(q, result)
			if result.Engine == "shared-field" && result.Steps > 0 {
				read++
			}
			session.ChargeSharedEnds(1e12)
		}
	})
	if read < 20 {
		t.Errorf("only %d paths were read from a field", read)
	}
}
