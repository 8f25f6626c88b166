package solver_test

import (
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/solver"
)

// drawLines makes a problem one of any-angle rules: small and crowded, full of pinches, or so
// long that beams wait, cross words of the bitmap, and make long edges.
func drawLines(p *enginetest.Problem) {
	rng := p.Rand
	p.Grid = enginetest.Grid(rng, 1+rng.IntN(22), 1+rng.IntN(22), 1)
	switch g := p.Grid; rng.IntN(6) {
	case 0:
		g.Values = slices.Repeat([]byte{1}, g.Width*g.Height)
		for i := range g.Values {
			if (i/g.Width+i%g.Width)%2 == 0 && rng.IntN(3) == 0 {
				g.Values[i] = 0
			}
		}
	case 1, 2:
		size := enginetest.Pick(rng, [2]int{64, 64}, [2]int{70, 60}, [2]int{128, 9}, [2]int{400, 5}, [2]int{5, 400})
		p.Grid = &grid.Grid{Width: size[0], Height: size[1], Values: slices.Repeat([]byte{1}, size[0]*size[1])}
		for _, c := range enginetest.Cells(rng, p.Grid, 14) {
			along := enginetest.Pick(rng, grid.Offset{DRow: 1}, grid.Offset{DCol: 1}, grid.Offset{DRow: 1, DCol: 1}, grid.Offset{DRow: 1, DCol: -1})
			for left := enginetest.Pick(rng, 1, 4, 4, 9, 30); left > 0 && c.Row < size[1] && c.Col >= 0 && c.Col < size[0]; left-- {
				p.Grid.Values[c.Row*size[0]+c.Col], c = 0, c.Plus(along)
				if along.DRow*along.DCol != 0 {
					left = min(left, 5)
				}
			}
		}
	}
	p.Rules, p.Blocked, p.Occupied = grid.DefaultRules(), nil, nil
	p.Rules.AnyAngle, p.Rules.StepCost = true, enginetest.Pick(rng, 1, 1, 1, 0.05, 3, 0)
	p.Rules.Terrain = []grid.Terrain{{Value: 1, Weight: 2}, {Value: 9, Weight: 2}}
	if rng.IntN(3) == 0 {
		p.Rules.Body = enginetest.Pick(rng, grid.Body{Size: 2}, grid.Body{Radius: 0.4}, grid.Body{Radius: 1}, grid.Body{Radius: 1.2}, grid.Body{Radius: 2.3})
	}
}

func linePrice(p *enginetest.Problem) float64 { return 2 * p.Rules.StepCost }

// costWithin returns that of a length, or +Inf if it does not count.
func costWithin(p *enginetest.Problem, length, maxCost float64) float64 {
	if cost := length * linePrice(p); cost <= maxCost*(1+1e-9) && grid.IsFinite(length) {
		return cost
	}
	return math.Inf(1)
}

func gapToGoals(q route.Query, c grid.Cell) int {
	gap := math.MaxInt
	for _, goal := range q.Goals {
		gap = min(gap, c.To(goal).Dot(c.To(goal)))
	}
	return gap
}

// wantLine returns the least gap to a goal that counts, and the shortest line to a cell with it.
func wantLine(p *enginetest.Problem, lines *naive.Lines, q route.Query) (gap int, length float64) {
	ends := slices.Clone(q.Goals)
	for i := 0; q.Closest && i < p.Grid.Width*p.Grid.Height; i++ {
		ends = append(ends, grid.Cell{Row: i / p.Grid.Width, Col: i % p.Grid.Width})
	}
	slices.SortFunc(ends, func(a, b grid.Cell) int { return gapToGoals(q, a) - gapToGoals(q, b) })
	gap, length = math.MaxInt, math.Inf(1)
	for _, c := range ends {
		if gapToGoals(q, c) > gap {
			break
		}
		if to := lines.To(c); grid.IsFinite(costWithin(p, to, q.MaxCost)) {
			gap, length = gapToGoals(q, c), min(length, to)
		}
	}
	return gap, length
}

// lineJudge returns a check of the results of a query.
func lineJudge(p *enginetest.Problem, q route.Query) func(route.Result) {
	lines := p.Naive.LinesFrom(q.Start)
	gap, want := wantLine(p, lines, q)
	return func(got route.Result) {
		p.Helper()
		if got.HasPath != grid.IsFinite(want) || (got.Outcome == route.Found) != (gap == 0) || got.Partial != (got.HasPath && gap > 0) {
			p.Fatalf("%+v: got %+v, want a length of %v to a gap of %d", q, got, want, gap)
		}
		if !got.HasPath {
			return
		}
		length, end := 0.0, got.Points[len(got.Points)-1]
		for i, to := range got.Points[1:] {
			from := got.Points[i]
			length += math.Hypot(to.Row-from.Row, to.Col-from.Col)
			if before := got.Points[max(i-1, 0)]; !lines.Clear(from, to) || i > 0 && (from.Row-before.Row)*(to.Col-from.Col) == (from.Col-before.Col)*(to.Row-from.Row) {
				p.Fatalf("%+v: segment %d of %+v is blocked, or follows no bend", q, i, got)
			}
		}
		last := grid.Cell{Row: int(end.Row), Col: int(end.Col)}
		if math.Abs(length-want) > 1e-11*want || !p.SameCost(got.Cost, want*linePrice(p)) || got.Steps != len(got.Points)-1 ||
			got.Points[0] != route.Centre(q.Start) || end != route.Centre(last) || gapToGoals(q, last) != gap ||
			q.StartHeading.Reach()+q.GoalHeading.Reach() == 0 && got.Turns != max(got.Steps-1, 0) {
			p.Fatalf("%+v: got %+v, want a length of %v to a gap of %d", q, got, want, gap)
		}
	}
}

func lineQuery(p *enginetest.Problem) route.Query {
	q := p.Query()
	if p.Rand.IntN(2) == 0 {
		q.Goals[0] = enginetest.Cells(p.Rand, p.Grid, 1)[0]
	}
	if len(p.Occupied) > 0 && p.Rand.IntN(2) == 0 {
		q.Start = enginetest.Pick(p.Rand, p.Occupied...)
	}
	return q
}

// lineSolvers returns a cold one, a prepared and a loaded one, and one with each kind of graph:
// plain, with a few labels, and with all.
func lineSolvers(p *enginetest.Problem) []*solver.Solver {
	solvers := append(builtAndLoaded(p), solver.New(p.World))
	for _, labelBytes := range []int64{0, 200, 1e9} {
		solvers = append(solvers, solver.New(p.World))
		p.Must(solvers[len(solvers)-1].NewSession(p.Meter).BuildCorners(labelBytes))
	}
	return solvers
}

func checkLines(p *enginetest.Problem, solvers []*solver.Solver, engines map[string]int) {
	var sessions []*solver.Session
	for _, s := range solvers {
		sessions = append(sessions, s.NewSession(p.Meter))
		defer sessions[len(sessions)-1].Close()
	}
	for range 3 {
		q := lineQuery(p)
		check := lineJudge(p, q)
		for _, session := range sessions {
			result := solve(p, session, q, route.Fastest)
			check(result)
			engines[result.Engine]++
			if !q.Closest && len(p.Occupied) == 0 { // short queries would seldom get to a graph
				if result, ok := session.SolveInGraph(&q); ok {
					check(result)
				}
			}
		}
		for _, algorithm := range []route.Algorithm{route.AStar, route.Dijkstra, route.BFS} {
			check(solve(p, sessions[0], q, algorithm))
		}
	}
}

func TestLinesAgreeWithNaiveAmongEditsAndObstacles(t *testing.T) {
	engines := map[string]int{}
	enginetest.RunPlain(t, 120, drawLines, func(p *enginetest.Problem) {
		solvers := lineSolvers(p)
		for range 2 {
			checkLines(p, solvers, engines)
			crowded, views := new(*p), slices.Clone(solvers)
			crowded.Blocked, crowded.Occupied = enginetest.Cells(p.Rand, p.Grid, 6), enginetest.Pick(p.Rand, nil, enginetest.Cells(p.Rand, p.Grid, 12))
			crowded.Compile()
			var err error
			for i, s := range solvers {
				views[i], err = s.WithObstacles(p.Meter, crowded.Blocked, crowded.Occupied)
				p.Must(err)
			}
			checkLines(crowded, views, engines)
			edits := p.Edit()
			p.Compile()
			for i, s := range solvers {
				solvers[i], err = s.Edited(p.Meter, edits)
				p.Must(err)
			}
		}
	})
	for _, engine := range []string{"any-angle", "corner-graph", "corner-hierarchy", "regions"} {
		if engines[engine] == 0 && engines["any-angle"] > 1000 { // one seed need not cover everything
			t.Errorf("%s never answered: %v", engine, engines)
		}
	}
}

func TestLineMatricesAgreeWithNaive(t *testing.T) {
	enginetest.RunPlain(t, 60, drawLines, func(p *enginetest.Problem) {
		solvers := lineSolvers(p)
		p.Occupied = enginetest.Pick(p.Rand, nil, nil, enginetest.Cells(p.Rand, p.Grid, 12))
		p.Compile()
		sources, targets := slices.Concat(enginetest.Cells(p.Rand, p.Grid, 12), p.Occupied), enginetest.Cells(p.Rand, p.Grid, 24)
		targets = append(targets, sources[0], targets[0])
		maxCost := enginetest.MaxCost(p.Rand)
		var want []float64
		for _, source := range sources {
			lines := p.Naive.LinesFrom(source)
			for _, target := range targets {
				want = append(want, costWithin(p, lines.To(target), maxCost))
			}
		}
		for i, s := range solvers {
			var err error
			if p.Occupied != nil {
				s, err = s.WithObstacles(p.Meter, nil, p.Occupied)
				p.Must(err)
			}
			session := s.NewSession(p.Meter)
			got, _, err := session.Matrix(sources, targets, maxCost)
			session.Close()
			if p.Must(err); !slices.EqualFunc(got, want, p.SameCost) {
				p.Fatalf("solver %d, from %v to %v within %v: got %v, want %v", i, sources, targets, maxCost, got, want)
			}
		}
	})
}

func TestTracesOfLinesShowTheirSearch(t *testing.T) {
	enginetest.RunPlain(t, 40, drawLines, func(p *enginetest.Problem) {
		session, q := solver.New(p.World).NewSession(p.Meter), lineQuery(p)
		defer session.Close()
		lines, check := p.Naive.LinesFrom(q.Start), lineJudge(p, q)
		placeOf := func(s route.State) route.Point {
			if s.Corner {
				return route.Point{Row: float64(s.Row) - 0.5, Col: float64(s.Col) - 0.5}
			}
			return route.Centre(s.Cell)
		}
		for _, algorithm := range []route.Algorithm{route.AStar, route.Dijkstra, route.BFS} {
			var steps []route.Expansion
			waiting := map[route.Point]float64{route.Centre(q.Start): 0}
			result, err := session.Trace(&q, algorithm, func(e *route.Expansion) error {
				cost, wasWaiting := waiting[placeOf(e.State)]
				delete(waiting, placeOf(e.State))
				for _, d := range e.Discovered {
					waiting[placeOf(d)] = d.Cost
				}
				if !wasWaiting || cost != e.Cost || e.FrontierSize != len(waiting) || e.Step != len(steps)+1 || (e.ParentStep == 0) != (e.Step == 1) {
					p.Fatalf("%v shows %+v, with %v waiting", algorithm, e, waiting)
				}
				if e.Step > 1 && !lines.Clear(placeOf(steps[e.ParentStep-1].State), placeOf(e.State)) {
					p.Fatalf("%v cannot see %+v from its parent", algorithm, e)
				}
				if last := len(steps) - 1; last >= 0 && algorithm != route.BFS && e.Cost+e.Estimate < (steps[last].Cost+steps[last].Estimate)*(1-1e-9) {
					p.Fatalf("%v shows %+v after %+v", algorithm, e, steps[last])
				}
				steps = append(steps, *e)
				return nil
			})
			p.Must(err)
			if check(result); result.Expanded != len(steps) {
				p.Fatalf("%v shows %d of %d steps", algorithm, len(steps), result.Expanded)
			}
		}
	})
}
