package astar_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

var algorithms = []route.Algorithm{route.AStar, route.Dijkstra, route.BFS}

// A searcher solves queries in one call.
type searcher struct {
	*astar.Searcher
	world *grid.World
	meter work.Meter
}

func newSearcher(t testing.TB, w *grid.World, meter work.Meter) searcher {
	s := astar.NewEngine(w).NewSearcher(meter)
	t.Cleanup(s.Close)
	return searcher{s, w, meter}
}

func (s searcher) Solve(q route.Query, algorithm route.Algorithm) (route.Result, error) {
	return s.Trace(q, algorithm, nil)
}

func (s searcher) Trace(q route.Query, algorithm route.Algorithm, emit func(*route.Expansion) error) (route.Result, error) {
	s.Options = astar.Options{Algorithm: algorithm, Emit: emit}
	found, err := engine.Run(s.meter, s.Searcher, &q)
	found.Legs = slices.Clone(found.Legs)
	return q.Result(s.world, found), err
}

func compile(t testing.TB, g *grid.Grid, rules grid.Rules) *grid.World {
	t.Helper()
	w, err := grid.Compile(work.HostOf(t.Context()), g, rules)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func between(startRow, startCol, goalRow, goalCol int) route.Query {
	return route.Query{Start: grid.Cell{Row: startRow, Col: startCol}, Goals: []grid.Cell{{Row: goalRow, Col: goalCol}}, MaxCost: math.Inf(1)}
}

func TestEveryAlgorithmConforms(t *testing.T) {
	for _, algorithm := range algorithms {
		t.Run(algorithm.String(), func(t *testing.T) {
			enginetest.Conform(t, 250, astar.Supports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
				s := astar.NewEngine(w).NewSearcher(p.Meter)
				s.Options.Algorithm = algorithm
				return s
			})
		})
	}
}

func TestCanonicalConforms(t *testing.T) {
	enginetest.Conform(t, 200, astar.CanonicalSupports, func(p *enginetest.Problem, w *grid.World) engine.Searcher {
		return astar.NewEngine(w).Canonical().NewSearcher(p.Meter)
	})
}

func TestWholeRunsConform(t *testing.T) {
	limited := func(p *enginetest.Problem) {
		p.Grid = enginetest.Grid(p.Rand, enginetest.Pick(p.Rand, 3, 12, 40), 1+p.Rand.IntN(12))
		p.Rules.Turns.MinRun, p.Blocked, p.Occupied = 1+p.Rand.IntN(3), nil, nil
		p.Rules.Turns.MaxRun = enginetest.Pick(p.Rand, 0, 3, 9, 64)
	}
	enginetest.Run(t, 200, limited, func(p *enginetest.Problem) {
		if p.World.Traits().Within(astar.WholeRunsSupports) {
			s := astar.NewEngine(p.World).WholeRuns().NewSearcher(p.Meter)
			defer s.Close()
			for range 3 {
				q := p.Query()
				p.Check(q, p.Solve(s, p.World, q))
			}
		}
	})
}

// Only an unwatched search takes the fast path.
func TestWatchingChangesNothing(t *testing.T) {
	enginetest.Run(t, 400, nil, func(p *enginetest.Problem) {
		s, q := newSearcher(p, p.World.TiesBroken(), p.Meter), p.Query()
		for _, algorithm := range algorithms {
			result, err := s.Solve(q, algorithm)
			p.Must(err)
			traced, err := s.Trace(q, algorithm, func(*route.Expansion) error { return nil })
			p.Must(err)
			if traced.Expanded != result.Expanded || !slices.Equal(traced.Path.Legs, result.Path.Legs) {
				p.Fatalf("%v: traced %+v, solved %+v", algorithm, traced, result)
			}
		}
	})
}

func TestANamedAlgorithmOnCanonicalMovesIsTheTextbooks(t *testing.T) {
	enginetest.RunPlain(t, 200, func(p *enginetest.Problem) {
		p.Grid, p.Rules, p.Occupied = enginetest.Grid(p.Rand, p.Grid.Width, p.Grid.Height, 1), grid.DefaultRules(), nil
		p.Rules.Moves = enginetest.Pick(p.Rand, grid.Octile, grid.King)(enginetest.Corners(p.Rand))
	}, func(p *enginetest.Problem) {
		w, q, algorithm := p.World.TiesBroken(), p.Query(), enginetest.Pick(p.Rand, route.AStar, route.Dijkstra)
		if !w.Traits().Within(astar.CanonicalSupports) {
			p.Skip("the grid is all walls")
		}
		s := astar.NewEngine(w).Canonical().NewSearcher(p.Meter)
		defer s.Close()
		s.Options.Algorithm = algorithm
		solved := p.Solve(s, w, q)
		p.Check(q, solved)

		// The textbook's table is kept here, from the order of the expansions alone.
		type entry struct {
			cost   float64
			parent int
		}
		table, order, waiting := map[grid.Cell]entry{q.Start: {}}, []grid.Cell{{}}, 1
		s.Options.Emit = func(e *route.Expansion) error {
			order, waiting = append(order, e.Cell), waiting-1
			if known := table[e.Cell]; e.ParentStep != known.parent || !p.SameCost(e.Cost, known.cost) {
				p.Fatalf("%+v should be %+v", e, known)
			}
			cheaper := 0
			for move, m := range w.Moves {
				next, cost := e.Plus(m.Offset), e.Cost+w.MovePrice(move)
				if known, seen := table[next]; w.Legal(move, e.Cell)&1 != 0 && (!seen || cost < known.cost-1e-6) {
					if !slices.ContainsFunc(e.Discovered, func(d route.State) bool { return d.Cell == next }) {
						if q.MaxCost == math.Inf(1) && e.Step < solved.Expanded {
							p.Fatalf("%+v leaves out %v", e, next)
						}
						continue
					}
					if table[next], cheaper = (entry{cost, e.Step}), cheaper+1; !seen {
						waiting++
					}
				}
			}
			if cheaper != len(e.Discovered) || waiting != e.FrontierSize {
				p.Fatalf("%+v should discover %d, and leave %d waiting", e, cheaper, waiting)
			}
			return nil
		}
		traced := p.Solve(s, w, q)
		if traced.Expanded != solved.Expanded || !slices.Equal(traced.Path.Legs, solved.Path.Legs) {
			p.Fatalf("traced %+v, solved %+v", traced, solved)
		}
		at := q.Start
		for _, leg := range traced.Path.Legs {
			for range leg.Count {
				next := at.Plus(leg.Offset)
				if parent := order[table[next].parent]; parent != at {
					p.Fatalf("the path comes to %v from %v, and the trace from %v", next, at, parent)
				}
				at = next
			}
		}
	})
}

func TestExpansionsComeInOrderAndOnce(t *testing.T) {
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		type state struct {
			grid.Cell
			move grid.Offset
		}
		last, seen := 0.0, map[state]float64{}
		algorithm := enginetest.Pick(p.Rand, route.AStar, route.Dijkstra)
		_, err := newSearcher(p, p.World, p.Meter).Trace(p.Query(), algorithm, func(e *route.Expansion) error {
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
			result, err := newSearcher(t, w, work.HostOf(t.Context())).Solve(between(10, 10, 9010, 15010), route.AStar)
			if err != nil || result.Outcome != route.Found || result.Expanded > 3*result.Steps {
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
		s := newSearcher(t, compile(t, &grid.Grid{Width: 999, Height: 999}, rules), work.HostOf(t.Context()))
		if result, err := s.Solve(between(5, 5, 4, 900), route.BFS); err != nil || result.Outcome != route.Unreachable || result.Expanded != 0 {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
}

func TestChasingABlockedGoalDoesNotFloodTheGrid(t *testing.T) {
	meter, q := work.HostOf(t.Context()), between(2000, 2000, 2000, 2010)
	w, err := compile(t, &grid.Grid{Width: 4096, Height: 4096}, grid.DefaultRules()).WithObstacles(meter, q.Goals, nil)
	if err != nil {
		t.Fatal(err)
	}
	q.Closest = true
	result, err := newSearcher(t, w, meter).Solve(q, route.AStar)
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
	rules.Terrain = []grid.Terrain{{Value: 1, Weight: 1e12}, {Value: 2, Weight: 1e12 - 1}}
	s := newSearcher(t, compile(t, g, rules), work.HostOf(t.Context()))
	for _, algorithm := range algorithms {
		result, err := s.Solve(between(1, 0, 1, length-1), algorithm)
		if want := (length+1)*1e12 - 1; err != nil || result.Cost != want {
			t.Errorf("%v: cost %f, want %f, error %v", algorithm, result.Cost, want, err)
		}
	}
}

func TestAWeightOfMinusZeroIsFree(t *testing.T) {
	rules := grid.DefaultRules()
	rules.Terrain = []grid.Terrain{{Value: 1, Weight: math.Copysign(0, -1)}}
	s := newSearcher(t, compile(t, &grid.Grid{Width: 3, Height: 3, Values: []byte{1, 1, 1, 9, 9, 9, 9, 9, 9}}, rules), work.HostOf(t.Context()))
	if result, err := s.Solve(between(0, 0, 0, 2), route.AStar); err != nil || result.Cost != 0 {
		t.Errorf("cost %v, error %v", result.Cost, err)
	}
}

func TestSmallSavingsCountAfterAHugeCost(t *testing.T) {
	const length = 65536
	g := &grid.Grid{Width: length, Height: 1, Values: slices.Repeat([]byte{1}, length)}
	g.Values[1], g.Values[2] = 2, 2
	rules := grid.DefaultRules()
	rules.Terrain = []grid.Terrain{{Value: 1, Weight: 0.001}, {Value: 2, Weight: 5e11}}
	rules.Moves = []grid.Move{{Offset: grid.Offset{DCol: 1}, Cost: 1}, {Offset: grid.Offset{DCol: 2}, Cost: 200}}
	s := newSearcher(t, compile(t, g, rules), work.HostOf(t.Context()))
	for _, algorithm := range []route.Algorithm{route.AStar, route.Dijkstra} {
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
		rules.Terrain = []grid.Terrain{{Value: 2, Weight: startCost}}
		s := newSearcher(t, compile(t, g, rules), work.HostOf(t.Context()))
		for _, algorithm := range []route.Algorithm{route.AStar, route.Dijkstra} {
			if result, err := s.Solve(between(9, 9, 300, 500), algorithm); err != nil || result.Expanded > side*side*5/4 {
				t.Errorf("%v after %v: %d expansions, error %v", algorithm, startCost, result.Expanded, err)
			}
		}
	}
}

func TestExpansionsDoNotAllocate(t *testing.T) {
	s := newSearcher(t, compile(t, &grid.Grid{Width: 200, Height: 200}, grid.DefaultRules()), work.HostOf(t.Context()))
	q := between(0, 0, 199, 199)
	if allocs := testing.AllocsPerRun(3, func() { _, _ = s.Solve(q, route.Dijkstra) }); allocs > 8 {
		t.Errorf("%v allocations for 40,000 expansions", allocs)
	}
}

func TestMemoryFollowsTheSearch(t *testing.T) {
	meter := &enginetest.Meter{}
	w, err := grid.Compile(meter, &grid.Grid{Width: 16384, Height: 16384}, grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	result, err := newSearcher(t, w, meter).Solve(between(8191, 8191, 8193, 8192), route.Dijkstra)
	if err != nil || result.Cost != 3 || meter.Held > 1<<20 {
		t.Errorf("cost %v with %d bytes, error %v", result.Cost, meter.Held, err)
	}
}

func TestAFailureAtAnyPointIsReportedAndFreesAll(t *testing.T) {
	rules := grid.DefaultRules()
	rules.Turns.Cost = 2
	w := compile(t, &grid.Grid{Width: 100, Height: 100}, rules)
	enginetest.FailAtEachStep(t, func(meter work.Meter) error {
		s := searcher{astar.NewEngine(w).NewSearcher(meter), w, meter}
		defer s.Close()
		result, err := s.Trace(between(0, 0, 99, 99), route.Dijkstra, func(*route.Expansion) error { return nil })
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
		s := newSearcher(t, compile(t, &grid.Grid{Width: 16384, Height: 16384}, rules), work.HostOf(ctx))
		if result, err := s.Solve(between(0, 0, 16000, 16000), route.Dijkstra); !errors.Is(err, context.Canceled) || result.Expanded > mostExpanded {
			t.Errorf("stride %d: %d expansions, error %v", stride, result.Expanded, err)
		}
	}
}
