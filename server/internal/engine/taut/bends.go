package taut

import (
	"math"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
)

// A bend is a turn from one direction to another.
type bend struct {
	from, to compass.Direction
	price    float64
	// cut is set if it costs less than the bend.
	cut cut
	// next has the bends that can end the run after this one.
	next []followingBend
	// leastTurning bounds the price of this turn and all after it, by the sector that the goal is in
	// from anywhere on the run before it.
	leastTurning [sectors + 1]float64
}

type followingBend struct {
	slide
	*bend
}

// An Engine holds what all searches under one set of prices share.
type Engine struct {
	// relaxed has all turns allowed.
	relaxed *grid.Prices
	prices  [8]float64
	// bends are by their two directions, with nil for one that no cheapest path makes.
	bends     [8][8]*bend
	estimator heuristic.Heuristic
}

// NewEngine prepares to search the worlds that have one's Prices, either with occupied cells or without.
func NewEngine(w *grid.World, someOccupied bool) *Engine {
	w = w.WithAllTurns()
	e, x, turning := &Engine{relaxed: w.Prices, estimator: heuristic.New(w)}, footing{w.Corners, someOccupied}.exchanges(), leastTurningAfter(w)
	for d, step := range compass.Offsets {
		e.prices[d] = w.LightestPrice(step)
	}
	for from := range compass.Anywhere {
		for to := range compass.Anywhere {
			b := &bend{from: from, to: to, price: w.TurnPrice(compass.Offsets[from], compass.Offsets[to])}
			if c := x.cuts[from][to]; float64(c.moves)*e.prices[c.direction]+w.Turns.Cost < e.prices[from]+e.prices[to] {
				b.cut = c
			}
			if from%4 != to%4 && !b.cut.always {
				b.boundTurning(&turning[to])
				e.bends[from][to] = b
			}
		}
	}
	for _, bends := range e.bends {
		for _, b := range bends {
			for last := 0; last < 8 && b != nil; last++ {
				if next := e.bends[b.to][last]; next != nil {
					b.next = append(b.next, followingBend{x.slides[b.from][b.to][last], next})
				}
			}
		}
	}
	return e
}

// CutsEveryCorner reports whether, in the open, a turn of over 45° is always best made as several.
// If not, many runs cannot be shown to slide, and the search is slower than a plain one.
func CutsEveryCorner(w *grid.World) bool {
	return w.Turns.Cost < (2-math.Sqrt2)*w.LightestPrice(compass.Offsets[0])
}

// Sector 2d lies along direction d, and 2d+1 between that and the next. One more is for no offset.
const sectors = 16

func sectorOf(o grid.Offset) uint8 { return sectorsBySigns[signsOf(o)] }

// signsOf numbers an offset by the side that it is on of each of the four axes.
func signsOf(o grid.Offset) int {
	sign := func(n int) int { return 1 + n>>63 - (-n)>>63 }
	return sign(o.DRow) | sign(o.DCol)<<2 | sign(o.DRow+o.DCol)<<4 | sign(o.DRow-o.DCol)<<6
}

func offsetIn(sector int) grid.Offset {
	return grid.Cell{}.To(grid.Cell{}.Plus(compass.Offsets[sector/2]).Plus(compass.Offsets[(sector+1)/2%8]))
}

var sectorsBySigns = func() (table [256]uint8) {
	table[signsOf(grid.Offset{})] = sectors
	for sector := range sectors {
		table[signsOf(offsetIn(sector))] = uint8(sector)
	}
	return table
}()

// leastTurningAfter is by the direction of a move, and then by the goal's sector.
func leastTurningAfter(w *grid.World) (least [8][sectors]float64) {
	bound := heuristic.NewTurnBound(w)
	for d := 0; d < 8 && bound != nil; d++ {
		for sector := range sectors {
			least[d][sector] = bound.Estimate(w.MoveAt(compass.Offsets[d]), offsetIn(sector))
		}
	}
	return least
}

// boundTurning goes by the sectors that the goal passes through, as the run goes on and it falls behind.
func (b *bend) boundTurning(after *[sectors]float64) {
	behind := 2 * int(b.from.Turned(4))
	for _, side := range []int{1, sectors - 1} {
		least := math.Inf(1)
		for apart := 1; apart < sectors/2; apart++ {
			sector := (behind + apart*side) % sectors
			least = min(least, after[sector])
			b.leastTurning[sector] = b.price + least
		}
	}
	for _, sector := range []int{behind, 2 * int(b.from), sectors} {
		b.leastTurning[sector] = b.price + after[behind]
	}
	b.leastTurning[2*b.from] = b.price + min(after[behind], after[2*b.from])
}
