package grid_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/enginetest"
	"example.com/gridpath/server/internal/grid"
)

func TestWallsAgreeWithNaive(t *testing.T) {
	wideAgent := func(p *enginetest.Problem) {
		p.Rules.AgentRadius = enginetest.Pick(p.Rand, 0, 0.9, 1, math.Sqrt2, math.Sqrt(13), 5, 7.5, 70)
		p.Blocked = enginetest.Cells(p.Rand, p.Grid, enginetest.Pick(p.Rand, 1, 3, 200))
		for i := range p.Grid.Values { // thin the walls out, or they would cover everything
			if p.Rand.IntN(50) > 0 {
				p.Grid.Values[i] = 1
			}
		}
	}
	enginetest.Run(t, 200, wideAgent, func(p *enginetest.Problem) {
		for row := -1; row <= p.Grid.Height; row++ {
			for col := -1; col <= p.Grid.Width; col++ {
				if at := (grid.Cell{Row: row, Col: col}); p.World.Open(at) != p.Naive.Open(at) {
					p.Fatalf("with radius %v, open at %v is %v", p.Rules.AgentRadius, at, p.World.Open(at))
				}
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
	blocked, err := base.WithBlocked(meter, []grid.Cell{at})
	if err != nil || blocked.Open(at) || !base.Open(at) || !blocked.Open(grid.Cell{Row: 8, Col: 100}) || meter.Held > 256<<10 {
		t.Errorf("blocked open %v, base open %v, %d bytes, error %v", blocked.Open(at), base.Open(at), meter.Held, err)
	}
}

func TestTurnPrices(t *testing.T) {
	right, turns := grid.Offset{DCol: 1}, grid.Turns{Cost: 10, CostPer90: 2, MaxAngle: 135}
	for to, want := range map[grid.Offset]float64{
		{}: 0, {DCol: 2}: 0, {DRow: 1, DCol: 1}: 11, {DRow: -3}: 12, {DRow: 1, DCol: -1}: 13, {DRow: 1, DCol: -2}: math.Inf(1), {DCol: -1}: math.Inf(1),
	} {
		if got := turns.Price(right, to); got != want {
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
		"flying":   func(r *grid.Rules) { r.Weights[0] = 0 },
		"swamp":    func(r *grid.Rules) { r.Weights[3] = 4 },
		"turns":    func(r *grid.Rules) { r.Turns.MaxAngle = 90 },
		"radius":   func(r *grid.Rules) { r.AgentRadius = 2 },
	} {
		rules := grid.DefaultRules()
		change(&rules)
		if other, taken := seen[rules.Key()]; taken {
			t.Errorf("%s and %s share a key", name, other)
		}
		seen[rules.Key()] = name
	}
}
