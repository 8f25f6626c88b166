package grid_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
)

func checkCells(p *enginetest.Problem, w *grid.World) {
	for row := -1; row <= p.Grid.Height; row++ {
		for col := -1; col <= p.Grid.Width; col++ {
			at := grid.Cell{Row: row, Col: col}
			want, open := p.Naive.Weights[at]
			if w.Open(at) != open || w.IsWall(at) != p.Naive.IsWall(at) {
				p.Fatalf("with %+v, open at %v is %v", p.Rules.Body, at, w.Open(at))
			}
			if open && (math.Abs(w.Weight(at)-want) > 1e-9*want || w.Weight(at) < w.Lightest || w.Weight(at) > w.Heaviest) {
				p.Fatalf("with %+v, %v weighs %v, want %v", p.Rules.Body, at, w.Weight(at), want)
			}
		}
	}
}

func wideAgent(p *enginetest.Problem) {
	if p.Rand.IntN(8) == 0 { // more than one block
		p.Grid = enginetest.Grid(p.Rand, 140+p.Rand.IntN(150), 135)
	}
	p.Rules.Body = enginetest.Pick(p.Rand, enginetest.Body(p.Rand),
		grid.Body{Radius: enginetest.Pick(p.Rand, 0, 0.9, math.Sqrt(0.5), math.Sqrt(13), 5, 7.5)},
		grid.Body{Size: enginetest.Pick(p.Rand, 2, 3, 5, 6, 13), Margin: grid.Margin{Distance: enginetest.Pick(p.Rand, 0, 4.0), Weight: 3}})
	p.Blocked, p.Occupied = enginetest.Cells(p.Rand, p.Grid, enginetest.Pick(p.Rand, 1, 3, 200)), nil
	for i, value := range p.Grid.Values { // thin the walls out, or they would cover everything
		if value == 0 && p.Rand.IntN(50) > 0 {
			p.Grid.Values[i] = 1
		}
	}
}

func TestBodiesAgreeWithNaive(t *testing.T) {
	enginetest.Run(t, 200, wideAgent, func(p *enginetest.Problem) { checkCells(p, p.World) })
}

func TestAnEditedWorldIsTheEditedGridCompiled(t *testing.T) {
	enginetest.Run(t, 150, wideAgent, func(p *enginetest.Problem) {
		p.Blocked = nil
		p.Compile()
		first, before := p.World, *p
		w := first
		for range 3 {
			var err error
			w, err = w.Edited(p.Meter, p.Edit())
			p.Must(err)
		}
		p.Compile()
		checkCells(p, w)
		checkCells(&before, first)
		if w.Traits() != p.World.Traits() || w.Lightest != p.World.Lightest || w.Heaviest != p.World.Heaviest || w.Bare() != p.World.Bare() {
			p.Fatalf("edited, it has %+v, and compiled %+v", w.Prices, p.World.Prices)
		}
	})
}

func TestTheLargestBodiesFitOnlyInTheMiddle(t *testing.T) {
	for body, fits := range map[grid.Body]grid.Rect{
		{Radius: 1024}: {Top: 1024, Left: 1024, Bottom: 1026, Right: 1027},
		{Size: 1024}:   {Bottom: 1027, Right: 1028},
	} {
		rules := grid.DefaultRules()
		rules.Body = body
		w, err := grid.Compile(&enginetest.Meter{}, &grid.Grid{Width: 2051, Height: 2050}, rules)
		if err != nil || !w.OpenCells.Covers(fits) || w.OpenCells.Count() != fits.Width()*fits.Height() {
			t.Errorf("%+v fits on %d cells, error %v", body, w.OpenCells.Count(), err)
		}
	}
}

func TestTheNearestOpenCellAgreesWithNaive(t *testing.T) {
	enginetest.Run(t, 200, nil, func(p *enginetest.Problem) {
		for _, from := range enginetest.Cells(p.Rand, p.Grid, 6) {
			distance := enginetest.Pick(p.Rand, 0, 1, 2, 5, 70, 500)
			got, found, err := p.World.NearestOpen(p.Meter, from, distance*distance*p.Grid.Layout.SquareUnit())
			p.Must(err)
			if want := p.Naive.Snap(from, float64(distance)); found != p.Naive.Open(want) || found && got != want {
				p.Fatalf("within %d of %v: %v, %v, want %v", distance, from, got, found, want)
			}
		}
	})
}

func TestBlockingLeavesTheBaseAlone(t *testing.T) {
	meter := &enginetest.Meter{}
	base, err := grid.Compile(meter, &grid.Grid{Width: 4096, Height: 4096}, grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	at := grid.Cell{Row: 7, Col: 100}
	blocked, err := base.WithObstacles(meter, []grid.Cell{at}, nil)
	if err != nil || blocked.Open(at) || !base.Open(at) || !blocked.Open(grid.Cell{Row: 8, Col: 100}) || meter.Held > 256<<10 {
		t.Errorf("blocked open %v, base open %v, %d bytes, error %v", blocked.Open(at), base.Open(at), meter.Held, err)
	}
}

func TestTurnPrices(t *testing.T) {
	right, turns := grid.Offset{DCol: 1}, grid.Turns{Cost: 10, CostPer90: 2, MaxAngle: 135}
	w := &grid.Prices{}
	w.Turns = turns
	for to, want := range map[grid.Offset]float64{
		{}: 0, {DCol: 2}: 0, {DRow: 1, DCol: 1}: 11, {DRow: -3}: 12, {DRow: 1, DCol: -1}: 13, {DRow: 1, DCol: -2}: math.Inf(1), {DCol: -1}: math.Inf(1),
	} {
		if got := w.TurnPrice(right, to); got != want {
			t.Errorf("turning to %v costs %v, want %v", to, got, want)
		}
	}
}

func TestKeysTellRulesApart(t *testing.T) {
	seen := map[string]string{}
	for name, change := range map[string]func(*grid.Rules){
		"nothing":  func(*grid.Rules) {},
		"octile":   func(r *grid.Rules) { r.Moves = grid.Octile(grid.BothOpen) },
		"corners":  func(r *grid.Rules) { r.Moves = grid.Octile(grid.OneOpen) },
		"king":     func(r *grid.Rules) { r.Moves = grid.King(grid.BothOpen) },
		"stepCost": func(r *grid.Rules) { r.StepCost = 2 },
		"flying":   func(r *grid.Rules) { r.Terrain = []grid.Terrain{{Value: 0, Weight: 0}} },
		"swamp":    func(r *grid.Rules) { r.Terrain = []grid.Terrain{{Value: 3, Weight: 4}} },
		"turns":    func(r *grid.Rules) { r.Turns.MaxAngle = 90 },
		"radius":   func(r *grid.Rules) { r.Body.Radius = 2 },
	} {
		rules := grid.DefaultRules()
		change(&rules)
		if other, taken := seen[rules.Key()]; taken {
			t.Errorf("%s and %s share a key", name, other)
		}
		seen[rules.Key()] = name
	}
}
