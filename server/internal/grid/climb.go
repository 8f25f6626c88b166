package grid

import (
	"math"

	"example.com/gridpath/server/internal/work"
)

// Climb limits and prices how far a move rises or falls. The zero Climb does neither.
type Climb struct {
	Applies bool
	// MaxUp and MaxDown are +Inf for no limit.
	MaxUp, MaxDown   float64
	CostUp, CostDown float64
}

func (c Climb) normal() Climb {
	if !c.limits() && !c.costs() {
		return Climb{}
	}
	return Climb{true, math.Abs(c.MaxUp), math.Abs(c.MaxDown), math.Abs(c.CostUp), math.Abs(c.CostDown)}
}

func (c Climb) limits() bool { return c.Applies && IsFinite(min(c.MaxUp, c.MaxDown)) }
func (c Climb) costs() bool  { return c.Applies && max(c.CostUp, c.CostDown) > 0 }

func (c *Climb) allows(rise float64) bool { return rise <= c.MaxUp && -rise <= c.MaxDown }

// Price returns what a rise adds to a move's price, or a fall if it is negative.
func (c *Climb) Price(rise float64) float64 {
	switch {
	case rise > 0 && c.CostUp > 0:
		return rise * c.CostUp
	case rise < 0 && c.CostDown > 0:
		return -rise * c.CostDown
	}
	return 0
}

// relief is a grid's heights.
type relief struct {
	// Heights is nil unless the rules have a Climb.
	Heights Layer[float64]
	// mostRise is from the lowest cell to the highest.
	mostRise     float64
	wholeHeights bool
}

func readRelief(meter work.Meter, g *Grid) (r relief, err error) {
	lowest, highest := g.Heights[0], g.Heights[0]
	r.wholeHeights = true
	r.Heights, err = readLayer(meter, g, func(row int) []float64 {
		line := g.Heights[row*g.Width:][:g.Width]
		for _, height := range line {
			lowest, highest, r.wholeHeights = min(lowest, height), max(highest, height), r.wholeHeights && IsWhole(height)
		}
		return line
	})
	r.mostRise = highest - lowest
	return r, err
}

// DearestClimb returns the most that climbing can add to a move.
func (p *Prices) DearestClimb() float64 {
	return max(p.Climb.Price(min(p.mostRise, p.Climb.MaxUp)), p.Climb.Price(-min(p.mostRise, p.Climb.MaxDown)))
}
