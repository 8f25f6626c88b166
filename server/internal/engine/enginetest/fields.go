package enginetest

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// CheckField fails the test unless some cells of a field have the right costs and, if it has
// arrows, those lead to an origin at that cost.
func (p *Problem) CheckField(field engine.Field, origins []grid.Cell, inward, hasArrows bool, maxCost float64) {
	p.Helper()
	p.checkBounds(field)
	for _, probe := range Cells(p.Rand, p.Grid, 3) {
		want := math.Inf(1)
		for _, origin := range origins {
			from, to := origin, probe
			if inward {
				from, to = probe, origin
			}
			if cost, ok := p.Naive.Costs(from, maxCost)[to]; ok {
				want = min(want, cost)
			}
		}
		first := grid.Cell{Row: probe.Row, Col: p.Rand.IntN(probe.Col + 1)}
		width, col := probe.Col+1-first.Col+p.Rand.IntN(p.Grid.Width-probe.Col), probe.Col-first.Col
		costs, arrows := make([]float64, width), make([]route.Arrow, width)
		field.Row(first, costs, nil)
		field.Row(first, nil, arrows)
		if got, arrow := field.At(probe); !p.SameCost(got, want) || costs[col] != got || arrows[col] != arrow {
			p.Fatalf("%v costs %v, and %v in its row, want %v", probe, got, costs[col], want)
		}
		if hasArrows && !math.IsInf(want, 1) {
			if got := p.follow(field, probe, inward); !p.SameCost(got, want) {
				p.Fatalf("the moves from %v cost %v, want %v", probe, got, want)
			}
		}
	}
}

func (p *Problem) checkBounds(field engine.Field) {
	var rows, cols []int
	for i := range p.Grid.Width * p.Grid.Height {
		at := grid.Cell{Row: i / p.Grid.Width, Col: i % p.Grid.Width}
		if cost, _ := field.At(at); grid.IsFinite(cost) {
			rows, cols = append(rows, at.Row), append(cols, at.Col)
		}
	}
	var want grid.Rect
	if len(rows) > 0 {
		want = grid.Rect{Top: slices.Min(rows), Left: slices.Min(cols), Bottom: slices.Max(rows) + 1, Right: slices.Max(cols) + 1}
	}
	if got := field.Bounds(); got != want {
		p.Fatalf("the field's bounds are %v, want %v", got, want)
	}
}

func (p *Problem) follow(field engine.Field, at grid.Cell, inward bool) (cost float64) {
	for _, arrow := field.At(at); arrow != (route.Arrow{}); _, arrow = field.At(at) {
		from, take := at, func(s naive.State) (naive.State, float64) { return p.Naive.Move(s, arrow.Offset) }
		if arrow.Link != 0 {
			take = func(s naive.State) (naive.State, float64) { return p.Naive.Link(s, arrow.Link-1) }
		}
		switch {
		case inward:
		case arrow.Link != 0:
			from = p.Grid.Links[arrow.Link-1].From
		default:
			from = p.Naive.Beside(at, arrow.Times(-1))
		}
		to, price := take(naive.State{At: from})
		cost += price
		switch {
		case inward:
			at = to.At
		case to.At != at:
			p.Fatalf("the arrow at %v comes from %v, and leads to %v", at, from, to.At)
		default:
			at = from
		}
	}
	return cost
}
