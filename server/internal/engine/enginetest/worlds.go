package enginetest

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// Reshape gives a plain problem some of doubles, hexes, seams, links, exits, slopes, the mean
// charge and limits on runs, as far as some traits allow. Compile must follow.
func (p *Problem) Reshape(allowed grid.Traits) {
	p.Grid = new(*p.Grid)
	for _, feature := range []struct {
		trait grid.Traits
		add   func()
	}{
		{grid.Weighted, p.addWeights}, {grid.Hexagonal, p.addHexes}, {grid.Wrapped, p.addSeams}, {grid.Linked, p.addLinks},
		{grid.Restricted, p.addExits}, {grid.Restricted | grid.ClimbCosts, p.addSlopes},
		{grid.MeanCharged, func() { p.Rules.MeanCharge = true }}, {grid.Runs, p.addRuns},
	} {
		if feature.trait.Within(allowed) && p.Rand.IntN(3) == 0 {
			feature.add()
		}
	}
}

func (p *Problem) addWeights() {
	g, ground := p.Grid, Pick(p.Rand, []float64{0, 1, 1.5}, []float64{0.007, 2.25, 295.1}, []float64{1000, 70000}, []float64{0.75}, nil, nil)
	g.Weights, p.Rules.Terrain = make([]float64, g.Width*g.Height), nil
	round := Pick(p.Rand, math.Round, math.Abs)
	for i := range g.Weights {
		switch {
		case g.Values != nil && g.Values[i] == 0:
			g.Weights[i] = Pick(p.Rand, math.NaN(), math.Inf(1))
		case ground == nil:
			g.Weights[i] = round(2 + 999*p.Rand.Float64())
		default:
			g.Weights[i] = Pick(p.Rand, ground...)
		}
	}
	g.Values = nil
}

func (p *Problem) addHexes() {
	p.Grid.Layout, p.Rules.Body.Size = Pick(p.Rand, grid.HexOddRows, grid.HexEvenRows, grid.HexOddCols, grid.HexEvenCols), 0
	if p.Rand.IntN(3) > 0 {
		p.Rules.Moves = grid.Hex()
	}
}

func (p *Problem) addSeams() {
	g, reach := p.Grid, grid.Offset{}
	for _, m := range p.Rules.Moves {
		stride := g.Layout.StrideReach(m.Offset)
		reach = grid.Offset{DRow: max(reach.DRow, stride.DRow), DCol: max(reach.DCol, stride.DCol)}
	}
	if g.Height > 2*reach.DRow && (g.Height%2 == 0 || !g.Layout.ShiftsRows()) && p.Rand.IntN(3) > 0 {
		g.Period.DRow = g.Height
	}
	if g.Width > 2*reach.DCol && (g.Width%2 == 0 || !g.Layout.ShiftsCols()) && p.Rand.IntN(3) > 0 {
		g.Period.DCol = g.Width
	}
}

func (p *Problem) addLinks() {
	hub := anyCell(p.Rand, p.Grid)
	for range Pick(p.Rand, 1, 4, 8, 50) {
		l := grid.Link{From: anyCell(p.Rand, p.Grid), To: Pick(p.Rand, hub, anyCell(p.Rand, p.Grid), anyCell(p.Rand, p.Grid)), Cost: Pick(p.Rand, 1, 1, 1, 1, 0, 2.5, 30)}
		if l.From != l.To {
			p.Grid.Links = append(p.Grid.Links, l)
		}
	}
}

func (p *Problem) addExits() {
	if p.Grid.Weights != nil {
		return
	}
	t := grid.Terrain{Value: Pick[byte](p.Rand, 1, 2, 2, 9, 200)}
	t.Weight = Pick(p.Rand, float64(t.Value), 1)
	for _, m := range Shuffled(p.Rand, p.Rules.Moves)[:1+len(p.Rules.Moves)*2/3-min(len(p.Rules.Moves)/3, 1)] {
		t.Exits = append(t.Exits, m.Offset)
	}
	p.Rules.Terrain = append(slices.DeleteFunc(slices.Clone(p.Rules.Terrain), func(old grid.Terrain) bool { return old.Value == t.Value }), t)
}

func (p *Problem) addSlopes() {
	p.Grid.Heights = make([]float64, p.Grid.Width*p.Grid.Height)
	step, none := Pick(p.Rand, 1, 0.5, 0.1), math.Inf(1)
	for i := range p.Grid.Heights {
		p.Grid.Heights[i] = step * Pick(p.Rand, -2.0, 0, 0, 0, 0, 1, 2, 6)
	}
	p.Rules.Climb = grid.Climb{
		Applies: true, MaxUp: Pick(p.Rand, none, none, 0, 1), MaxDown: Pick(p.Rand, none, 1, 2),
		CostUp: Pick(p.Rand, 0, 0.25, 6), CostDown: Pick(p.Rand, 0.0, 0, 1),
	}
}

// addRuns keeps to small grids, where the naive solver is quick enough.
func (p *Problem) addRuns() {
	if runs := Pick(p.Rand, [2]int{0, 1}, [2]int{0, 3}, [2]int{1, 0}, [2]int{2, 0}, [2]int{2, 4}, [2]int{3, 3}); p.Grid.Width*p.Grid.Height*len(p.Rules.Moves) < 8000 {
		p.Rules.Turns.MinRun, p.Rules.Turns.MaxRun = runs[0], runs[1]
	}
}
