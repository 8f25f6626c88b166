package compass

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// Legs returns the canonical path over an offset on open ground. Either leg may be empty.
func (r Rules) Legs(o grid.Offset) (sweep, scan route.Leg) {
	rows, cols := max(o.DRow, -o.DRow), max(o.DCol, -o.DCol)
	vertical, horizontal := grid.Offset{DRow: min(max(o.DRow, -1), 1)}, grid.Offset{DCol: min(max(o.DCol, -1), 1)}
	if r.FourWay {
		return route.Leg{Offset: vertical, Count: rows}, route.Leg{Offset: horizontal, Count: cols}
	}
	sweep = route.Leg{Offset: grid.Offset{DRow: vertical.DRow, DCol: horizontal.DCol}, Count: min(rows, cols)}
	if rows > cols {
		return sweep, route.Leg{Offset: vertical, Count: rows - cols}
	}
	return sweep, route.Leg{Offset: horizontal, Count: cols - rows}
}

// Walks reports whether every step of a leg from an open cell is legal.
func (r Rules) Walks(open grid.Bitmap, from grid.Cell, leg route.Leg) bool {
	for range leg.Count {
		to := from.Plus(leg.Offset)
		// Beside a straight step are only its own ends.
		a, b := open.Has(grid.Cell{Row: from.Row, Col: to.Col}), open.Has(grid.Cell{Row: to.Row, Col: from.Col})
		if !open.Has(to) || r.Corners == grid.BothOpen && (!a || !b) || r.Corners == grid.OneOpen && !a && !b {
			return false
		}
		from = to
	}
	return true
}
