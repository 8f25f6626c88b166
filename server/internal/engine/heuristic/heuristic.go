// Package heuristic derives A*'s estimate from the rules, for any set of moves.
package heuristic

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A gauge bounds the cost of covering an offset by what it would be on open
// ground of the lightest weight, with free turns and fractions of moves allowed.
// That is the gauge of the convex hull of each move divided by its price. Each
// facet of the hull gives a consistent bound, and so their maximum is one.
type gauge struct {
	// For steps to neighbouring cells, the gauge is the closed form
	// perLong × the longer side + perShort × the shorter, and sides is nil.
	perLong, perShort float64

	sides []side
	// Sides measure in units of the cheapest price. If every price is a
	// multiple of that, so is every total, and the bound can be rounded up.
	unit    float64
	roundUp bool
	// shaped, if set, takes the place of all that.
	shaped *shapedGauge
}

// A side is a Facet with its divisor turned into a factor.
type side struct {
	normal   grid.Offset
	scale    float64
	residues *residues
}

func newGauge(w *grid.World) *gauge {
	if w.Traits().Any(grid.Hexagonal | grid.Wrapped | grid.Linked) {
		return &gauge{sides: []side{}, shaped: newShapedGauge(w)}
	}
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
	offsets, fixed := make([]grid.Offset, len(prices)), make([]int, len(prices))
	for move, price := range prices {
		offsets[move], fixed[move] = w.Moves[move].Offset, int(math.Ldexp(price, places))
	}
	// Rounding must not lift the bound over a whole number.
	shade := 1.0
	if g.roundUp || w.Whole {
		shade -= 0x1p-50
	}
	for _, facet := range Hull(offsets, fixed) {
		s := side{normal: facet.Normal, scale: math.Ldexp(shade, -places) / float64(facet.Divisor)}
		if w.Bare() { // among walls they would only slow each estimate
			s.residues = newResidues(facet, offsets, fixed)
		}
		g.sides = append(g.sides, s)
	}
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

// A Heuristic is a consistent lower bound on the cost from a cell to the nearest
// of some goals, derived from the rules. Its speed does not depend on how many
// goals there are.
type Heuristic struct {
	gauge
	// The box around the goals, for the closed form.
	top, left, bottom, right int
	// For each side, the least dot product of its normal with a goal.
	nearest []int
	targets []target
	// onlyGoal says that the box is one cell.
	onlyGoal bool
}

// New returns a heuristic for a world. Aim it before use. Copies made
// before then are independent.
func New(w *grid.World) Heuristic { return Heuristic{gauge: *newGauge(w)} }

// Aim sets the goals, of which there must be at least one.
func (h *Heuristic) Aim(goals []grid.Cell) {
	if h.shaped != nil {
		h.targets = h.shaped.aim(h.targets, goals)
		return
	}
	h.top, h.left, h.bottom, h.right = math.MaxInt, math.MaxInt, 0, 0
	for _, g := range goals {
		h.top, h.left, h.bottom, h.right = min(h.top, g.Row), min(h.left, g.Col), max(h.bottom, g.Row), max(h.right, g.Col)
	}
	h.nearest, h.onlyGoal = h.nearest[:0], len(goals) == 1
	for _, s := range h.sides {
		least := math.MaxInt
		for _, g := range goals {
			least = min(least, s.normal.DRow*g.Row+s.normal.DCol*g.Col)
		}
		h.nearest = append(h.nearest, least)
	}
}

// Estimate returns the bound at a cell.
func (h *Heuristic) Estimate(row, col int) float64 {
	if h.sides == nil {
		return h.Across(h.Gaps(row, col))
	}
	return h.bySides(row, col)
}

// HasClosedForm reports whether every Estimate is Across its Gaps.
func (h *Heuristic) HasClosedForm() bool { return h.sides == nil }

// Gaps returns how far a cell is from the box around the goals.
func (h *Heuristic) Gaps(row, col int) (rows, cols int) {
	return max(h.top-row, row-h.bottom, 0), max(h.left-col, col-h.right, 0)
}

// Across returns the closed form.
func (g *gauge) Across(rows, cols int) float64 {
	// The outer conversions forbid fused multiply-adds, which could round
	// differently where this is inlined and where it is not.
	return float64(g.perLong*float64(max(rows, cols))) + float64(g.perShort*float64(min(rows, cols)))
}

func (h *Heuristic) bySides(row, col int) float64 {
	if h.shaped != nil {
		return h.shaped.nearest(h.targets, h.shaped.layout.Point(grid.Cell{Row: row, Col: col}))
	}
	bound := 0.0
	for i, s := range h.sides {
		along := h.nearest[i] - s.normal.DRow*row - s.normal.DCol*col
		if s.residues != nil && h.onlyGoal {
			along += s.residues.extra[s.residues.class(grid.Offset{DRow: h.top - row, DCol: h.left - col})]
		}
		bound = max(bound, float64(along)*s.scale)
	}
	if h.roundUp {
		bound = math.Ceil(bound)
	}
	return bound * h.unit
}
