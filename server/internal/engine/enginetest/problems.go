// Package enginetest draws seeded random problems, and judges answers to them by
// the naive solver. Every engine's tests go through it.
package enginetest

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// Pick returns one of the choices.
func Pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// Size returns a small size, or one that straddles a word or tile boundary.
func Size(rng *rand.Rand) (width, height int) {
	width, height = 1+rng.IntN(12), 1+rng.IntN(12)
	if rng.IntN(3) > 0 {
		width = Pick(rng, 31, 32, 33, 62, 63, 64, 65, 66, 127, 128, 129)
		height = Pick(rng, height, height, 20, 33)
	}
	if rng.IntN(3) == 0 {
		return height, width
	}
	return width, height
}

// Grid returns an open board, scattered walls or overlapping blocks, on ground of
// the given values or else of a random mix.
func Grid(rng *rand.Rand, width, height int, ground ...byte) *grid.Grid {
	g := &grid.Grid{Width: width, Height: height}
	if rng.IntN(12) == 0 {
		return g
	}
	if ground == nil {
		ground = Pick(rng, []byte{1}, []byte{1}, []byte{1, 1, 2, 9}, []byte{2, 200})
	}
	g.Values = make([]byte, width*height)
	walls, blocks := Pick(rng, 0.02, 0.1, 0.2, 0.35), Pick(rng, 0, width*height/40)
	for i := range g.Values {
		if blocks > 0 {
			g.Values[i] = ground[0]
		} else if rng.Float64() > walls {
			g.Values[i] = Pick(rng, ground...)
		}
	}
	for range blocks {
		corner, rows, cols, value := anyCell(rng, g), 1+rng.IntN(6), 1+rng.IntN(9), Pick(rng, 0, Pick(rng, ground...))
		for row := corner.Row; row < min(corner.Row+rows, height); row++ {
			for col := corner.Col; col < min(corner.Col+cols, width); col++ {
				g.Values[row*width+col] = value
			}
		}
	}
	return g
}

// Corners returns any corner rule.
func Corners(rng *rand.Rand) grid.Corners {
	return Pick(rng, grid.BothOpen, grid.OneOpen, grid.AnyCorners)
}

// Moves returns a preset, or custom moves that may be one-way, free or very dear.
func Moves(rng *rand.Rand) []grid.Move {
	if rng.IntN(3) > 0 {
		return Pick(rng, grid.Orthogonal(), grid.Octile(Corners(rng)), grid.King(Corners(rng)), grid.Knight(), grid.DeathKnight())
	}
	var moves []grid.Move
	reach, seen := Pick(rng, 1, 2, 2, 3, 64), map[grid.Offset]bool{}
	for range 1 + rng.IntN(12) {
		m := grid.Move{Offset: anyOffset(rng, Pick(rng, reach, 1)), Cost: Pick(rng, 1, 1, 1, 1, 0, 0.25, 3, 7, 1e-6, 1e9)}
		for range Pick(rng, 0, 0, 0, 1, 2) {
			m.Clear, m.Needed = append(m.Clear, anyOffset(rng, 1)), m.Needed+1
		}
		if !seen[m.Offset] {
			moves, seen[m.Offset] = append(moves, m), true
		}
	}
	return moves
}

// Shuffled returns the same moves in another order.
func Shuffled(rng *rand.Rand, moves []grid.Move) []grid.Move {
	moves = slices.Clone(moves)
	rng.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	return moves
}

// Rules returns rules of any kind.
func Rules(rng *rand.Rand) grid.Rules {
	rules := grid.DefaultRules()
	rules.Moves, rules.StepCost = Moves(rng), Pick(rng, 1, 1, 1, 1, 1, 0, 0.1, 100, 2e9)
	if rng.IntN(2) == 0 {
		rules.Turns = grid.Turns{Cost: Pick(rng, 0, 1, 5, 500.0), CostPer90: Pick(rng, 0, 0, 0.5, 1000), MaxAngle: Pick(rng, 180, 180, 180, 0, 45, 90, 135.0)}
	}
	if rng.IntN(4) == 0 {
		rules.Terrain = []grid.Terrain{
			{Value: Pick[byte](rng, 0, 2), Weight: Pick(rng, 4, math.Inf(1))},
			{Value: Pick[byte](rng, 1, 9), Weight: Pick(rng, 0, math.Copysign(0, -1), 0.1, 1000, 1e12)},
		}
	}
	if rng.IntN(6) == 0 {
		rules.Body = Body(rng)
	}
	return rules
}

// Body returns a small disc or square, or a point, with or without a margin.
func Body(rng *rand.Rand) grid.Body {
	body := Pick(rng, grid.Body{Radius: Pick(rng, 0.5, 0.6, 1, math.Sqrt2, 1.5, 2.3)}, grid.Body{Size: Pick(rng, 1, 2, 2, 3)}, grid.Body{})
	if body == (grid.Body{}) || rng.IntN(3) == 0 {
		body.Margin = grid.Margin{Distance: Pick(rng, 0.7, 1, 2.5), Weight: Pick(rng, 0.5, 8, 1e6)}
	}
	return body
}

func anyCell(rng *rand.Rand, g *grid.Grid) grid.Cell {
	return grid.Cell{Row: rng.IntN(g.Height), Col: rng.IntN(g.Width)}
}

func anyOffset(rng *rand.Rand, reach int) grid.Offset {
	for {
		if o := (grid.Offset{DRow: rng.IntN(2*reach+1) - reach, DCol: rng.IntN(2*reach+1) - reach}); o != (grid.Offset{}) {
			return o
		}
	}
}

// Cells returns from 1 to most cells of a grid, walls included.
func Cells(rng *rand.Rand, g *grid.Grid, most int) []grid.Cell {
	cells := make([]grid.Cell, 1+rng.IntN(most))
	for i := range cells {
		cells[i] = anyCell(rng, g)
	}
	return cells
}

// MaxCost returns no bound, or one that some paths fit.
func MaxCost(rng *rand.Rand) float64 {
	if rng.IntN(4) > 0 {
		return math.Inf(1)
	}
	return Pick(rng, 0, 0.3, 2, 6, 15, 40.5, 1500)
}

// PlainQuery returns a query with one goal and no headings, mostly between open
// cells.
func (p *Problem) PlainQuery() route.Query {
	end := func() grid.Cell {
		at := anyCell(p.Rand, p.Grid)
		for tries := 0; tries < 4 && !p.Naive.Open(at); tries++ {
			at = anyCell(p.Rand, p.Grid)
		}
		return at
	}
	start, goal := end(), end()
	// Under odd moves few pairs are joined, so most goals come from a random walk.
	if p.Rand.IntN(2) == 0 {
		goal = start
		for range 400 {
			if move := Pick(p.Rand, p.Rules.Moves...).Offset; !math.IsInf(p.Naive.MovePrice(goal, grid.Offset{}, move), 1) {
				goal = p.Naive.Beside(goal, move)
			}
			if i := slices.IndexFunc(p.Grid.Links, func(l grid.Link) bool { return l.From == goal }); i >= 0 {
				goal = p.Grid.Links[i].To
			}
		}
	}
	return route.Query{Start: start, Goals: []grid.Cell{goal}, MaxCost: MaxCost(p.Rand)}
}

// Query returns a query that may use every field.
func (p *Problem) Query() route.Query {
	q, rng := p.PlainQuery(), p.Rand
	if rng.IntN(3) == 0 {
		q.Goals = append(q.Goals, Cells(rng, p.Grid, Pick(rng, 3, 30))...)
	}
	q.StartHeading = Pick(rng, grid.Offset{}, grid.Offset{}, anyOffset(rng, 2))
	q.GoalHeading = Pick(rng, grid.Offset{}, grid.Offset{}, anyOffset(rng, 2))
	q.Closest = rng.IntN(3) == 0
	return q
}

// Edit replaces the Grid with one that has had a few random edits, and returns those.
// Compile must follow.
func (p *Problem) Edit() (edits []grid.Edit) {
	rng, g := p.Rand, *p.Grid
	g.Values, g.Weights = slices.Clone(g.Values), slices.Clone(g.Weights)
	if g.Values == nil && g.Weights == nil {
		g.Values = slices.Repeat([]byte{1}, g.Width*g.Height)
	}
	for range 1 + rng.IntN(3) {
		at, side := anyCell(rng, &g), Pick(rng, 1, 4, 4, 40)
		area := grid.Rect{Top: at.Row, Left: at.Col, Bottom: min(at.Row+1+rng.IntN(side), g.Height), Right: min(at.Col+1+rng.IntN(side), g.Width)}
		edit, mixed := grid.Edit{Rect: area, Value: Pick[byte](rng, 0, 0, 0, 1, 1, 1, 2)}, rng.IntN(6) == 0
		for i := range area.Width() * area.Height() {
			value := edit.Value
			if mixed {
				value = Pick[byte](rng, 0, 1, 1, 9)
				edit.Values = append(edit.Values, value)
			}
			index := (area.Top+i/area.Width())*g.Width + area.Left + i%area.Width()
			if g.Weights == nil {
				g.Values[index] = value
				continue
			}
			g.Weights[index], edit.Weight = grid.UsualWeight(value)*0.75, grid.UsualWeight(value)*0.75
			if mixed {
				edit.Weights = append(edit.Weights, edit.Weight)
			}
		}
		edits = append(edits, edit)
	}
	p.Grid = &g
	return edits
}
