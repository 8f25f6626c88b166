// Package landmark bounds the cost between any two cells from their costs to and
// from a few landmarks, and so guides A* under any rules.
//
// Going from a cell to a landmark by way of a goal is no cheaper than going
// straight there, and likewise coming from it. Each inequality gives a lower
// bound on the cost to the goal, once the turn at the join is allowed for. More
// walls and headings only make paths dearer, so the bounds hold for those too.
// Costs are kept as float32, and every bound gives up more than that can round.
package landmark

import (
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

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
	unit     float64 // what a 1 in a field stands for
	turn     float64 // the most that a turn costs in the fields
	whole    bool
	bytes    int64
}

// A field has a cost for each cell, row after row, or +Inf.
type field []float32

func (f field) bytes() int64 { return 4 * int64(len(f)) }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int64 { return t.bytes }

// Build places landmarks, each as far as it can be from those before. It returns
// nil if the limits leave room for too few to help. What it reserves stays
// reserved, though the result holds only Bytes.
func Build(meter work.Meter, w *grid.World, limits Limits) (*Table, error) {
	// The bounds need every turn to be possible, and may do without their costs.
	// Those make a field many times dearer, which only dear turns repay.
	const stepsInADearTurn = 4
	rules := *w.Rules
	rules.Turns.MaxAngle = 180
	if w.Turns.Cost+w.Turns.CostPer90 < stepsInADearTurn*w.StepCost*w.Lightest || limits.count(w, rules.Turns) == 0 {
		rules.Turns = grid.Turns{MaxAngle: 180}
	}
	count := limits.count(w, rules.Turns)
	if count == 0 {
		return nil, nil
	}
	relaxed, err := grid.Compile(meter, w.Grid, rules)
	if err != nil {
		return nil, err
	}
	t := &Table{width: w.Width, turn: rules.Turns.Cost + 2*rules.Turns.CostPer90, whole: relaxed.Whole}
	t.unit = max(t.turn, math.SmallestNonzeroFloat32)
	for move := range w.Moves {
		t.unit = max(t.unit, w.MovePrice(move)*w.Heaviest)
	}
	if err := t.place(meter, relaxed, count); err != nil || len(t.to) == 0 {
		return nil, err
	}
	return t, nil
}

// count returns how many landmarks the limits allow, or 0 for fewer than two.
func (l Limits) count(w *grid.World, turns grid.Turns) int {
	const searchBytesPerState, workPerState = 14, 4
	cells, fields := int64(w.Width*w.Height), int64(2)
	states := cells
	if turns.Matter() {
		states *= int64(len(w.Moves))
	}
	if w.Symmetric() {
		fields = 1
	}
	byWork := l.Work/(fields*states*int64(len(w.Moves)+workPerState)) - 1
	byBytes := (l.Bytes - 4*cells - fields*states*searchBytesPerState) / (4 * fields * cells)
	if count := min(int64(l.Count), byWork, byBytes); count >= 2 {
		return int(count)
	}
	return 0
}

func (t *Table) place(meter work.Meter, w *grid.World, count int) error {
	outward, inward := search.NewEngine(w).NewSearcher(meter), search.NewEngine(w.Reversed()).NewSearcher(meter)
	defer outward.Close()
	defer inward.Close()
	// gap is each cell's cost from the nearest landmark, and at first from a seed.
	gap, err := t.seed(meter, w, outward)
	for err == nil && len(t.to) < count {
		var at grid.Cell
		var from, to field
		if at, err = t.farthest(meter, gap); err != nil || at.Row < 0 {
			break
		}
		if from, err = t.measure(meter, w, outward, at); err != nil {
			break
		}
		if to = from; !w.Symmetric() {
			to, err = t.measure(meter, w, inward, at)
			t.bytes += to.bytes()
		}
		t.from, t.to, t.bytes = append(t.from, from), append(t.to, to), t.bytes+from.bytes()
		for i, cost := range from {
			gap[i] = min(gap[i], cost)
		}
	}
	return err
}

// seed returns the field of a cell that reaches much of the grid. Landmarks help
// only near where they are, so they should not start in a pocket.
func (t *Table) seed(meter work.Meter, w *grid.World, outward *search.Searcher) (best field, err error) {
	const mostProbes, mostTries, goldenRatio = 1 << 16, 6, 0.6180339887498949
	cells, mostReached, spent := w.Width*w.Height, 0, 0
	for probe, tries := 0, 0; probe < mostProbes && tries < mostTries && spent < cells/2; probe++ {
		_, fraction := math.Modf(0.5 + goldenRatio*float64(probe))
		at := t.cell(int(fraction * float64(cells)))
		if !w.Open(at) {
			continue
		}
		other, err := t.measure(meter, w, outward, at)
		if err != nil {
			return nil, err
		}
		if outward.Expanded() > mostReached {
			best, other, mostReached = other, best, outward.Expanded()
		}
		meter.Release(other.bytes())
		tries, spent = tries+1, spent+outward.Expanded()
	}
	return best, nil
}

func (t *Table) cell(index int) grid.Cell {
	return grid.Cell{Row: index / t.width, Col: index % t.width}
}

// farthest returns the cell with the widest finite gap, or row -1 if none has any.
func (t *Table) farthest(meter work.Meter, gap field) (grid.Cell, error) {
	at, widest, pace := grid.Cell{Row: -1}, float32(0), work.Pace(meter)
	for row := range len(gap) / t.width {
		for col, cost := range gap[row*t.width:][:t.width] {
			if cost > widest && cost <= math.MaxFloat32 {
				at, widest = grid.Cell{Row: row, Col: col}, cost
			}
		}
		if err := pace.Spend(t.width); err != nil {
			return at, err
		}
	}
	return at, nil
}

func (t *Table) measure(meter work.Meter, w *grid.World, s *search.Searcher, origin grid.Cell) (field, error) {
	found, err := s.Field([]grid.Cell{origin}, math.Inf(1))
	if err != nil {
		return nil, err
	}
	if err := meter.Reserve(4 * int64(w.Width*w.Height)); err != nil {
		return nil, err
	}
	f, costs, pace := make(field, 0, w.Width*w.Height), make([]float64, w.Width), work.Pace(meter)
	for row := range w.Height {
		found.Row(row, costs, nil)
		for _, cost := range costs {
			f = append(f, float32(cost/t.unit))
		}
		if err := pace.Spend(8 * w.Width); err != nil {
			return nil, err
		}
	}
	return f, nil
}
