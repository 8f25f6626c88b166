// Package smooth pulls a path of steps into a line through some of its cells.
//
// A line is priced by length times the weight of each cell that it crosses. A point is dropped
// whenever its neighbours can be joined for no more, so the line never gets dearer. To try that
// takes as long as the new segment is, and pulling from one end would walk a long segment again
// for each point that it swallows. So short segments are tried before long ones, in rounds, and
// a path of n cells takes about n log n.
package smooth

import (
	"math/bits"
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Prices within this share of each other are the same but for rounding.
const rounding = 1e-12

// A Smoother smooths one path after another, for one goroutine, and reuses its memory.
type Smoother struct {
	account work.Account
	ruler
	cells  []grid.Cell
	stops  []stop
	points []route.Point
}

// A stop is a cell of the path that the line keeps so far.
type stop struct {
	// index is into the cells, and price is that of the segment from the stop before.
	index int
	price float64
	// needed says that its neighbours have been tried, and cannot be joined.
	needed bool
}

// New returns a smoother for a world whose paths are of clear steps, and an agent that is a disc
// of some radius, or 0. The world's own radius will not do, as it forgets one that closes no cell.
func New(meter work.Meter, w *grid.World, radius float64) *Smoother {
	return &Smoother{account: work.Account{Meter: meter}, ruler: ruler{world: w, radius: radius - grid.FitSlack, pace: work.Pace(meter)}}
}

// Close gives back the smoother's memory.
func (s *Smoother) Close() { s.account.Close() }

// Line returns the points of a path's line, which are valid until the next call.
func (s *Smoother) Line(path route.Path) ([]route.Point, error) {
	if err := s.begin(path); err != nil {
		return nil, err
	}
	s.dropSpareStops()
	for i := 1; i < len(s.stops)-1; i++ {
		s.slide(&s.stops[i-1], &s.stops[i], &s.stops[i+1])
	}
	s.dropSpareStops()
	s.points = slices.Grow(s.points[:0], len(s.stops))
	for _, kept := range s.stops {
		s.points = append(s.points, route.Centre(s.cells[kept.index]))
	}
	return s.points, s.err
}

// begin lists a path's cells, and stops at the ends of its legs.
func (s *Smoother) begin(path route.Path) error {
	cells, stops := 1, 1+len(path.Legs)
	for _, leg := range path.Legs {
		cells += leg.Count
	}
	const cellBytes, stopBytes = int64(unsafe.Sizeof(grid.Cell{})), int64(unsafe.Sizeof(stop{}))
	if s.err = s.account.Cover(cellBytes*int64(cells) + (stopBytes+route.PointBytes)*int64(stops)); s.err != nil {
		return s.err
	}
	at := path.Start
	s.cells, s.stops = append(slices.Grow(s.cells[:0], cells), at), append(slices.Grow(s.stops[:0], stops), stop{})
	for _, leg := range path.Legs {
		weights := s.world.Weight(at) / 2
		for range leg.Count - 1 {
			at = at.Plus(leg.Offset)
			s.cells, weights = append(s.cells, at), weights+s.world.Weight(at)
		}
		at = at.Plus(leg.Offset)
		s.cells = append(s.cells, at)
		s.stops = append(s.stops, stop{index: len(s.cells) - 1, price: leg.Length() * (weights + s.world.Weight(at)/2)})
		s.spend(leg.Count)
	}
	return s.err
}

// dropSpareStops goes on until every stop between the ends is needed.
func (s *Smoother) dropSpareStops() {
	const firstReach = 8
	for reach, more := firstReach, true; more && s.err == nil; reach *= 2 {
		more = s.dropWithin(reach)
	}
}

// dropWithin makes no segment longer than a reach, and reports whether that left any untried.
func (s *Smoother) dropWithin(reach int) (more bool) {
	kept := s.stops[:1]
	for _, next := range s.stops[1:] {
		for len(kept) > 1 && !kept[len(kept)-1].needed {
			before, middle := &kept[len(kept)-2], &kept[len(kept)-1]
			from, to := s.cells[before.index], s.cells[next.index]
			if from.To(to).Reach() > reach {
				more = true
				break
			}
			price, joined := s.join(from, s.cells[middle.index], to, middle.price+next.price)
			if middle.needed = !joined; joined {
				kept, next.price, before.needed, next.needed = kept[:len(kept)-1], price, false, false
			}
		}
		kept = append(kept, next)
	}
	s.stops = kept
	s.spend(len(kept))
	return more
}

// join prices the segment that would take the place of two, if it costs no more than they do.
func (s *Smoother) join(from, middle, to grid.Cell, both float64) (price float64, ok bool) {
	if in, out := from.To(middle), middle.To(to); in.Cross(out) == 0 && in.Dot(out) > 0 {
		return both, true
	}
	return s.priceWithin(from, to, both*(1+rounding))
}

// slide moves a stop along the path to where the line is cheaper, by ever smaller steps. The
// path's own bends, where stops begin, are seldom where a taut line would have them.
func (s *Smoother) slide(before, middle, after *stop) {
	for step := 1 << bits.Len(uint(after.index-before.index)) / 4; step > 0; step /= 2 {
		_ = s.moveStop(before, middle, after, middle.index-step) || s.moveStop(before, middle, after, middle.index+step)
	}
}

// moveStop moves a stop to another cell of the path, if that is between its neighbours and cheaper.
func (s *Smoother) moveStop(before, middle, after *stop, index int) (moved bool) {
	if index <= before.index || index >= after.index {
		return false
	}
	from, at, to := s.cells[before.index], s.cells[index], s.cells[after.index]
	budget := (middle.price + after.price) * (1 - rounding)
	if budget <= s.leastPrice(from, at)+s.leastPrice(at, to) {
		return false
	}
	in, ok := s.priceWithin(from, at, budget-s.leastPrice(at, to))
	if !ok {
		return false
	}
	out, ok := s.priceWithin(at, to, budget-in)
	if ok {
		*middle, after.price, before.needed, after.needed = stop{index: index, price: in}, out, false, false
	}
	return ok
}
