package search_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

var algorithms = []search.Algorithm{search.AStar, search.Dijkstra, search.BFS}

func newSearcher(t testing.TB, w *grid.World, meter work.Meter) *search.Searcher {
	s := search.NewEngine(w).NewSearcher(meter)
	t.Cleanup(s.Close)
	return s
}

func compile(t testing.TB, g *grid.Grid, rules grid.Rules) *grid.World {
	t.Helper()
	w, err := grid.Compile(work.Unlimited(t.Context()), g, rules)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func between(startRow, startCol, goalRow, goalCol int) search.Query {
	return search.Query{Start: grid.Cell{Row: startRow, Col: startCol}, Goals: []grid.Cell{{Row: goalRow, Col: goalCol}}, MaxCost: math.Inf(1)}
}

func TestEveryAlgorithmAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 400, nil, func(p *enginetest.Problem) {
		s := newSearcher(p, p.World, p.Meter)
		for range 3 {
			q := p.Query()
			var results []search.Result
			for _, algorithm := range algorithms {
				result, err := s.Solve(q, algorithm)
				p.Must(err)
				result.Path.Legs = slices.Clone(result.Path.Legs)
				results = append(results, result)
				traced, err := s.Trace(q, algorithm, func(*search.Expansion) error { return nil })
				p.Must(err)
				if traced.Expanded != result.Expanded || !slices.Equal(traced.Path.Legs, result.Path.Legs) {
					p.Fatalf("%v: traced %+v, solved %+v", algorithm, traced, result)
				}
			}
			p.Check(q, results...)
		}
	})
}

func TestHeuristicIsConsistent(t *testing.T) {
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		h, goals := search.NewHeuristic(p.World), enginetest.Cells(p.Rand, p.Grid, 3)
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

func TestExpansionsComeInOrderAndOnce(t *testing.T) {
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		type state struct {
			grid.Cell
			move int
		}
		last, seen := 0.0, map[state]float64{}
		algorithm := enginetest.Pick(p.Rand, search.AStar, search.Dijkstra)
		_, err := newSearcher(p, p.World, p.Meter).Trace(p.Query(), algorithm, func(e *search.Expansion) error {
			key, st := e.Cost+e.Estimate, state{e.Cell, e.Move}
			if key < last*(1-1e-9) {
				p.Fatalf("step %d falls from %v to %v", e.Step, last, key)
			}
			if before, again := seen[st]; again && before-e.Cost > 1e-9*key {
				p.Fatalf("step %d expands %v again", e.Step, st)
			}
			last, seen[st] = key, e.Cost
			return nil
		})
		p.Must(err)
	})
}

func TestAStarRunsStraightAcrossOpenGround(t *testing.T) {
	for name, moves := range map[string][]grid.Move{"orthogonal": grid.Orthogonal(), "octile": grid.Octile(grid.BothOpen), "knight": grid.Knight()} {
		for _, stepCost := range []float64{1, 0.1} {
			rules := grid.DefaultRules()
			rules.Moves, rules.StepCost = moves, stepCost
			w := compile(t, &grid.Grid{Width: 16384, Height: 16384}, rules)
			result, err := newSearcher(t, w, work.Unlimited(t.Context())).Solve(between(10, 10, 9010, 15010), search.AStar)
			if err != nil || result.Outcome != search.Found || result.Expanded > 3*result.Steps {
				t.Errorf("%s at %v: %d expansions for %d steps, error %v", name, stepCost, result.Expanded, result.Steps, err)
			}
		}
	}
}

func TestGoalsThatTheMovesDoNotSpanNeedNoSearch(t *testing.T) {
	rightAndDown := []grid.Move{{Offset: grid.Offset{DCol: 1}, Cost: 1}, {Offset: grid.Offset{DRow: 1}, Cost: 1}}
	for name, moves := range map[string][]grid.Move{"lattice": grid.DeathKnight(), "cone": rightAndDown} {
		rules := grid.DefaultRules()
		rules.Moves = moves
		s := newSearcher(t, compile(t, &grid.Grid{Width: 999, Height: 999}, rules), work.Unlimited(t.Context()))
		if result, err := s.Solve(between(5, 5, 4, 900), search.BFS); err != nil || result.Outcome != search.Unreachable || result.Expanded != 0 {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
}

func TestChasingABlockedGoalDoesNotFloodTheGrid(t *testing.T) {
	meter, q := work.Unlimited(t.Context()), between(2000, 2000, 2000, 2010)
	w, err := compile(t, &grid.Grid{Width: 4096, Height: 4096}, grid.DefaultRules()).WithBlocked(meter, q.Goals)
	if err != nil {
		t.Fatal(err)
	}
	q.Closest = true
	result, err := newSearcher(t, w, meter).Solve(q, search.AStar)
	if err != nil || !result.Partial || result.Cost != 9 || result.Expanded > 100 {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestWholePricesAreExactNearTheTop(t *testing.T) {
	// Both rows cost about 2^52, and the lower one is cheaper by 1.
	const length = 4500
	g := &grid.Grid{Width: length, Height: 3, Values: slices.Repeat([]byte{1}, 3*length)}
	clear(g.Values[length+1 : 2*length-1])
	g.Values[2*length+7] = 2
	rules := grid.DefaultRules()
	rules.Weights[1], rules.Weights[2] = 1e12, 1e12-1
	s := newSearcher(t, compile(t, g, rules), work.Unlimited(t.Context()))
	for _, algorithm := range algorithms {
		result, err := s.Solve(between(1, 0, 1, length-1), algorithm)
		if want := (length+1)*1e12 - 1; err != nil || result.Cost != want {
			t.Errorf("%v: cost %f, want %f, error %v", algorithm, result.Cost, want, err)
		}
	}
}

func TestAWeightOfMinusZeroIsFree(t *testing.T) {
	rules := grid.DefaultRules()
	rules.Weights[1] = math.Copysign(0, -1)
	s := newSearcher(t, compile(t, &grid.Grid{Width: 3, Height: 3, Values: []byte{1, 1, 1, 9, 9, 9, 9, 9, 9}}, rules), work.Unlimited(t.Context()))
	if result, err := s.Solve(between(0, 0, 0, 2), search.AStar); err != nil || result.Cost != 0 {
		t.Errorf("cost %v, error %v", result.Cost, err)
	}
}

func TestSmallSavingsCountAfterAHugeCost(t *testing.T) {
	const length = 65536
	g := &grid.Grid{Width: length, Height: 1, Values: slices.Repeat([]byte{1}, length)}
	g.Values[1], g.Values[2] = 2, 2
	rules := grid.DefaultRules()
	rules.Weights[1], rules.Weights[2] = 0.001, 5e11
	rules.Moves = []grid.Move{{Offset: grid.Offset{DCol: 1}, Cost: 1}, {Offset: grid.Offset{DCol: 2}, Cost: 200}}
	s := newSearcher(t, compile(t, g, rules), work.Unlimited(t.Context()))
	for _, algorithm := range []search.Algorithm{search.AStar, search.Dijkstra} {
		result, err := s.Solve(between(0, 0, 0, length-1), algorithm)
		if want := 5e11 + 0.2 + 0.001*(length-4); err != nil || math.Abs(result.Cost-want) > 1e-9*want {
			t.Errorf("%v: cost %f, want %f, error %v", algorithm, result.Cost, want, err)
		}
	}
}

func TestRoundingDoesNotMultiplyExpansions(t *testing.T) {
	const side = 512
	rules := grid.DefaultRules()
	rules.Moves = grid.Octile(grid.BothOpen)
	for _, startCost := range []float64{1, 1e5, 1e12} {
		// The start is ringed by dear ground, and the goal by walls.
		g := &grid.Grid{Width: side, Height: side, Values: slices.Repeat([]byte{1}, side*side)}
		for _, m := range rules.Moves {
			g.Values[(9+m.DRow)*side+9+m.DCol], g.Values[(300+m.DRow)*side+500+m.DCol] = 2, 0
		}
		rules.Weights[2] = startCost
		s := newSearcher(t, compile(t, g, rules), work.Unlimited(t.Context()))
		for _, algorithm := range []search.Algorithm{search.AStar, search.Dijkstra} {
			if result, err := s.Solve(between(9, 9, 300, 500), algorithm); err != nil || result.Expanded > side*side*5/4 {
				t.Errorf("%v after %v: %d expansions, error %v", algorithm, startCost, result.Expanded, err)
			}
		}
	}
}

func TestExpansionsDoNotAllocate(t *testing.T) {
	s := newSearcher(t, compile(t, &grid.Grid{Width: 200, Height: 200}, grid.DefaultRules()), work.Unlimited(t.Context()))
	q := between(0, 0, 199, 199)
	if allocs := testing.AllocsPerRun(3, func() { _, _ = s.Solve(q, search.Dijkstra) }); allocs > 8 {
		t.Errorf("%v allocations for 40,000 expansions", allocs)
	}
}

func TestMemoryFollowsTheSearch(t *testing.T) {
	meter := &enginetest.Meter{}
	w, err := grid.Compile(meter, &grid.Grid{Width: 16384, Height: 16384}, grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	result, err := newSearcher(t, w, meter).Solve(between(8191, 8191, 8193, 8192), search.Dijkstra)
	if err != nil || result.Cost != 3 || meter.Held > 1<<20 {
		t.Errorf("cost %v with %d bytes, error %v", result.Cost, meter.Held, err)
	}
}

func TestAFailureAtAnyPointIsReportedAndFreesAll(t *testing.T) {
	rules := grid.DefaultRules()
	rules.Turns.Cost = 2
	engine := search.NewEngine(compile(t, &grid.Grid{Width: 100, Height: 100}, rules))
	enginetest.FailAtEachStep(t, func(meter work.Meter) error {
		s := engine.NewSearcher(meter)
		defer s.Close()
		result, err := s.Trace(between(0, 0, 99, 99), search.Dijkstra, func(*search.Expansion) error { return nil })
		if err == nil && result.Cost != 200 {
			t.Errorf("cost %v, want 200", result.Cost)
		}
		return err
	})
}

func TestCancellingStopsASearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	// A long leap opens a new page each time, so far fewer fit between checks.
	for stride, mostExpanded := range map[int]int{1: 20_000, 64: 300} {
		rules := grid.DefaultRules()
		for i, m := range rules.Moves {
			rules.Moves[i].Offset = m.Times(stride)
		}
		s := newSearcher(t, compile(t, &grid.Grid{Width: 16384, Height: 16384}, rules), work.Unlimited(ctx))
		if result, err := s.Solve(between(0, 0, 16000, 16000), search.Dijkstra); !errors.Is(err, context.Canceled) || result.Expanded > mostExpanded {
			t.Errorf("stride %d: %d expansions, error %v", stride, result.Expanded, err)
		}
	}
}
