package solver

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"example.com/gridpath/server/internal/cellgraph"
	"example.com/gridpath/server/internal/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
	"example.com/gridpath/server/internal/landmark"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/subgoal"
	"example.com/gridpath/server/internal/work"
)

// indexedSession returns a session on a problem, after prepare has seen its solver.
func indexedSession(p *enginetest.Problem, prepare func(*Solver)) *Session {
	s, err := Compile(p.Meter, p.Grid, p.Rules)
	p.Must(err)
	prepare(s)
	s, err = s.WithBlocked(p.Meter, p.Blocked)
	p.Must(err)
	session := s.NewSession(p.Meter)
	p.Cleanup(session.Close)
	return session
}

// forceHierarchy checks a hierarchy over a network, whatever Prepare would choose.
// Its labels cover a random share of the nodes, so that queries climb too.
func forceHierarchy[N network](p *enginetest.Problem, newNetwork func(work.Meter, *grid.World) (N, error)) {
	session := indexedSession(p, func(s *Solver) {
		net, err := newNetwork(p.Meter, s.base)
		p.Must(err)
		h, err := hierarchy.Build(p.Meter, net, hierarchy.Limits{Work: 1e12, Bytes: 1e9, LabelBytes: enginetest.Pick[int64](p.Rand, 0, 1e3, 2e4, 1e6)})
		p.Must(err)
		s.index.Store(&index{name: "forced", network: net, hierarchy: h})
	})
	for range 5 {
		q := p.PlainQuery()
		if result := solveChecked(p, session, q); result.Engine != "forced" && !session.blocked() {
			p.Fatalf("%q answered %+v", result.Engine, q)
		}
	}
	solveChecked(p, session, p.Query())

	sources, targets, maxCost := enginetest.Cells(p.Rand, p.Grid, 3), enginetest.Cells(p.Rand, p.Grid, 40), enginetest.MaxCost(p.Rand)
	costs := make([]float64, len(sources)*len(targets))
	ok, err := session.matrixPrepared(sources, targets, maxCost, costs)
	p.Must(err)
	if ok == session.blocked() {
		p.Fatalf("the hierarchy took the matrix: %v, with blocked cells: %v", ok, session.blocked())
	}
	if ok {
		p.CheckMatrix(sources, targets, maxCost, costs)
	}
}

func solveChecked(p *enginetest.Problem, session *Session, q search.Query) search.Result {
	result, err := session.Solve(q, search.Fastest)
	p.Must(err)
	p.Check(q, result)
	return result
}

func TestSubgoalHierarchyAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 150, func(p *enginetest.Problem) {
		p.Grid = enginetest.Grid(p.Rand, p.Grid.Width, p.Grid.Height, 1)
		p.Rules.Moves, p.Rules.Turns, p.Rules.Weights[0] = grid.Octile(grid.BothOpen), grid.Turns{MaxAngle: 180}, math.Inf(1)
	}, func(p *enginetest.Problem) { forceHierarchy(p, subgoal.New) })
}

func TestCellHierarchyAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 120, func(p *enginetest.Problem) { p.Rules.Turns = grid.Turns{MaxAngle: 180} },
		func(p *enginetest.Problem) { forceHierarchy(p, cellgraph.New) })
}

func TestAxisHierarchyAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 50, func(p *enginetest.Problem) {
		p.Rules = grid.DefaultRules()
		p.Rules.StepCost, p.Rules.Turns.Cost = enginetest.Pick(p.Rand, 0.1, 1, 100), enginetest.Pick(p.Rand, 0.3, 1, 500)
		if p.Rand.IntN(4) == 0 && p.Grid.Width*p.Grid.Height < 1000 {
			p.Rules.Moves = enginetest.Pick(p.Rand, grid.Octile(enginetest.Corners(p.Rand)), grid.DeathKnight())
		} else {
			p.Rules.Turns.CostPer90, p.Rules.Turns.MaxAngle = enginetest.Pick(p.Rand, 0, 2.0), enginetest.Pick(p.Rand, 90, 180.0)
		}
	}, func(p *enginetest.Problem) {
		if !cellgraph.Suits(p.World) {
			p.Fatal("flat turns between axes should suit")
		}
		forceHierarchy(p, cellgraph.New)
	})
}

func TestLandmarksAgreeWithNaive(t *testing.T) {
	enginetest.Run(t, 150, nil, func(p *enginetest.Problem) {
		session := indexedSession(p, func(s *Solver) {
			// The smaller work limit makes some tables do without turn costs.
			limits := landmark.Limits{Count: 3, Work: enginetest.Pick[int64](p.Rand, 1e6, 1e9), Bytes: 1e9}
			table, err := landmark.Build(p.Meter, s.base, limits)
			p.Must(err)
			s.index.Store(&index{landmarks: table})
		})
		for _, q := range []search.Query{p.PlainQuery(), p.Query(), p.Query()} {
			result, err := session.solveGeneral(&q)
			p.Must(err)
			p.Check(q, result)
		}
	})
}

func TestPreparedAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 60, nil, func(p *enginetest.Problem) {
		session := indexedSession(p, func(s *Solver) {
			_, _, err := s.Prepare(p.Meter)
			p.Must(err)
		})
		for _, q := range []search.Query{p.PlainQuery(), p.PlainQuery(), p.Query()} {
			solveChecked(p, session, q)
		}
	})
}

// scattered returns a solver for a square with one wall in five cells, and the
// ends of a path across it.
func scattered(t *testing.T, side int, change func(*grid.Rules)) (*Solver, search.Query) {
	t.Helper()
	g, rng, rules := &grid.Grid{Width: side, Height: side, Values: make([]byte, side*side)}, rand.New(rand.NewPCG(1, 2)), grid.DefaultRules()
	for i := range g.Values {
		if row, col := i/side, i%side; rng.IntN(5) > 0 || min(row, col) > side-4 || max(row, col) < 3 {
			g.Values[i] = 1
		}
	}
	change(&rules)
	s, err := Compile(work.Unlimited(t.Context()), g, rules)
	if err != nil {
		t.Fatal(err)
	}
	return s, search.Query{Goals: []grid.Cell{{Row: side - 1, Col: side - 1}}, MaxCost: math.Inf(1)}
}

var indexKinds = []struct {
	name, want string
	change     func(*grid.Rules)
}{
	{"octile", subgoalEngine, func(r *grid.Rules) { r.Moves = grid.Octile(grid.BothOpen) }},
	{"orthogonal", hierarchyEngine, func(*grid.Rules) {}},
	{"flat turns", hierarchyEngine, func(r *grid.Rules) { r.Turns.Cost = 5 }},
	{"turns by angle", landmarkEngine, func(r *grid.Rules) { r.Moves, r.Turns.CostPer90 = grid.Octile(grid.OneOpen), 2 }},
}

func TestPrepareChoosesByRulesAndSavesWork(t *testing.T) {
	for _, kind := range indexKinds {
		t.Run(kind.name, func(t *testing.T) {
			s, q := scattered(t, 64, kind.change)
			meter, before := &enginetest.Meter{}, s.Bytes()
			name, bytes, err := s.Prepare(meter)
			if name != kind.want || err != nil || bytes <= 0 || s.Bytes() < before+bytes || meter.Held != 0 {
				t.Fatalf("got %q of %d bytes, error %v, with %d reserved and the solver up by %d", name, bytes, err, meter.Held, s.Bytes()-before)
			}
			if again, _, err := s.Prepare(&enginetest.Meter{FailAt: 1}); again != name || err != nil {
				t.Errorf("preparing again gives %q, %v", again, err)
			}
			session := s.NewSession(meter)
			defer session.Close()
			plain, _ := session.Solve(q, search.AStar)
			got, err := session.Solve(q, search.Fastest)
			if err != nil || got.Engine != name || !got.HasPath || math.Abs(got.Cost-plain.Cost) > 1e-9 || got.Expanded >= plain.Expanded {
				t.Errorf("got %+v, %v; A* gives %+v", got, err, plain)
			}
		})
	}
}

func TestPrepareStopsCleanlyAtEveryStep(t *testing.T) {
	for _, kind := range indexKinds {
		t.Run(kind.name, func(t *testing.T) {
			enginetest.FailAtEachStep(t, func(meter work.Meter) error {
				s, q := scattered(t, 7, kind.change)
				if _, _, err := s.Prepare(meter); err != nil {
					if s.Prepared() {
						t.Error("a failed build left an index")
					}
					return err
				}
				session := s.NewSession(meter)
				defer session.Close()
				_, err := session.Solve(q, search.Fastest)
				return err
			})
		})
	}
}

func TestHierarchyOverItsLimitsIsLeftOut(t *testing.T) {
	s, _ := scattered(t, 128, func(*grid.Rules) {})
	for _, limits := range []buildLimits{{hierarchyWork: 1e4, bytes: 1e9}, {hierarchyWork: 1e12, bytes: 1e5}} {
		var x index
		account := &work.Account{Meter: &enginetest.Meter{}, Limit: limits.bytes}
		if _, err := x.addHierarchy(account, s.base, limits); err != nil || x.hierarchy != nil || x.name != "" {
			t.Errorf("limits %+v give %+v, %v", limits, x, err)
		}
	}
}

func TestWorthPreparingOnlyAfterEnoughSearches(t *testing.T) {
	s, _ := scattered(t, 16, func(*grid.Rules) {})
	if s.WorthPreparing() {
		t.Error("worth preparing before any search")
	}
	if s.expansions.Store(1e7); !s.WorthPreparing() {
		t.Error("not worth preparing after ten million expansions")
	}
	if _, _, err := s.Prepare(&enginetest.Meter{}); err != nil || s.WorthPreparing() {
		t.Errorf("still worth preparing after Prepare, which gave %v", err)
	}
}

func TestQueriesRunDuringAndAfterABuild(t *testing.T) {
	s, q := scattered(t, 64, func(*grid.Rules) {})
	solve := func() float64 {
		session := s.NewSession(work.Unlimited(t.Context()))
		defer session.Close()
		result, _ := session.Solve(q, search.Fastest)
		return result.Cost
	}
	want, group := solve(), sync.WaitGroup{}
	for range 4 {
		group.Go(func() {
			for after := 0; after < 20 && !t.Failed(); {
				if got := solve(); got != want {
					t.Errorf("cost %v, want %v", got, want)
				}
				if s.Prepared() {
					after++
				}
			}
		})
	}
	if _, _, err := s.Prepare(work.Unlimited(t.Context())); err != nil {
		t.Error(err)
	}
	group.Wait()
}

func TestPreparedGivesUpAtOnceOnAGoalBehindOneWayMoves(t *testing.T) {
	// A leap right clears the wall down the middle, and nothing leads back over it.
	const side = 40
	g, rules := &grid.Grid{Width: side, Height: side, Values: make([]byte, side*side)}, grid.DefaultRules()
	for i := range g.Values {
		if i%side != side/2 {
			g.Values[i] = 1
		}
	}
	rules.Moves = append(rules.Moves, grid.Move{Offset: grid.Offset{DCol: 2}, Cost: 1})
	for want, turnCost := range map[string]float64{hierarchyEngine: 0, landmarkEngine: 9} {
		meter := &enginetest.Meter{}
		rules.Turns.Cost = turnCost
		s, _ := Compile(meter, g, rules)
		if name, _, err := s.Prepare(meter); name != want || err != nil {
			t.Fatalf("prepared %q, %v, want %q", name, err, want)
		}
		session := s.NewSession(meter)
		got, err := session.Solve(search.Query{Start: grid.Cell{Row: 9, Col: 30}, Goals: []grid.Cell{{Row: 9, Col: 5}}, MaxCost: math.Inf(1)}, search.Fastest)
		if session.Close(); err != nil || got.Outcome != search.Unreachable || got.Expanded > 10 {
			t.Errorf("%s gives %+v, %v", want, got, err)
		}
	}
}
