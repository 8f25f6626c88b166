package solver_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

// builtAndLoaded returns a prepared solver, and another with the index that it has saved.
func builtAndLoaded(p *enginetest.Problem) []*solver.Solver {
	built, loaded, saved := solver.New(p.World), solver.New(p.World), new(bytes.Buffer)
	p.Must(built.Prepare(work.NewTeam(p.Context())))
	p.Must(built.SaveIndex(p.Meter, saved))
	p.Must(loaded.LoadIndex(p.Meter, saved))
	return []*solver.Solver{built, loaded}
}

// checkStairs asks a query that often starts or ends on a link, and counts the engine if its path takes one.
func checkStairs(p *enginetest.Problem, s *solver.Solver, engines map[string]int) {
	view, err := s.WithObstacles(p.Meter, p.Blocked, p.Occupied)
	p.Must(err)
	session, q := view.NewSession(p.Meter), p.PlainQuery()
	defer session.Close()
	q.Start = enginetest.Pick(p.Rand, q.Start, enginetest.Pick(p.Rand, p.Grid.Links...).From)
	q.Goals[0] = enginetest.Pick(p.Rand, q.Goals[0], enginetest.Pick(p.Rand, p.Grid.Links...).To)
	result := solve(p, session, q, route.Fastest)
	p.Check(q, result)
	at, passed := q.Start, map[grid.Cell]bool{q.Start: true}
	for _, leg := range result.Path.Legs {
		if at = leg.After(p.Grid.Shape, at, leg.Count); passed[at] && !p.Rules.Turns.Matter() {
			p.Fatalf("the path of %s comes to %v twice", result.Engine, at)
		}
		if passed[at] = true; leg.Link != 0 {
			engines[result.Engine]++
		}
	}
}

func TestStairsAgreeWithNaiveAmongEditsAndObstacles(t *testing.T) {
	building := func(p *enginetest.Problem) {
		octile := grid.Octile(grid.BothOpen)
		p.DrawStructured(grid.Orthogonal(), octile, octile, grid.Octile(grid.OneOpen), grid.King(grid.BothOpen))
		if p.Rand.IntN(8) > 0 { // the naive solver is slow on large maps with many links
			p.Grid = enginetest.Grid(p.Rand, 8+p.Rand.IntN(24), 8+p.Rand.IntN(24), 1)
			p.Rules.Turns.Cost = enginetest.Pick(p.Rand, 0, 0, 0, 0, 3.0)
		}
		p.Rules.StepCost = enginetest.Pick(p.Rand, 1, 1, 0.1, 100)
		p.AddStairs(enginetest.Pick(p.Rand, 3, 12, 40))
	}
	engines := map[string]int{}
	enginetest.RunPlain(t, 60, building, func(p *enginetest.Problem) {
		s := enginetest.Pick(p.Rand, builtAndLoaded(p)...)
		checkQueries(p, s, map[string]int{})
		for range 4 {
			checkStairs(p, s, engines)
			crowded, link := p.Crowded(), enginetest.Pick(p.Rand, p.Grid.Links...)
			crowded.Occupied = append(crowded.Occupied, enginetest.Pick(p.Rand, link.From, link.To))
			crowded.Compile()
			checkStairs(crowded, s, engines)
			if p.Grid.Values != nil && p.Rand.IntN(2) == 0 {
				var err error
				s, err = s.Edited(p.Meter, anyWalls(p))
				p.Must(err)
			}
		}
	})
	for _, engine := range []string{"jump-point", "hierarchy", "subgoal-hierarchy"} {
		if engines[engine] == 0 {
			t.Errorf("%s never took a link: %v", engine, engines)
		}
	}
}

// An arc keeps a link's number in two parts, and the length of a leg in 16 bits.
func TestAHierarchyKeepsLargeNumbers(t *testing.T) {
	linked := &grid.Grid{Width: 350, Height: 400, Values: make([]byte, 350*400)}
	for i := range 350 * 200 {
		linked.Values[i] = 1
	}
	linked.Values[350*399] = 1
	for i := range 70_000 {
		linked.Links = append(linked.Links, grid.Link{From: grid.Cell{Row: 300, Col: i % 350}, To: grid.Cell{Row: 301}, Cost: 1})
	}
	linked.Links = append(linked.Links, grid.Link{To: grid.Cell{Row: 399}, Cost: 1})
	torus := &grid.Grid{Width: 300, Height: 301, Values: bytes.Repeat([]byte{1}, 300*301), Shape: grid.Shape{Period: grid.Offset{DRow: 301, DCol: 300}}}
	torus.Values[300*301-1] = 0
	diagonal := grid.Offset{DRow: 1, DCol: 1}
	for name, c := range map[string]struct {
		grid  *grid.Grid
		moves []grid.Move
		goal  grid.Cell
		want  route.Leg
	}{
		"the last of many links": {linked, grid.Octile(grid.BothOpen), grid.Cell{Row: 399}, route.Leg{Offset: grid.Offset{DRow: 399}, Count: 1, Link: 70_001}},
		"a leg round a torus":    {torus, []grid.Move{{Offset: diagonal, Cost: 1}}, grid.Cell{Row: 299, Col: 298}, route.Leg{Offset: diagonal, Count: 300*301 - 2}},
	} {
		t.Run(name, func(t *testing.T) {
			p := &enginetest.Problem{TB: t, Meter: work.HostOf(t.Context()), Rules: grid.DefaultRules()}
			p.Rules.Moves = c.moves
			var err error
			p.World, err = grid.Compile(p.Meter, c.grid, p.Rules)
			p.Must(err)
			session := builtAndLoaded(p)[1].NewSession(p.Meter)
			defer session.Close()
			got := solve(p, session, route.Query{Goals: []grid.Cell{c.goal}, MaxCost: math.Inf(1)}, route.Fastest)
			if legs := got.Path.Legs; len(legs) != 1 || legs[0] != c.want || !strings.HasSuffix(got.Engine, "hierarchy") {
				t.Errorf("%s gives %v, want %v", got.Engine, legs, c.want)
			}
		})
	}
}
