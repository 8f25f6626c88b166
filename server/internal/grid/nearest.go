package grid

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// NearestOpen returns the open cell that is nearest to c, if one is within a Gap. A tie goes
// to the lowest row, and then column.
func (w *World) NearestOpen(meter work.Meter, c Cell, maxGap int) (nearest Cell, found bool, err error) {
	n := nearness{World: w, pace: work.Pace(meter), gap: maxGap, effort: math.MaxInt, accept: func(Cell) bool { return true }}
	if err := n.lookRound(c); err != nil || len(n.cells) == 0 {
		return Cell{}, false, err
	}
	return slices.MinFunc(n.cells, compareCells), true, nil
}

// NearestAccepted returns all the cells that are nearest to any of some goals, of the open ones
// that pass a test. It returns nil if they take over a few milliseconds to find.
func (w *World) NearestAccepted(meter work.Meter, goals []Cell, accept func(Cell) bool) ([]Cell, error) {
	n := nearness{World: w, pace: work.Pace(meter), gap: math.MaxInt, effort: 1<<22 + 1024*len(goals), accept: accept}
	for _, goal := range goals {
		if err := n.lookRound(goal); err != nil || n.effort < 0 {
			return nil, err
		}
	}
	slices.SortFunc(n.cells, compareCells)
	return slices.Compact(n.cells), nil
}

// nearness holds the nearest cells so far, and their Gap.
type nearness struct {
	*World
	accept func(Cell) bool
	cells  []Cell
	gap    int
	pace   work.Pacer
	// effort is what is left, in about nanoseconds.
	effort int
}

func (n *nearness) lookRound(c Cell) error {
	for rows := 0; n.leastGap(rows) <= n.gap && rows < n.Height && n.effort >= 0; rows++ {
		before := n.effort
		for _, row := range slices.Compact([]int{c.Row - rows, c.Row + rows}) {
			n.lookAlong(c, row, 1)
			n.lookAlong(c, row, -1)
		}
		if err := n.pace.Spend(before - n.effort); err != nil {
			return err
		}
	}
	return nil
}

// lookAlong goes right along a row from a cell's column, or left from the one before.
func (n *nearness) lookAlong(c Cell, row, way int) {
	for passed := 0; n.leastGap(passed) <= n.gap && passed < n.Width; passed += 64 {
		n.effort -= 16
		first, word := c.Col+passed, n.wordAcross(n.OpenCells, Cell{row, c.Col + passed})
		if way < 0 {
			first, word = c.Col-passed-1, bits.Reverse64(n.wordAcross(n.OpenCells, Cell{row, c.Col - passed - 64}))
		}
		for ; word != 0; word &= word - 1 {
			n.effort -= 32
			along := bits.TrailingZeros64(word)
			at := n.Wrap(Cell{row, first + way*along})
			switch gap := n.Gap(c, at); {
			// Where columns are shifted, the next but one may be nearer again.
			case gap > n.gap && (!n.Layout.ShiftsCols() || n.leastGap(passed+along) > n.gap):
				return
			case gap > n.gap || !n.accept(at):
			case gap < n.gap:
				n.cells, n.gap = append(n.cells[:0], at), gap
			default:
				n.cells = append(n.cells, at)
			}
		}
	}
}

// leastGap bounds the Gap between cells that are some rows or columns apart.
func (s Shape) leastGap(lines int) int {
	if s.Layout == Square {
		return lines * lines
	}
	return 3 * lines * lines
}
