package jps

import (
	"math"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
)

// fares are what a search charges for steps. They have few enough digits that sums do not
// round, so equal walks tie exactly.
type fares struct {
	straight, extraForDiagonal float64
	// slack is the most by which two estimates may differ and count as equal.
	slack float64
}

// faresOf returns the costs of package compass, which a Guide has too. A link may cost any
// share of a step, so beside links they are the world's own prices.
func faresOf(w *grid.World, steps compass.Steps) fares {
	if len(w.Links) == 0 {
		return fares{compass.StraightCost, float64(steps.DiagonalCost - compass.StraightCost), 0}
	}
	straight := w.LightestPrice(compass.Offsets[0])
	extra := straight
	if !steps.FourWay {
		extra = w.LightestPrice(compass.Offsets[1]) - straight
	}
	if w.Whole {
		return fares{straight, extra, 0.25}
	}
	// Rounding up keeps the estimate a lower bound, and adds only 3e-11 of a step.
	const digits = 36
	_, exponent := math.Frexp(straight)
	shorten := func(price float64) float64 {
		return math.Ldexp(math.Ceil(math.Ldexp(price, digits-exponent)), exponent-digits)
	}
	return fares{shorten(straight), shorten(extra), math.Inf(1)}
}

// across returns the cost of an offset on open ground.
func (f fares) across(o grid.Offset) float64 {
	rows, cols := max(o.DRow, -o.DRow), max(o.DCol, -o.DCol)
	return f.straight*float64(max(rows, cols)) + f.extraForDiagonal*float64(min(rows, cols))
}
