package enginetest

import (
	"slices"

	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
)

// DrawStructured makes the problem one of rooms or blocks, some words wide and high, on
// ground of one weight with free turns and one of some move sets. Compile must follow.
func (p *Problem) DrawStructured(moves ...[]grid.Move) {
	rng := p.Rand
	width, height := Pick(rng, 40, 64, 65, 130, 192), Pick(rng, 17, 64, 70, 129)
	if rng.IntN(2) == 0 {
		width, height = height, width
	}
	p.Grid = &grid.Grid{Width: width, Height: height, Values: slices.Repeat([]byte{1}, width*height)}
	if room := Pick(rng, 0, 0, 7, 16, 30); room > 0 {
		for i := range p.Grid.Values {
			if (i/width%room == 0 || i%width%room == 0) && rng.IntN(room) > 1 {
				p.Grid.Values[i] = 0
			}
		}
	}
	for range width * height / Pick(rng, 100, 400, 3000) {
		p.paint(p.anyArea(Pick(rng, 2, 6, 12)), 0)
	}
	p.Rules, p.Blocked, p.Occupied = grid.DefaultRules(), nil, nil
	p.Rules.Moves, p.Rules.Body = Pick(rng, moves...), Pick(rng, grid.Body{}, grid.Body{}, grid.Body{}, grid.Body{Size: 2}, grid.Body{Radius: 0.6})
}

// AddStairs gives the grid so many links or more. They share ends, come in pairs and run side by
// side, at costs from nothing to millions of steps. Compile must follow.
func (p *Problem) AddStairs(count int) {
	rng, g := p.Rand, p.Grid
	costs := Pick(rng, []float64{1}, []float64{0, 0, 0, 1}, []float64{0, 1, 5, 40}, []float64{0.1, 1, 2.5, 30}, []float64{1e-12, 2e-12, 5e-12}, []float64{1, 1e5, 1e5 + 1}, []float64{4e6})
	ends := Cells(rng, g, 1+2*count)
	for len(g.Links) < count {
		from := Pick(rng, ends...)
		if to := Pick(rng, Pick(rng, ends...), Pick(rng, ends...), anyCell(rng, g), from.Plus(anyOffset(rng, 2))); to != from && min(to.Row, to.Col, g.Height-1-to.Row, g.Width-1-to.Col) >= 0 {
			g.Links = append(g.Links, grid.Link{From: from, To: to, Cost: Pick(rng, costs...)})
			if rng.IntN(2) == 0 {
				g.Links = append(g.Links, grid.Link{From: to, To: from, Cost: Pick(rng, costs...)})
			}
		}
	}
}

// Changed returns the problem after a few walls are built, cleared or blocked, with its
// World made from p's, and the areas where open cells may have changed. p stays as it is.
func (p *Problem) Changed() (next *Problem, areas []grid.Rect) {
	next = new(*p)
	next.Grid = &grid.Grid{Width: p.Grid.Width, Height: p.Grid.Height, Values: slices.Clone(p.Grid.Values), Links: p.Grid.Links}
	var err error
	if p.Rand.IntN(4) == 0 {
		blocked := Cells(p.Rand, p.Grid, 30)
		for _, c := range blocked {
			areas = append(areas, grid.Rect{Top: c.Row, Left: c.Col, Bottom: c.Row + 1, Right: c.Col + 1})
			next.paint(areas[len(areas)-1], 0)
		}
		next.World, err = p.World.WithObstacles(p.Meter, blocked, nil)
	} else {
		edits := make([]grid.Edit, 1+p.Rand.IntN(3))
		for i := range edits {
			edits[i] = grid.Edit{Rect: p.anyArea(Pick(p.Rand, 1, 4, 4, 12, 30)), Value: Pick[byte](p.Rand, 0, 1)}
			areas = append(areas, edits[i].Rect)
			next.paint(edits[i].Rect, edits[i].Value)
		}
		next.World, err = p.World.Edited(p.Meter, edits)
	}
	p.Must(err)
	if p.Rules.Body != (grid.Body{}) {
		for i := range areas {
			areas[i] = areas[i].Grown(1, 1).Within(p.World.Bounds())
		}
	}
	next.Naive = naive.New(next.Grid, p.Rules, nil, nil)
	return next, areas
}

// Crowded returns the problem with a few cells or many that are blocked or occupied, and its
// World made from p's. p has none, and stays as it is.
func (p *Problem) Crowded() *Problem {
	crowd := func() []grid.Cell {
		return Cells(p.Rand, p.Grid, Pick(p.Rand, 1, 30, 300, p.Grid.Width*p.Grid.Height/8))
	}
	view := new(*p)
	view.Blocked, view.Occupied = Pick(p.Rand, nil, crowd()), Pick(p.Rand, nil, crowd(), crowd())
	var err error
	view.World, err = p.World.WithObstacles(p.Meter, view.Blocked, view.Occupied)
	p.Must(err)
	view.Naive = naive.New(p.Grid, p.Rules, view.Blocked, view.Occupied)
	return view
}

func (p *Problem) anyArea(longestSide int) grid.Rect {
	at := anyCell(p.Rand, p.Grid)
	area := grid.Rect{Top: at.Row, Left: at.Col, Bottom: at.Row + 1 + p.Rand.IntN(longestSide), Right: at.Col + 1 + p.Rand.IntN(longestSide)}
	return area.Within(grid.Rect{Bottom: p.Grid.Height, Right: p.Grid.Width})
}

func (p *Problem) paint(area grid.Rect, value byte) {
	for row := area.Top; row < area.Bottom; row++ {
		for col := area.Left; col < area.Right; col++ {
			p.Grid.Values[row*p.Grid.Width+col] = value
		}
	}
}
