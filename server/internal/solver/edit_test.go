package solver_test

import (
	"bytes"
	"math"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

func checkQueries(p *enginetest.Problem, s *solver.Solver, engines map[string]int) {
	s, err := s.WithObstacles(p.Meter, p.Blocked, p.Occupied)
	p.Must(err)
	session := s.NewSession(p.Meter)
	defer session.Close()
	for _, q := range []route.Query{p.PlainQuery(), p.Query()} {
		result := solve(p, session, q, route.Fastest)
		p.Check(q, result)
		engines[result.Engine]++
	}
	sources, targets, maxCost := enginetest.Cells(p.Rand, p.Grid, 2), enginetest.Cells(p.Rand, p.Grid, 3), enginetest.MaxCost(p.Rand)
	costs, _, err := session.Matrix(sources, targets, maxCost)
	p.Must(err)
	p.CheckMatrix(sources, targets, maxCost, costs)
}

func TestEditedMapsAgreeWithNaive(t *testing.T) {
	manyTiles := func(p *enginetest.Problem) {
		if p.Rand.IntN(4) > 0 {
			p.Rules.Turns = grid.DefaultRules().Turns
		}
		if p.Rand.IntN(3) == 0 {
			p.Rules.Moves = grid.Octile(grid.BothOpen)
		}
		if !p.Rules.Turns.Matter() {
			p.Grid, p.Blocked, p.Occupied = enginetest.Grid(p.Rand, 40+p.Rand.IntN(30), 40+p.Rand.IntN(30)), nil, nil
		}
	}
	engines := map[string]int{}
	enginetest.Run(t, 60, manyTiles, func(p *enginetest.Problem) {
		w, err := grid.Compile(p.Meter, p.Grid, p.Rules)
		p.Must(err)
		versions, grids := []*solver.Solver{solver.New(w)}, []*grid.Grid{p.Grid}
		for step := range 6 {
			// A build on an old version reaches those that have overtaken it.
			if step == 0 && p.Rand.IntN(4) > 0 || p.Rand.IntN(8) == 0 {
				p.Must(enginetest.Pick(p.Rand, versions...).Prepare(work.NewTeam(p.Context())))
			}
			if saved := new(bytes.Buffer); p.Rand.IntN(2) == 0 && versions[step].SaveIndex(p.Meter, saved) == nil {
				p.Must(versions[step].LoadIndex(p.Meter, saved))
			}
			next, err := versions[step].Edited(p.Meter, p.Edit())
			p.Must(err)
			versions, grids, p.Blocked, p.Occupied = append(versions, next), append(grids, p.Grid), nil, nil
			if p.Rand.IntN(3) == 0 {
				p.Blocked, p.Occupied = enginetest.Cells(p.Rand, p.Grid, 20), enginetest.Pick(p.Rand, nil, enginetest.Cells(p.Rand, p.Grid, 20))
			}
			p.Compile()
			checkQueries(p, next, engines)
		}
		old := p.Rand.IntN(len(versions))
		p.Grid = grids[old]
		p.Compile()
		checkQueries(p, versions[old], engines)
	})
	for _, engine := range []string{"overlay", "hierarchy", "subgoal-hierarchy", "regions"} {
		if engines[engine] == 0 {
			t.Errorf("%s never answered: %v", engine, engines)
		}
	}
}

func TestADoorThatShutsAgainRestoresTheIndex(t *testing.T) {
	const side = 40
	g, rules := &grid.Grid{Width: side, Height: side, Values: make([]byte, side*side)}, grid.DefaultRules()
	for i := range g.Values {
		if i%side != side/2 || i/side == 0 {
			g.Values[i] = 1
		}
	}
	meter := work.HostOf(t.Context())
	w, _ := grid.Compile(meter, g, rules)
	s := solver.New(w)
	if err := s.Prepare(work.NewTeam(t.Context())); err != nil {
		t.Fatal(err)
	}
	door := grid.Rect{Top: 30, Left: side / 2, Bottom: 31, Right: side/2 + 1}
	q := route.Query{Start: grid.Cell{Row: 30}, Goals: []grid.Cell{{Row: 30, Col: side - 1}}, MaxCost: math.Inf(1)}
	for _, c := range []struct {
		value byte
		cost  float64
	}{{1, 39}, {0, 99}, {1, 39}, {0, 99}} {
		s, _ = s.Edited(meter, []grid.Edit{{Rect: door, Value: c.value}})
		session := s.NewSession(meter)
		got, err := session.Solve(&q, route.Fastest)
		session.Close()
		index, prepared := s.Index()
		if open := c.value == 1; err != nil || got.Cost != c.cost || !prepared || index.Stale != open || (got.Engine == "hierarchy") == open {
			t.Errorf("with the door at %d: %+v, %v, from %+v", c.value, got, err, index)
		}
	}
}
