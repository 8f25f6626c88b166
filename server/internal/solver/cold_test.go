package solver

import (
	"errors"
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/corner"
	"example.com/gridpath/server/internal/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/jump"
	"example.com/gridpath/server/internal/leap"
	"example.com/gridpath/server/internal/reach"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// rulesFor draws rules that each specialist accepts.
var rulesFor = map[string]func(*enginetest.Problem){
	jump.Name: func(p *enginetest.Problem) {
		corners := enginetest.Corners(p.Rand)
		p.Rules.Moves = enginetest.Pick(p.Rand, grid.Orthogonal(), grid.Octile(corners), grid.Octile(corners), grid.King(corners))
	},
	corner.Name: func(p *enginetest.Problem) {
		p.Rules.Moves = grid.Orthogonal()
		p.Rules.StepCost = enginetest.Pick(p.Rand, 100, 1, 0.1, 0, 1e12)
		p.Rules.Turns = enginetest.Pick(p.Rand,
			grid.Turns{Cost: 500, MaxAngle: 180}, grid.Turns{Cost: 1, CostPer90: math.Pi, MaxAngle: 135},
			grid.Turns{Cost: 0.3, MaxAngle: 90}, grid.Turns{MaxAngle: 90})
	},
	leap.Name: func(p *enginetest.Problem) {
		cost := enginetest.Pick(p.Rand, 1, 0.25, 7)
		for i := range p.Rules.Moves {
			p.Rules.Moves[i] = grid.Move{Offset: p.Rules.Moves[i].Offset, Cost: cost}
		}
	},
}

func TestEverySpecialistAgreesWithNaive(t *testing.T) {
	for _, forced := range specialists {
		narrow := func(p *enginetest.Problem) {
			p.Grid = enginetest.Grid(p.Rand, p.Grid.Width, p.Grid.Height, 1)
			p.Rules.Weights, p.Rules.Turns = grid.DefaultRules().Weights, grid.DefaultRules().Turns
			p.Rules.Weights[1], p.Rules.StepCost = enginetest.Pick(p.Rand, 1, 3, 0.1), enginetest.Pick(p.Rand, 1, 0.1, 2e9)
			rulesFor[forced.name](p)
		}
		t.Run(forced.name, func(t *testing.T) {
			answered := 0
			enginetest.Run(t, 200, narrow, func(p *enginetest.Problem) {
				s := forcedSession(p, forced)
				for range 6 {
					q := p.PlainQuery()
					result, err := s.search(&q)
					p.Must(err)
					p.Check(q, result)
					if result.Engine == forced.name && result.HasPath {
						answered++
					}
				}
			})
			if answered < 300 {
				t.Errorf("it found only %d paths", answered)
			}
		})
	}
}

func forcedSession(p *enginetest.Problem, forced specialist) *Session {
	if !forced.accepts(p.World) {
		p.Fatal("the rules are not accepted")
	}
	s := newSolver(p.World).NewSession(p.Meter)
	s.specialist = &forced
	if !s.startRouter() {
		p.Fatal("it did not start")
	}
	p.Cleanup(s.Close)
	return s
}

func TestCanonicalAgreesWithNaive(t *testing.T) {
	octile := func(p *enginetest.Problem) {
		p.Grid, p.Rules = enginetest.Grid(p.Rand, p.Grid.Width, p.Grid.Height, 1), grid.DefaultRules()
		p.Rules.Moves, p.Rules.StepCost = grid.Octile(enginetest.Corners(p.Rand)), enginetest.Pick(p.Rand, 1, 0.1, 2e9)
	}
	enginetest.Run(t, 200, octile, func(p *enginetest.Problem) {
		searcher := jump.Canonical(p.World, search.NewEngine(p.World)).NewSearcher(p.Meter)
		defer searcher.Close()
		for range 4 {
			q := p.Query()
			result, err := searcher.Solve(q, search.AStar)
			p.Must(err)
			if p.Check(q, result); result.Engine != jump.CanonicalName && p.World.Open(q.Start) {
				p.Fatalf("%s answered", result.Engine)
			}
		}
	})
}

func TestCutOffCellsHaveNoPath(t *testing.T) {
	apart, shutOut := 0, 0
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		regions, err := reach.Find(p.Meter, p.World)
		p.Must(err)
		q := p.PlainQuery()
		if !p.World.Open(q.Start) {
			return
		}
		reached := p.Naive.Costs(q.Start, math.Inf(1))
		for at := range p.Naive.Weights {
			if regions.Apart(q.Start, at) {
				apart++
				if _, ok := reached[at]; ok {
					p.Fatalf("%v is reachable from %v", at, q.Start)
				}
			}
		}
		if pocket := reach.Pocket(p.World, q.Goals); pocket != nil && !pocket[q.Start] {
			shutOut++
			if _, ok := reached[q.Goals[0]]; ok {
				p.Fatalf("%v is reachable from %v", q.Goals[0], q.Start)
			}
		}
	})
	if apart == 0 || shutOut == 0 {
		t.Errorf("%d cells apart and %d starts shut out", apart, shutOut)
	}
}

// walledGrid is open but for a wall down the middle column.
func walledGrid(side int) *grid.Grid {
	g := &grid.Grid{Width: side, Height: side, Values: slices.Repeat([]byte{1}, side*side)}
	for row := range side {
		g.Values[row*side+side/2] = 0
	}
	return g
}

func TestHopelessGoalsDoNotFloodTheGrid(t *testing.T) {
	const side = 2048
	meter, rules := work.Unlimited(t.Context()), grid.DefaultRules()
	base, err := Compile(meter, walledGrid(side), rules)
	if err != nil {
		t.Fatal(err)
	}
	start, surrounded := grid.Cell{Row: 500, Col: 500}, grid.Cell{Row: 500, Col: 520}
	var guards []grid.Cell
	for _, m := range rules.Moves {
		guards = append(guards, surrounded.Plus(m.Offset))
	}
	view, err := base.WithBlocked(meter, guards)
	if err != nil {
		t.Fatal(err)
	}
	for goal, closestCost := range map[grid.Cell]float64{surrounded: 20, {Row: 500, Col: side/2 + 3}: side/2 - 1 - 500 + 4} {
		for _, closest := range []bool{false, true} {
			counted := &enginetest.Meter{FailAt: 300}
			s := view.NewSession(counted)
			result, err := s.Solve(search.Query{Start: start, Goals: []grid.Cell{goal}, MaxCost: math.Inf(1), Closest: closest}, search.Fastest)
			s.Close()
			if err != nil || result.Outcome != search.Unreachable || closest && result.Cost != closestCost {
				t.Errorf("goal %v, closest %v: %+v, %v", goal, closest, result, err)
			}
		}
	}
}

func TestNearQueriesMakeNoPassOverTheGrid(t *testing.T) {
	base, err := Compile(work.Unlimited(t.Context()), walledGrid(4096), grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	for i := range 2 { // the first call may label the regions, once for all
		meter := &enginetest.Meter{}
		view, err := base.WithBlocked(meter, []grid.Cell{{Row: 5, Col: 6}})
		if err != nil {
			t.Fatal(err)
		}
		s := view.NewSession(meter)
		result, err := s.Solve(search.Query{Start: grid.Cell{Row: 5, Col: 5}, Goals: []grid.Cell{{Row: 4000, Col: 9}}, MaxCost: 20}, search.Fastest)
		if err != nil || result.Outcome != search.NoneWithinMaxCost || i > 0 && meter.Held > 1<<20 {
			t.Errorf("%+v with %d bytes, error %v", result, meter.Held, err)
		}
		s.Close()
	}
}

// smallMeter refuses any large reservation.
type smallMeter struct{ enginetest.Meter }

func (m *smallMeter) Reserve(bytes int64) error {
	if bytes > 1<<20 {
		return errors.New("too large")
	}
	return m.Meter.Reserve(bytes)
}

func TestASearchGoesOnWithoutATableThatDoesNotFit(t *testing.T) {
	s, err := Compile(work.Unlimited(t.Context()), walledGrid(1024), grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	q := search.Query{Goals: []grid.Cell{{Row: 1000, Col: 500}}, MaxCost: math.Inf(1)}
	for _, c := range []struct {
		meter  work.Meter
		engine string
	}{{&smallMeter{}, "a-star"}, {&enginetest.Meter{}, jump.Name}} {
		session := s.NewSession(c.meter)
		if result, err := session.Solve(q, search.Fastest); err != nil || result.Cost != 1500 || result.Engine != c.engine {
			t.Errorf("cost %v from %s, want 1500 from %s; error %v", result.Cost, result.Engine, c.engine, err)
		}
		session.Close()
	}
}

func TestQueriesGoOnWithoutRegionsThatDoNotFit(t *testing.T) {
	rules := grid.DefaultRules()
	rules.Moves = grid.Knight()
	s, err := Compile(work.Unlimited(t.Context()), walledGrid(600), rules)
	if err != nil {
		t.Fatal(err)
	}
	s.wastedEffort.Store(1 << 21)
	s.regionEffort = 1 << 19
	for range 8 {
		session := s.NewSession(&smallMeter{})
		if result, err := session.Solve(search.Query{Goals: []grid.Cell{{Row: 1, Col: 2}}, MaxCost: 9}, search.Fastest); err != nil || result.Cost != 1 {
			t.Fatalf("%+v, %v", result, err)
		}
		session.Close()
	}
	if attempts := s.regionFailures.Load(); attempts != 3 {
		t.Errorf("%d attempts at labelling, want 3", attempts)
	}
}

func TestFreeLeapsFitAMaxCostOfZero(t *testing.T) {
	rules := grid.DefaultRules()
	rules.Moves = grid.Knight()
	for i := range rules.Moves {
		rules.Moves[i].Cost = 0
	}
	meter := work.Unlimited(t.Context())
	s, err := Compile(meter, walledGrid(100), rules)
	if err != nil {
		t.Fatal(err)
	}
	session := s.NewSession(meter)
	defer session.Close()
	for _, maxCost := range []float64{math.Inf(1), 0} {
		if result, err := session.Solve(search.Query{Goals: []grid.Cell{{Row: 99, Col: 99}}, MaxCost: maxCost}, search.Fastest); err != nil || result.Outcome != search.Found {
			t.Errorf("within %v: outcome %v, error %v", maxCost, result.Outcome, err)
		}
	}
}

// The jump table holds at most 127 steps in a byte.
func TestJumpsLongerThanAByte(t *testing.T) {
	sparse := func(p *enginetest.Problem) {
		width, height := enginetest.Pick(p.Rand, 126, 128, 253, 254, 400), enginetest.Pick(p.Rand, 5, 140)
		if p.Rand.IntN(2) == 0 {
			width, height = height, width
		}
		p.Grid = &grid.Grid{Width: width, Height: height, Values: slices.Repeat([]byte{1}, width*height)}
		p.Rules, p.Blocked = grid.DefaultRules(), enginetest.Cells(p.Rand, p.Grid, 30)
		rulesFor[jump.Name](p)
	}
	enginetest.Run(t, 12, sparse, func(p *enginetest.Problem) {
		q := search.Query{Start: grid.Cell{Row: 1}, Goals: []grid.Cell{{Row: p.Grid.Height - 2, Col: p.Grid.Width - 1}}, MaxCost: math.Inf(1)}
		result, err := forcedSession(p, specialists[0]).search(&q)
		p.Must(err)
		p.Check(q, result)
	})
}
