package solver

import (
	"errors"
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

func compile(meter work.Meter, g *grid.Grid, rules grid.Rules) (*Solver, error) {
	w, err := grid.Compile(meter, g, rules)
	if err != nil {
		return nil, err
	}
	return New(w), nil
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
	meter, rules := work.HostOf(t.Context()), grid.DefaultRules()
	base, err := compile(meter, walledGrid(side), rules)
	if err != nil {
		t.Fatal(err)
	}
	start, surrounded := grid.Cell{Row: 500, Col: 500}, grid.Cell{Row: 500, Col: 520}
	var guards []grid.Cell
	for _, m := range rules.Moves {
		guards = append(guards, surrounded.Plus(m.Offset))
	}
	view, err := base.WithObstacles(meter, guards, nil)
	if err != nil {
		t.Fatal(err)
	}
	for goal, closestCost := range map[grid.Cell]float64{surrounded: 20, {Row: 500, Col: side/2 + 3}: side/2 - 1 - 500 + 4} {
		for _, closest := range []bool{false, true} {
			counted := &enginetest.Meter{FailAt: 300}
			s := view.NewSession(counted)
			result, err := s.Solve(&route.Query{Start: start, Goals: []grid.Cell{goal}, MaxCost: math.Inf(1), Closest: closest}, route.Fastest)
			s.Close()
			if err != nil || result.Outcome != route.Unreachable || closest && result.Cost != closestCost {
				t.Errorf("goal %v, closest %v: %+v, %v", goal, closest, result, err)
			}
		}
	}
}

func TestNearQueriesMakeNoPassOverTheGrid(t *testing.T) {
	base, err := compile(work.HostOf(t.Context()), walledGrid(4096), grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	for i := range 2 { // the first call may label the regions, once for all
		meter := &enginetest.Meter{}
		view, err := base.WithObstacles(meter, []grid.Cell{{Row: 5, Col: 6}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		s := view.NewSession(meter)
		result, err := s.Solve(&route.Query{Start: grid.Cell{Row: 5, Col: 5}, Goals: []grid.Cell{{Row: 4000, Col: 9}}, MaxCost: 20}, route.Fastest)
		if err != nil || result.Outcome != route.NoneWithinMaxCost || i > 0 && meter.Held > 1<<20 {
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
	s, err := compile(work.HostOf(t.Context()), walledGrid(3072), grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	q := route.Query{Goals: []grid.Cell{{Row: 1000, Col: 500}}, MaxCost: math.Inf(1)}
	for _, c := range []struct {
		meter  work.Meter
		engine string
	}{{&smallMeter{}, "a-star"}, {&enginetest.Meter{}, "jump-point"}} {
		session := s.NewSession(c.meter)
		if result, err := session.Solve(&q, route.Fastest); err != nil || result.Cost != 1500 || result.Engine != c.engine {
			t.Errorf("cost %v from %s, want 1500 from %s; error %v", result.Cost, result.Engine, c.engine, err)
		}
		session.Close()
	}
}

func TestQueriesGoOnWithoutRegionsThatDoNotFit(t *testing.T) {
	rules := grid.DefaultRules()
	rules.Moves = grid.Knight()
	s, err := compile(work.HostOf(t.Context()), walledGrid(600), rules)
	if err != nil {
		t.Fatal(err)
	}
	s.wasted.Store(1 << 19)
	surveyed := s.survey()
	surveyed.regionEffort = 1 << 19
	s.survey = func() survey { return surveyed }
	for range 8 {
		session := s.NewSession(&smallMeter{})
		if result, err := session.Solve(&route.Query{Goals: []grid.Cell{{Row: 1, Col: 2}}, MaxCost: 9}, route.Fastest); err != nil || result.Cost != 1 {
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
	meter := work.HostOf(t.Context())
	s, err := compile(meter, walledGrid(100), rules)
	if err != nil {
		t.Fatal(err)
	}
	session := s.NewSession(meter)
	defer session.Close()
	for _, maxCost := range []float64{math.Inf(1), 0} {
		if result, err := session.Solve(&route.Query{Goals: []grid.Cell{{Row: 99, Col: 99}}, MaxCost: maxCost}, route.Fastest); err != nil || result.Outcome != route.Found {
			t.Errorf("within %v: outcome %v, error %v", maxCost, result.Outcome, err)
		}
	}
}
