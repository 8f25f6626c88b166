package naive

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// centre returns where a cell lies on the plane, with neighbours 1 apart.
func (w *World) centre(c grid.Cell) (y, x float64) {
	y, x = float64(c.Row), float64(c.Col)
	oddRow, oddCol := float64(c.Row&1), float64(c.Col&1)
	switch w.grid.Layout {
	case grid.HexOddRows:
		return y * math.Sqrt(0.75), x + oddRow/2
	case grid.HexEvenRows:
		return y * math.Sqrt(0.75), x + (1-oddRow)/2
	case grid.HexOddCols:
		return y + oddCol/2, x * math.Sqrt(0.75)
	case grid.HexEvenCols:
		return y + (1-oddCol)/2, x * math.Sqrt(0.75)
	}
	return y, x
}

// arrow returns an offset on the plane.
func (w *World) arrow(o grid.Offset) (y, x float64) {
	y, x = float64(o.DRow), float64(o.DCol)
	switch w.grid.Layout {
	case grid.HexOddRows, grid.HexEvenRows:
		return y * math.Sqrt(0.75), x + y/2
	case grid.HexOddCols, grid.HexEvenCols:
		return y + x/2, x * math.Sqrt(0.75)
	}
	return y, x
}

// Length returns that of an offset as the crow flies.
func (w *World) Length(o grid.Offset) float64 { return math.Hypot(w.arrow(o)) }

// Beside returns the cell at an offset.
func (w *World) Beside(c grid.Cell, o grid.Offset) grid.Cell {
	to := grid.Cell{Row: c.Row + o.DRow, Col: c.Col + o.DCol}
	if w.grid.Layout != grid.Square {
		y, x := w.centre(c)
		dy, dx := w.arrow(o)
		toY, toX := w.centre(to)
		to.Row, to.Col = to.Row+int(math.Round(y+dy-toY)), to.Col+int(math.Round(x+dx-toX))
	}
	if w.grid.Period.DRow > 0 {
		to.Row = (to.Row%w.grid.Height + w.grid.Height) % w.grid.Height
	}
	if w.grid.Period.DCol > 0 {
		to.Col = (to.Col%w.grid.Width + w.grid.Width) % w.grid.Width
	}
	return to
}

// Degrees returns the angle between two headings, or 0 if either is zero.
func (w *World) Degrees(a, b grid.Offset) float64 {
	if a.DRow*b.DCol == a.DCol*b.DRow && a.DRow*b.DRow+a.DCol*b.DCol >= 0 {
		return 0
	}
	ay, ax := w.arrow(a)
	by, bx := w.arrow(b)
	return math.Atan2(math.Abs(ay*bx-ax*by), ay*by+ax*bx) * 180 / math.Pi
}

// Gap returns the squared distance from a cell to the nearest goal.
func (w *World) Gap(at grid.Cell, goals []grid.Cell) int {
	least := math.MaxInt
	y, x := w.centre(at)
	for _, g := range goals {
		for i := range 9 {
			if i != 4 && w.grid.Period == (grid.Offset{}) {
				continue
			}
			goalY, goalX := w.centre(grid.Cell{Row: g.Row + (i/3-1)*w.grid.Period.DRow, Col: g.Col + (i%3-1)*w.grid.Period.DCol})
			least = min(least, int(math.Round((goalY-y)*(goalY-y)+(goalX-x)*(goalX-x))))
		}
	}
	return least
}
