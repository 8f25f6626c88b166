package naive

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// Lines are the shortest from one start, under any-angle rules. All coordinates are halves, so
// the products here are exact.
type Lines struct {
	*World
	start grid.Cell
	// open is by cell, row after row.
	open []bool
	// bends has the start and the outer corners of walls, and lengths the way to each.
	bends   []route.Point
	lengths []float64
}

// LinesFrom runs Dijkstra's algorithm on every clear segment between two corners.
func (w *World) LinesFrom(start grid.Cell) *Lines {
	l := &Lines{World: w, start: start, bends: []route.Point{{Row: float64(start.Row), Col: float64(start.Col)}}, lengths: []float64{0}}
	for i := range w.grid.Width * w.grid.Height {
		c := grid.Cell{Row: i / w.grid.Width, Col: i % w.grid.Width}
		l.open = append(l.open, w.Open(c) && (c == start || !slices.Contains(w.occupied, c)))
	}
	for i := range l.open {
		row, col := i/w.grid.Width, i%w.grid.Width
		around := []bool{l.isOpen(row-1, col-1), l.isOpen(row-1, col), l.isOpen(row, col-1), l.isOpen(row, col)}
		if len(slices.DeleteFunc(around, func(open bool) bool { return !open })) == 3 {
			l.bends, l.lengths = append(l.bends, route.Point{Row: float64(row) - 0.5, Col: float64(col) - 0.5}), append(l.lengths, math.Inf(1))
		}
	}
	for settled := range l.bends {
		nearest := settled + slices.Index(l.lengths[settled:], slices.Min(l.lengths[settled:]))
		l.bends[settled], l.bends[nearest] = l.bends[nearest], l.bends[settled]
		l.lengths[settled], l.lengths[nearest] = l.lengths[nearest], l.lengths[settled]
		for i := settled + 1; i < len(l.bends); i++ {
			l.lengths[i] = l.lesserVia(settled, l.bends[i], l.lengths[i])
		}
	}
	return l
}

func (l *Lines) isOpen(row, col int) bool {
	return row >= 0 && row < l.grid.Height && col >= 0 && col < l.grid.Width && l.open[row*l.grid.Width+col]
}

func (l *Lines) lesserVia(bend int, to route.Point, length float64) float64 {
	from := l.bends[bend]
	if via := l.lengths[bend] + math.Hypot(to.Row-from.Row, to.Col-from.Col); via < length && l.Clear(from, to) {
		return via
	}
	return length
}

// To returns the length of the shortest line to a cell, or +Inf.
func (l *Lines) To(c grid.Cell) float64 {
	length := math.Inf(1)
	for bend := 0; bend < len(l.bends) && l.Open(l.start) && l.isOpen(c.Row, c.Col); bend++ {
		length = l.lesserVia(bend, route.Point{Row: float64(c.Row), Col: float64(c.Col)}, length)
	}
	return length
}

// Clear reports whether a segment enters no wall, runs along no edge between two, and touches no
// point where two meet corner to corner.
func (l *Lines) Clear(a, b route.Point) bool {
	top, bottom, left, right := min(a.Row, b.Row), max(a.Row, b.Row), min(a.Col, b.Col), max(a.Col, b.Col)
	side := func(row, col float64) float64 { return (b.Row-a.Row)*(col-a.Col) - (b.Col-a.Col)*(row-a.Row) }
	for row := int(top); row <= int(bottom+1); row++ {
		for col := int(left); col <= int(right+1); col++ {
			y, x := float64(row)-0.5, float64(col)-0.5
			// A cell that is crossed, or that has its top or left edge or that corner on the segment, is near it.
			if math.Abs(side(y+0.5, x+0.5)) > (bottom-top+right-left)/2 {
				continue
			}
			here, above, before, across := l.isOpen(row, col), l.isOpen(row-1, col), l.isOpen(row, col-1), l.isOpen(row-1, col-1)
			inRows, inCols := top < y+1 && bottom > y, left < x+1 && right > x
			sides := []float64{side(y, x), side(y, x+1), side(y+1, x), side(y+1, x+1)}
			switch {
			case !here && inRows && inCols && slices.Min(sides) < 0 && slices.Max(sides) > 0,
				!here && !above && inCols && top == y && bottom == y,
				!here && !before && inRows && left == x && right == x,
				here == across && above == before && here != above && sides[0] == 0 && top <= y && y <= bottom && left <= x && x <= right:
				return false
			}
		}
	}
	return true
}
