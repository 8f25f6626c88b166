package solver_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

// anyWalls builds or clears a few cells of a problem's grid, which it first copies.
func anyWalls(p *enginetest.Problem) []grid.Edit {
	at, g := enginetest.Cells(p.Rand, p.Grid, 1)[0], *p.Grid
	area := grid.Rect{Top: at.Row, Left: at.Col, Bottom: at.Row + 1 + p.Rand.IntN(8), Right: at.Col + 1 + p.Rand.IntN(8)}
	edit := grid.Edit{Rect: area.Within(p.World.Bounds()), Value: enginetest.Pick[byte](p.Rand, 0, 1)}
	p.Grid, g.Values = &g, slices.Clone(g.Values)
	for row := edit.Top; row < edit.Bottom; row++ {
		edit.ReadRow(row, g.Values[row*g.Width:][edit.Left:edit.Right])
	}
	p.Compile()
	return []grid.Edit{edit}
}

// Revisions and their views share graphs of jumps, and repair their guides, while later edits
// and a new build go on.
func TestALivingMapIsSearchedAtOnce(t *testing.T) {
	structured := func(p *enginetest.Problem) {
		p.DrawStructured(grid.Orthogonal(), grid.Octile(grid.BothOpen), grid.Octile(grid.BothOpen), grid.King(enginetest.Corners(p.Rand)))
	}
	jumped := 0
	enginetest.RunPlain(t, 6, structured, func(p *enginetest.Problem) {
		s := solver.New(p.World)
		p.Must(s.Prepare(work.NewTeam(p.Context())))
		var running sync.WaitGroup
		var checks []func()
		for step := range 24 {
			latest, err := s.Edited(p.Meter, anyWalls(p))
			p.Must(err)
			s = latest
			if step == 12 {
				var err error
				running.Go(func() { err = latest.Prepare(work.NewTeam(p.Context())) })
				checks = append(checks, func() { p.Must(err) })
			}
			asked := enginetest.Pick(p.Rand, new(*p), p.Crowded())
			view, err := latest.WithObstacles(p.Meter, asked.Blocked, asked.Occupied)
			p.Must(err)
			q, results := asked.PlainQuery(), make([]route.Result, 8)
			running.Go(func() {
				for i := 0; i < len(results) && err == nil; i++ {
					session := view.NewSession(new(enginetest.Meter))
					results[i], err = session.Solve(&q, route.Fastest)
					results[i].Path.Legs = slices.Clone(results[i].Path.Legs)
					session.Close()
				}
			})
			checks = append(checks, func() {
				p.Must(err)
				if asked.Check(q, results...); results[0].Engine == "jump-point" {
					jumped++
				}
			})
		}
		running.Wait()
		for _, check := range checks {
			check()
		}
	})
	if jumped == 0 {
		t.Error("jump points never answered")
	}
}

// rooms returns a prepared map of rooms, ten cells a side, with a door in each wall.
func rooms(t *testing.T, side int) *solver.Solver {
	t.Helper()
	g, rules := &grid.Grid{Width: side, Height: side, Values: make([]byte, side*side)}, grid.DefaultRules()
	rules.Moves = grid.Octile(grid.BothOpen)
	for i := range g.Values {
		if row, col := i/side%10, i%side%10; min(row, col) > 0 || max(row, col) == 1+(i/side/10*7+i%side/10*4)%9 {
			g.Values[i] = 1
		}
	}
	w, _ := grid.Compile(work.HostOf(t.Context()), g, rules)
	s := solver.New(w)
	if err := s.Prepare(work.NewTeam(t.Context())); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAGuideIsRepairedAsOftenAsSearchesPayForIt(t *testing.T) {
	const side, calls = 200, 100
	meter, s := work.HostOf(t.Context()), rooms(t, side)
	q := route.Query{Start: grid.Cell{Row: 5, Col: 5}, Goals: []grid.Cell{{Row: side - 5, Col: side - 35}}, MaxCost: math.Inf(1)}
	expanded := func(s *solver.Solver) int {
		session := s.NewSession(meter)
		defer session.Close()
		got, err := session.Solve(&q, route.Fastest)
		if err != nil || got.Engine != "jump-point" {
			t.Fatalf("%+v, %v", got, err)
		}
		return got.Expanded
	}
	gap := []grid.Edit{{Rect: grid.Rect{Top: 100, Left: 81, Bottom: 101, Right: 120}, Value: 1}}
	edited, _ := s.Edited(meter, gap)
	guided, repairs := expanded(edited), 0
	for range calls {
		if edited, _ = s.Edited(meter, gap); expanded(edited) == guided {
			repairs++
		}
	}
	if repairs > calls/4 {
		t.Errorf("%d of %d edits for one query were guided", repairs, calls)
	}
	edited, _ = s.Edited(meter, gap)
	for i := 0; expanded(edited) != guided; i++ {
		if i == 10*calls {
			t.Fatalf("an edit that lasts has no guide after %d searches", i)
		}
	}
}

func TestAHierarchyIsAskedAgainOnceObstaclesLeaveItsPathsAlone(t *testing.T) {
	meter, s := work.HostOf(t.Context()), rooms(t, 60)
	q := route.Query{Start: grid.Cell{Row: 2, Col: 2}, Goals: []grid.Cell{{Row: 2, Col: 8}}, MaxCost: math.Inf(1)}
	lookedUp := func(blocked grid.Cell) (count int) {
		view, _ := s.WithObstacles(meter, []grid.Cell{blocked}, nil)
		session := view.NewSession(meter)
		defer session.Close()
		for range 40 {
			if got, _ := session.Solve(&q, route.Fastest); got.Engine == "subgoal-hierarchy" {
				count++
			}
		}
		return count
	}
	if inTheWay, aside := lookedUp(grid.Cell{Row: 2, Col: 5}), lookedUp(grid.Cell{Row: 55, Col: 55}); inTheWay != 0 || aside < 30 || aside == 40 {
		t.Errorf("of 40 queries the hierarchy answers %d with a cell in the way, and then %d with none", inTheWay, aside)
	}
}
