// Package alt bounds the cost between any two cells from their costs to and from a
// few landmarks, and so guides A* under any rules (Goldberg and Harrelson, Computing
// the Shortest Path: A* Search Meets Graph Theory, 2005).
//
// Going from a cell to a landmark by way of a goal is no cheaper than going
// straight there, and likewise coming from it. Each inequality gives a lower
// bound on the cost to the goal. Turns, headings and obstacles only make paths
// dearer, so bounds from a world without them hold with them too.
//
// A bound must also be consistent: it may fall by no more than a move costs. One
// that only never overestimates makes A* expand states again and again.
package alt

import (
	"math"

	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Supports is what a search with a Guide is exact under.
const Supports = astar.Supports

// Limits decide how many landmarks there are, in a way that does not depend on
// the machine's load.
type Limits struct {
	Count int
	Work  int64 // moves tried
	Bytes int64
}

// A Table holds the costs between every cell and each landmark. It is immutable.
type Table struct {
	width    int
	to, from []field
	bytes    int64
}

// A field has a cost for each cell, row after row, rounded down to whole ticks.
type field struct {
	ticks []uint32
	// A difference of ticks, less spare, is worth this much each.
	worth, spare float64
}

const (
	noPath = math.MaxUint32
	// Capping the costs, like rounding them, never makes a difference larger by over a tick.
	mostTicks = noPath - 1
)

// newField chooses a tick for costs up to dearest. Rounding can make a move look one
// tick dearer than it is, so ticks are valued low enough to make up for that on the
// cheapest move. Where prices lie too far apart for both, it is the dear ones that
// are given up.
func newField(w *grid.World, dearest float64) (f field, tick float64) {
	if w.Whole && dearest <= mostTicks {
		return field{worth: 1}, 1
	}
	const leastTicksInMove, searchTolerance = 1 << 10, 0x1p-30
	tick = max(min(dearest/mostTicks, w.LeastPrice/leastTicksInMove), math.SmallestNonzeroFloat64)
	return field{worth: tick * max(1-2*tick/w.LeastPrice-searchTolerance, 0), spare: 1}, tick
}

func (f field) bytes() int64 { return 4 * int64(len(f.ticks)) }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int64 { return t.bytes }

// Build places landmarks, each as far as it can be from those before. It returns
// nil if the limits leave room for too few to help. What it reserves stays
// reserved, though the result holds only Bytes.
func Build(meter work.Meter, w *grid.World, limits Limits) (*Table, error) {
	w = w.WithoutTurns()
	count := limits.count(w)
	if count == 0 {
		return nil, nil
	}
	t := &Table{width: w.Width}
	if err := t.place(meter, w, count); err != nil || len(t.to) == 0 {
		return nil, err
	}
	return t, nil
}

// count returns how many landmarks the limits allow, or 0 for fewer than two.
func (l Limits) count(w *grid.World) int {
	const searchBytesPerCell, workPerCell = 14, 4
	cells, fields := int64(w.Width*w.Height), int64(2)
	if w.Symmetric() {
		fields = 1
	}
	byWork := l.Work/(fields*cells*int64(len(w.Moves)+workPerCell)) - 1
	byBytes := (l.Bytes - 4*cells - fields*cells*searchBytesPerCell) / (4 * fields * cells)
	if count := min(int64(l.Count), byWork, byBytes); count >= 2 {
		return int(count)
	}
	return 0
}

func (t *Table) place(meter work.Meter, w *grid.World, count int) error {
	outward, inward := astar.NewEngine(w).NewSearcher(meter), astar.NewEngine(w.Reversed()).NewSearcher(meter)
	defer outward.Close()
	defer inward.Close()
	// gap is about how far each cell is from the nearest landmark, and at first from a seed.
	gap, err := t.seed(meter, w, outward)
	if err != nil {
		return err
	}
	for len(t.to) < count {
		at, err := t.farthest(meter, gap)
		if err != nil || at.Row < 0 {
			return err
		}
		from, err := measure(meter, w, outward, at)
		if err != nil {
			return err
		}
		to := from
		if !w.Symmetric() {
			to, err = measure(meter, w, inward, at)
			if err != nil {
				return err
			}
			t.bytes += to.bytes()
		}
		t.from, t.to, t.bytes = append(t.from, from), append(t.to, to), t.bytes+from.bytes()
		for i, ticks := range from.ticks {
			if ticks != noPath && gap.worth > 0 {
				gap.ticks[i] = uint32(min(float64(gap.ticks[i]), float64(ticks)*from.worth/gap.worth))
			}
		}
	}
	return nil
}

// seed returns the field of a cell that reaches much of the grid. Landmarks help
// only near where they are, so they should not start in a pocket.
func (t *Table) seed(meter work.Meter, w *grid.World, outward *astar.Searcher) (best field, err error) {
	const mostProbes, mostTries, goldenRatio = 1 << 16, 6, 0.6180339887498949
	cells, mostReached, spent := w.Width*w.Height, 0, 0
	for probe, tries := 0, 0; probe < mostProbes && tries < mostTries && spent < cells/2; probe++ {
		_, fraction := math.Modf(0.5 + goldenRatio*float64(probe))
		index := int(fraction * float64(cells))
		at := grid.Cell{Row: index / t.width, Col: index % t.width}
		if !w.Open(at) {
			continue
		}
		other, err := measure(meter, w, outward, at)
		if err != nil {
			return field{}, err
		}
		if outward.Expanded() > mostReached {
			best, other, mostReached = other, best, outward.Expanded()
		}
		meter.Release(other.bytes())
		tries, spent = tries+1, spent+outward.Expanded()
	}
	return best, nil
}

// farthest returns the cell with the widest finite gap, or row -1 if none has any.
func (t *Table) farthest(meter work.Meter, gap field) (grid.Cell, error) {
	at, widest, pace := grid.Cell{Row: -1}, uint32(0), work.Pace(meter)
	for row := range len(gap.ticks) / t.width {
		for col, ticks := range gap.ticks[row*t.width:][:t.width] {
			if ticks > widest && ticks != noPath {
				at, widest = grid.Cell{Row: row, Col: col}, ticks
			}
		}
		if err := pace.Spend(t.width); err != nil {
			return at, err
		}
	}
	return at, nil
}

func measure(meter work.Meter, w *grid.World, s *astar.Searcher, origin grid.Cell) (field, error) {
	found, err := s.Field([]grid.Cell{origin}, math.Inf(1))
	if err != nil {
		return field{}, err
	}
	if err := meter.Reserve(4 * int64(w.Width*w.Height)); err != nil {
		return field{}, err
	}
	f, tick := newField(w, s.Dearest())
	f.ticks = make([]uint32, 0, w.Width*w.Height)
	costs, pace := make([]float64, w.Width), work.Pace(meter)
	for row := range w.Height {
		found.Row(grid.Cell{Row: row}, costs, nil)
		for _, cost := range costs {
			ticks := uint32(noPath)
			if grid.IsFinite(cost) {
				ticks = uint32(min(cost/tick, mostTicks))
			}
			f.ticks = append(f.ticks, ticks)
		}
		if err := pace.Spend(8 * w.Width); err != nil {
			return field{}, err
		}
	}
	return f, nil
}
