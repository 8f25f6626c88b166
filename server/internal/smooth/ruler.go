package smooth

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A ruler lays segments between the centres of cells where the agent fits.
type ruler struct {
	world  *grid.World
	radius float64
	pace   work.Pacer
	// The first failure is kept here, and no segment is clear after it.
	err error
}

func (r *ruler) spend(cells int) {
	const effortPerCell = 8
	if r.err == nil {
		r.err = r.pace.Spend(effortPerCell * cells)
	}
}

func (r *ruler) leastPrice(from, to grid.Cell) float64 {
	return r.world.Lightest * from.To(to).Length()
}

// priceWithin prices a segment, if the agent can follow it within a budget.
func (r *ruler) priceWithin(from, to grid.Cell, budget float64) (price float64, ok bool) {
	if r.spend(from.To(to).Reach()); r.err != nil {
		return 0, false
	}
	price, ok = r.walk(from, to, budget)
	return price, ok && (r.radius <= 0 || r.discPasses(from, to))
}

// walk prices the cells that a segment crosses. Its clock counts in whole numbers, so the segment
// meets a corner exactly when it leaves a row and a column at the same time.
func (r *ruler) walk(at, to grid.Cell, budget float64) (price float64, ok bool) {
	w, way := r.world, at.To(to)
	down, right := grid.Offset{DRow: cmp.Compare(way.DRow, 0)}, grid.Offset{DCol: cmp.Compare(way.DCol, 0)}
	rows, cols := way.Dot(down), way.Dot(right)
	end := 2 * max(rows, 1) * max(cols, 1)
	nextRow, perRow := crossings(rows, end)
	nextCol, perCol := crossings(cols, end)
	scale, now, weighed := way.Length()/float64(end), 0, 0.0
	for {
		leaves := min(nextRow, nextCol, end)
		weighed, now = weighed+w.Weight(at)*float64(leaves-now), leaves
		if price = weighed * scale; price > budget || now == end {
			return price, price <= budget
		}
		if nextRow == nextCol && !w.Open(at.Plus(down)) && !w.Open(at.Plus(right)) {
			return 0, false
		}
		if now == nextRow {
			at, nextRow = at.Plus(down), nextRow+perRow
		}
		if now == nextCol {
			at, nextCol = at.Plus(right), nextCol+perCol
		}
		if !w.Enterable(at) {
			return 0, false
		}
	}
}

// crossings returns when a segment that lasts until end first crosses one of so many grid lines,
// and the time from each to the next.
func crossings(lines, end int) (first, period int) {
	if lines == 0 {
		return math.MaxInt, 0
	}
	return end / lines / 2, end / lines
}

// discPasses reports whether a disc that fits at both ends of a segment meets no wall between them.
// That leaves the rectangle that its diameter sweeps, which overlaps a cell just if they overlap
// along the segment, across it, and in rows and in columns.
func (r *ruler) discPasses(from, to grid.Cell) bool {
	if to.Col < from.Col {
		from, to = to, from
	}
	way := from.To(to)
	length, rows := way.Length(), max(way.DRow, -way.DRow)
	// In units of 1/length, a cell reaches half of girth from its centre, both along and across.
	girth := rows + way.DCol
	across, along := below(r.radius*length+float64(girth)/2), (girth-1)/2
	moreRows, moreCols := below(r.radius*float64(way.DCol)/length+0.5), below(r.radius*float64(rows)/length+0.5)
	r.spend((rows + 2*moreRows) * (2 + moreCols/64))
	for dRow := min(way.DRow, 0) - moreRows; dRow <= max(way.DRow, 0)+moreRows; dRow++ {
		cols := span{-moreCols, way.DCol + moreCols}.
			where(way.DCol, way.DRow*dRow, -along, way.Dot(way)+along).
			where(way.DRow, -way.DCol*dRow, -across, across)
		row := from.Row + dRow
		if r.world.HasWallIn(grid.Rect{Top: row, Left: from.Col + cols.first, Bottom: row + 1, Right: from.Col + cols.last + 1}) {
			return false
		}
	}
	return true
}

// below returns the greatest whole number that is less than x.
func below(x float64) int { return int(math.Ceil(x)) - 1 }

// A span is the whole numbers from first to last, or none if last is the less.
type span struct{ first, last int }

// where keeps each x for which slope × x + offset is from low to high.
func (s span) where(slope, offset, low, high int) span {
	switch {
	case slope < 0:
		return s.where(-slope, -offset, -high, -low)
	case slope > 0:
		return span{max(s.first, -floorDiv(offset-low, slope)), min(s.last, floorDiv(high-offset, slope))}
	case offset < low || offset > high:
		return span{0, -1}
	}
	return s
}

func floorDiv(a, b int) int {
	if a < 0 {
		a -= b - 1
	}
	return a / b
}
