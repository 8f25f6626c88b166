package solver

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

func prepare(t *testing.T, s *Solver, meter work.Meter) (name string, bytes int64, err error) {
	err = s.Prepare(enginetest.Team(t, meter))
	index, _ := s.Index()
	return index.Name, index.Bytes, err
}

// scattered returns a solver for a square with one wall in five cells, and the
// ends of a path across it.
func scattered(t *testing.T, side int, change func(*grid.Rules)) (*Solver, route.Query) {
	t.Helper()
	g, rng, rules := &grid.Grid{Width: side, Height: side, Values: make([]byte, side*side)}, rand.New(rand.NewPCG(1, 2)), grid.DefaultRules()
	for i := range g.Values {
		if row, col := i/side, i%side; rng.IntN(5) > 0 || min(row, col) > side-4 || max(row, col) < 3 {
			g.Values[i] = 1
		}
	}
	change(&rules)
	s, err := compile(work.HostOf(t.Context()), g, rules)
	if err != nil {
		t.Fatal(err)
	}
	return s, route.Query{Goals: []grid.Cell{{Row: side - 1, Col: side - 1}}, MaxCost: math.Inf(1)}
}

var indexKinds = []struct {
	name, want string
	change     func(*grid.Rules)
}{
	{"octile", "subgoal-hierarchy", func(r *grid.Rules) { r.Moves = grid.Octile(grid.BothOpen) }},
	{"orthogonal", "hierarchy", func(*grid.Rules) {}},
	{"flat turns", "hierarchy", func(r *grid.Rules) { r.Turns.Cost = 5 }},
	{"terrain", "overlay", func(r *grid.Rules) {
		r.Moves, r.Terrain = grid.Octile(grid.BothOpen), []grid.Terrain{{Value: 0, Weight: 1}, {Value: 1, Weight: 9}}
	}},
	{"turns by angle", "landmarks", func(r *grid.Rules) { r.Moves, r.Turns.CostPer90 = grid.Octile(grid.OneOpen), 2 }},
	{"any angle", "corner-hierarchy", func(r *grid.Rules) { r.AnyAngle = true }},
}

func TestPrepareChoosesByRulesAndSavesWork(t *testing.T) {
	for _, kind := range indexKinds {
		t.Run(kind.name, func(t *testing.T) {
			s, q := scattered(t, 64, kind.change)
			meter, before := &enginetest.Meter{}, s.Bytes()
			name, bytes, err := prepare(t, s, meter)
			if name != kind.want || err != nil || bytes <= 0 || s.Bytes() < before+bytes || meter.Held != 0 {
				t.Fatalf("got %q of %d bytes, error %v, with %d reserved and the solver up by %d", name, bytes, err, meter.Held, s.Bytes()-before)
			}
			if again, _, err := prepare(t, s, &enginetest.Meter{FailAt: 1}); again != name || err != nil {
				t.Errorf("preparing again gives %q, %v", again, err)
			}
			session := s.NewSession(meter)
			defer session.Close()
			plain, _ := session.Solve(&q, route.AStar)
			got, err := session.Solve(&q, route.Fastest)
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
				if _, _, err := prepare(t, s, meter); err != nil {
					if s.index.ready() {
						t.Error("a failed build left an index")
					}
					return err
				}
				session := s.NewSession(meter)
				defer session.Close()
				_, err := session.Solve(&q, route.Fastest)
				return err
			})
		})
	}
}

func buildByPlan(t *testing.T, s *Solver, plan planner.IndexPlan) (*index, error) {
	team := work.NewTeam(t.Context())
	x, _, err := s.buildIndex(team, &work.Account{Meter: team, Limit: plan.Bytes}, plan)
	return x, err
}

func TestHierarchyOverItsLimitsIsLeftOut(t *testing.T) {
	s, _ := scattered(t, 128, func(r *grid.Rules) { r.Moves = grid.Octile(grid.BothOpen) })
	for _, plan := range []planner.IndexPlan{{HierarchyWork: 1e4, Bytes: 1e9}, {HierarchyWork: 1e12, Bytes: 1e5}} {
		plan.Hierarchy = planner.CellHierarchy
		if x, err := buildByPlan(t, s, plan); err != nil || x.hierarchy != nil || x.chief != planner.Overlay {
			t.Errorf("%+v gives %+v, %v", plan, x, err)
		}
	}
}

func TestJumpPointsNeedOnlyTheirGuide(t *testing.T) {
	s, _ := scattered(t, 128, func(*grid.Rules) {})
	plan := planner.PlanIndex(s.survey().Map)
	plan.HierarchyWork = 1e4
	if x, err := buildByPlan(t, s, plan); err != nil || x.overlay != nil || x.chief != planner.JumpPoint {
		t.Errorf("got %+v, %v", x, err)
	}
}

func TestNoIndexIsBuiltThatNoQueryWouldUse(t *testing.T) {
	s, _ := scattered(t, 128, func(r *grid.Rules) { r.Moves = grid.DeathKnight() })
	plan := planner.PlanIndex(s.survey().Map)
	plan.HierarchyWork = 1e4
	if x, err := buildByPlan(t, s, plan); err != nil || x.landmarks != nil {
		t.Errorf("the death knight gets %+v, %v", x, err)
	}
}

func TestWorthPreparingOnlyAfterEnoughSearches(t *testing.T) {
	s, _ := scattered(t, 16, func(*grid.Rules) {})
	if s.WorthPreparing() {
		t.Error("worth preparing before any search")
	}
	s.expansions.Store(1e7)
	if !s.WorthPreparing() {
		t.Error("not worth preparing after ten million expansions")
	}
	if _, _, err := prepare(t, s, &enginetest.Meter{}); err != nil || s.WorthPreparing() {
		t.Errorf("still worth preparing after Prepare, which gave %v", err)
	}
}

func TestQueriesRunDuringAndAfterABuild(t *testing.T) {
	s, q := scattered(t, 64, func(*grid.Rules) {})
	solve := func() float64 {
		session := s.NewSession(work.HostOf(t.Context()))
		defer session.Close()
		result, _ := session.Solve(&q, route.Fastest)
		return result.Cost
	}
	want, group := solve(), sync.WaitGroup{}
	for range 4 {
		group.Go(func() {
			for after := 0; after < 20 && !t.Failed(); {
				if got := solve(); got != want {
					t.Errorf("cost %v, want %v", got, want)
				}
				if s.index.ready() {
					after++
				}
			}
		})
	}
	if _, _, err := prepare(t, s, work.HostOf(t.Context())); err != nil {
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
	for want, turnCost := range map[string]float64{"hierarchy": 0, "landmarks": 9} {
		meter := &enginetest.Meter{}
		rules.Turns.Cost = turnCost
		s, _ := compile(meter, g, rules)
		if name, _, err := prepare(t, s, meter); name != want || err != nil {
			t.Fatalf("prepared %q, %v, want %q", name, err, want)
		}
		session := s.NewSession(meter)
		got, err := session.Solve(&route.Query{Start: grid.Cell{Row: 9, Col: 30}, Goals: []grid.Cell{{Row: 9, Col: 5}}, MaxCost: math.Inf(1)}, route.Fastest)
		session.Close()
		if err != nil || got.Outcome != route.Unreachable || got.Expanded > 10 {
			t.Errorf("%s gives %+v, %v", want, got, err)
		}
	}
}
