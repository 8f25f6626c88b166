package smooth

import (
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

// narrow draws the rules that can be smoothed, with more bodies, doubles and pinches than usual.
func narrow(p *enginetest.Problem) {
	rng := p.Rand
	p.Rules.Moves = enginetest.Pick(rng, grid.Orthogonal(), grid.Octile(grid.BothOpen), grid.King(grid.BothOpen))
	p.Rules.Turns = grid.DefaultRules().Turns
	p.Rules.Body = enginetest.Pick(rng, grid.Body{}, p.Rules.Body, enginetest.Body(rng), grid.Body{Radius: enginetest.Pick(rng, 0.1, 0.4, 0.5, 3*rng.Float64())})
	if p.Rules.Body.Radius > 0.5 && rng.IntN(2) == 0 {
		p.Grid, p.Blocked, p.Occupied = &grid.Grid{Width: 30, Height: 30}, nil, nil
		p.Blocked = enginetest.Cells(rng, p.Grid, 12)
	}
	for _, c := range enginetest.Cells(rng, p.Grid, 4) {
		if c.Row > 0 && c.Col > 0 {
			p.Blocked = append(p.Blocked, c, c.Plus(grid.Offset{DRow: -1, DCol: -1}))
		}
	}
	p.Reshape(grid.Weighted | grid.MeanCharged)
}

func oracleOf(p *enginetest.Problem) oracle {
	o := oracle{p.Naive, p.Rules.Body.Radius, map[grid.Cell]bool{}}
	for _, c := range p.Occupied {
		o.occupied[c] = true
	}
	return o
}

func TestSegmentsArePricedAsTheOracleDoes(t *testing.T) {
	enginetest.RunPlain(t, 300, narrow, func(p *enginetest.Problem) {
		s, o := New(p.Meter, p.World, p.Rules.Body.Radius), oracleOf(p)
		for range 60 {
			a, reach := p.PlainQuery().Start, enginetest.Pick(p.Rand, 2, 5, 15)
			b := a.Plus(grid.Offset{DRow: p.Rand.IntN(2*reach+1) - reach, DCol: p.Rand.IntN(2*reach+1) - reach})
			if a == b || !o.Open(a) || !o.Open(b) {
				continue
			}
			got, ok := s.priceWithin(a, b, math.Inf(1))
			if want := o.price(a, b); ok != grid.IsFinite(want) || ok && math.Abs(got-want) > 1e-9*want {
				p.Fatalf("%v to %v costs %v (clear: %v), want %v", a, b, got, ok, want)
			}
		}
	})
}

func TestLinesKeepTheContract(t *testing.T) {
	enginetest.RunPlain(t, 300, narrow, func(p *enginetest.Problem) {
		checkLines(p)
		edited, err := p.World.Edited(p.Meter, p.Edit())
		p.Must(err)
		if p.Compile(); len(p.Occupied) == 0 {
			p.World, err = edited.WithObstacles(p.Meter, p.Blocked, nil)
			p.Must(err)
		}
		checkLines(p)
	})
}

func checkLines(p *enginetest.Problem) {
	s, o := New(p.Meter, p.World, p.Rules.Body.Radius), oracleOf(p)
	for range 4 {
		path, found := solve(p, p.World, p.Query())
		if !found {
			continue
		}
		points, err := s.Line(path)
		p.Must(err)
		cells, line := cellsOf(path), make([]grid.Cell, len(points))
		for i, at := range points {
			line[i] = grid.Cell{Row: int(at.Row), Col: int(at.Col)}
		}
		kept := slices.DeleteFunc(slices.Clone(cells), func(c grid.Cell) bool { return !slices.Contains(line, c) })
		if !slices.Equal(kept, line) || line[0] != cells[0] || line[len(line)-1] != cells[len(cells)-1] {
			p.Fatalf("%v is not drawn from %v", line, cells)
		}
		if got, most := o.priceAll(line), o.priceAll(cells); got > most*(1+1e-9) || !grid.IsFinite(got) {
			p.Fatalf("%v costs %v, and its path %v", line, got, most)
		}
		for i := 2; i < len(line); i++ {
			if o.price(line[i-2], line[i]) <= o.priceAll(line[i-2:i+1])*(1+1e-13) {
				p.Fatalf("%v has no need of %v", line, line[i-1])
			}
		}
	}
}

func solve(t testing.TB, w *grid.World, q route.Query) (path route.Path, found bool) {
	result, err := solver.New(w).NewSession(work.HostOf(t.Context())).Solve(&q, route.Fastest)
	if err != nil {
		t.Fatal(err)
	}
	return result.Path, result.HasPath
}

func cellsOf(path route.Path) []grid.Cell {
	cells := []grid.Cell{path.Start}
	for _, leg := range path.Legs {
		for range leg.Count {
			cells = append(cells, cells[len(cells)-1].Plus(leg.Offset))
		}
	}
	return cells
}

func TestAStopSlidesToTheCornerInTheWay(t *testing.T) {
	g := &grid.Grid{Width: 41, Height: 41, Values: slices.Repeat([]byte{1}, 41*41)}
	g.Values[20*41+20] = 0
	path := route.Path{Legs: []route.Leg{{Offset: grid.Offset{DCol: 1}, Count: 40}, {Offset: grid.Offset{DRow: 1}, Count: 40}}}
	points, err := New(new(enginetest.Meter), compile(t, g), 0).Line(path)
	if err != nil || len(points) != 3 {
		t.Fatal(points, err)
	}
	if bend := points[1]; math.Hypot(bend.Row, bend.Col)+math.Hypot(40-bend.Row, 40-bend.Col) > 1.02*40*math.Sqrt2 {
		t.Errorf("the line goes far round, by %v", bend)
	}
}

func TestAFailingMeterEndsTheWork(t *testing.T) {
	w, path := staircase(t, 16000)
	enginetest.FailAtEachStep(t, func(meter work.Meter) error {
		s := New(meter, w, 0.4)
		defer s.Close()
		_, err := s.Line(path)
		return err
	})
}

func compile(t testing.TB, g *grid.Grid) *grid.World {
	w, err := grid.Compile(new(enginetest.Meter), g, grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	return w
}
