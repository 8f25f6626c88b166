package search

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A gauge bounds the cost of covering an offset by what it would be on open
// ground of the lightest weight, with free turns and fractions of moves allowed.
// That is the largest y·offset over all y for which no move's y·offset exceeds
// its price, and the largest is always at a corner of that polygon. Each corner
// is a consistent bound, and so their maximum is.
type gauge struct {
	// For steps to neighbouring cells, the gauge is the closed form
	// perLong × the longer side + perShort × the shorter, and corners is nil.
	perLong, perShort float64

	corners []corner
	// Corners measure in units of the cheapest price. If every price is a
	// multiple of that, so is every total, and the bound can be rounded up.
	unit    float64
	roundUp bool
}

// A corner is y = direction × scale. A whole-number direction keeps dot products
// free of cancellation.
type corner struct {
	direction grid.Offset
	scale     float64
}

func newGauge(w *grid.World) *gauge {
	prices := make([]float64, len(w.Moves))
	for move := range prices {
		prices[move] = w.MovePrice(move) * w.Lightest
	}
	if g := compassGauge(w.Moves, prices); g != nil {
		return g
	}
	g := &gauge{unit: math.Inf(1), roundUp: true}
	reach := 1
	for move, price := range prices {
		if price > 0 {
			g.unit = min(g.unit, price)
		}
		reach = max(reach, w.Moves[move].Reach())
	}
	if math.IsInf(g.unit, 1) {
		return &gauge{}
	}
	// Understating a price keeps the bound valid, and this cap keeps the cheap
	// moves precise beside very dear ones.
	const dearest = 1 << 16
	top := 1.0
	for move, price := range prices {
		prices[move] = min(price/g.unit, dearest)
		top = max(top, prices[move])
		g.roundUp = g.roundUp && grid.IsWhole(prices[move])
	}
	// Use as many binary places as fit in the products of two cross products.
	room := 61 - bits.Len(uint(2*max(w.Width, w.Height, 128))) - bits.Len(uint(2*reach))
	places := room - bits.Len(uint(top))
	fixed := make([]int, len(prices))
	for move, price := range prices {
		fixed[move] = int(math.Ldexp(price, places))
	}
	// Rounding must not lift the bound over a whole number.
	shade := 1.0
	if g.roundUp || w.Whole {
		shade -= 0x1p-50
	}
	g.corners = polygonCorners(w.Moves, fixed, math.Ldexp(shade, -places))
	return g
}

// compassGauge returns the Manhattan, octile or Chebyshev distance, or nil if the
// moves are anything but four or eight evenly priced steps.
func compassGauge(moves []grid.Move, prices []float64) *gauge {
	var straight, diagonal []float64
	for i, m := range moves {
		switch m.Dot(m.Offset) {
		case 1:
			straight = append(straight, prices[i])
		case 2:
			diagonal = append(diagonal, prices[i])
		default:
			return nil
		}
	}
	even := func(p []float64) bool { return len(p) == 4 && slices.Min(p) == slices.Max(p) }
	switch {
	case even(straight) && diagonal == nil:
		return &gauge{perLong: straight[0], perShort: straight[0]}
	case even(straight) && even(diagonal) && diagonal[0] >= straight[0]:
		return &gauge{perLong: straight[0], perShort: min(diagonal[0]-straight[0], straight[0])}
	}
	return nil
}

// polygonCorners returns the corners of {y: y·move ≤ its price}, times scale.
func polygonCorners(moves []grid.Move, prices []int, scale float64) []corner {
	var corners []corner
	consider := func(direction grid.Offset, divisor int) {
		for k := range moves {
			if direction.Dot(moves[k].Offset) > prices[k]*divisor {
				return
			}
		}
		common := grid.GCD(divisor, grid.GCD(direction.DRow, direction.DCol))
		c := corner{grid.Offset{DRow: direction.DRow / common, DCol: direction.DCol / common}, scale / float64(divisor/common)}
		if !slices.Contains(corners, c) {
			corners = append(corners, c)
		}
	}
	for i, a := range moves {
		for j, b := range moves {
			if det := a.Cross(b.Offset); det > 0 {
				consider(grid.Offset{DRow: prices[i]*b.DCol - prices[j]*a.DCol, DCol: prices[j]*a.DRow - prices[i]*b.DRow}, det)
			}
		}
	}
	if corners == nil { // the moves lie on one line, and the polygon is a strip
		for i, m := range moves {
			consider(m.Times(prices[i]), m.Dot(m.Offset))
		}
	}
	return corners
}

// A Heuristic is a consistent lower bound on the cost from a cell to the nearest
// of some goals, derived from the rules. Its speed does not depend on how many
// goals there are.
type Heuristic struct {
	gauge
	// The box around the goals, for the closed form.
	top, left, bottom, right int
	// For each corner, the least dot product of its direction with a goal.
	nearest []int
}

// NewHeuristic returns a heuristic for a world. Aim it before use. Copies made
// before then are independent.
func NewHeuristic(w *grid.World) Heuristic { return Heuristic{gauge: *newGauge(w)} }

// Aim sets the goals, of which there must be at least one.
func (h *Heuristic) Aim(goals []grid.Cell) {
	h.top, h.left, h.bottom, h.right = math.MaxInt, math.MaxInt, 0, 0
	for _, g := range goals {
		h.top, h.left, h.bottom, h.right = min(h.top, g.Row), min(h.left, g.Col), max(h.bottom, g.Row), max(h.right, g.Col)
	}
	h.nearest = h.nearest[:0]
	for _, c := range h.corners {
		least := math.MaxInt
		for _, g := range goals {
			least = min(least, c.direction.DRow*g.Row+c.direction.DCol*g.Col)
		}
		h.nearest = append(h.nearest, least)
	}
}

// Estimate returns the bound at a cell.
func (h *Heuristic) Estimate(row, col int) float64 {
	if h.corners == nil {
		return h.across(h.gaps(row, col))
	}
	return h.byCorners(row, col)
}

func (h *Heuristic) gaps(row, col int) (rows, cols int) {
	return max(h.top-row, row-h.bottom, 0), max(h.left-col, col-h.right, 0)
}

func (g *gauge) across(rows, cols int) float64 {
	// The outer conversions forbid fused multiply-adds, which could round
	// differently in sprint and in advance.
	return float64(g.perLong*float64(max(rows, cols))) + float64(g.perShort*float64(min(rows, cols)))
}

func (h *Heuristic) byCorners(row, col int) float64 {
	bound := 0.0
	for i, c := range h.corners {
		bound = max(bound, float64(h.nearest[i]-c.direction.DRow*row-c.direction.DCol*col)*c.scale)
	}
	if h.roundUp {
		bound = math.Ceil(bound)
	}
	return bound * h.unit
}
