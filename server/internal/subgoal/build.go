package subgoal

import (
	"math"
	"math/bits"

	"example.com/gridpath/server/internal/cellgraph"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// New finds the subgoals of a world that Suits.
func New(meter work.Meter, w *grid.World) (*Graph, error) {
	d := &deriver{meter: meter}
	g := &Graph{world: w, straight: w.StepCost * w.Lightest, diagonal: w.StepCost * math.Sqrt2 * w.Lightest}
	byRow, byCol := w.OpenCells, d.transpose(w.OpenCells, w.Width)
	g.open = lanes{[2]grid.Bitmap{byRow, byRow}, [2]grid.Bitmap{byCol, byCol}}
	plainByRow, plainByCol := d.derive(byRow, w.Width, plainAt), d.derive(byCol, w.Height, plainAt)
	g.plain = lanes{[2]grid.Bitmap{plainByRow, plainByRow}, [2]grid.Bitmap{plainByCol, plainByCol}}

	var jumpInRow, jumpInCol [2]grid.Bitmap
	for i, step := range steps {
		unforced := func(open grid.Bitmap, c grid.Cell) uint64 { return unforcedAt(open, c, grid.Offset{DCol: step}) }
		g.unforced.byRow[i], g.unforced.byCol[i] = d.derive(byRow, w.Width, unforced), d.derive(byCol, w.Height, unforced)
		jumpInRow[i], jumpInCol[i] = d.transpose(d.jumpInCol(byCol, w.Height, step), w.Height), d.jumpInCol(byRow, w.Width, step)
	}
	for i, diagonal := range diagonals {
		g.coast[i] = d.derive(byRow, w.Width, func(_ grid.Bitmap, c grid.Cell) uint64 {
			return w.Legal(w.MoveAt(diagonal), c) &^ jumpInRow[way(diagonal.DCol)].Word(c) &^ jumpInCol[way(diagonal.DRow)].Word(c)
		})
	}
	if subgoals := d.derive(byRow, w.Width, subgoalsAt); d.err == nil {
		g.subgoals, d.err = cellgraph.Number(meter, subgoals)
	}
	return g, d.err
}

// The next three return a bit for each of 64 cells from c rightwards.

func subgoalsAt(open grid.Bitmap, c grid.Cell) (word uint64) {
	for _, d := range diagonals {
		word |= open.Word(c.Plus(grid.Offset{DRow: d.DRow})) & open.Word(c.Plus(grid.Offset{DCol: d.DCol})) &^ open.Word(c.Plus(d))
	}
	return word & open.Word(c)
}

func plainAt(open grid.Bitmap, c grid.Cell) uint64 { return open.Word(c) &^ subgoalsAt(open, c) }

// unforcedAt leaves out the cells where a straight walk has just passed a corner.
func unforcedAt(open grid.Bitmap, c grid.Cell, ahead grid.Offset) uint64 {
	word := open.Word(c)
	for _, side := range steps {
		beside := c.Plus(grid.Offset{DRow: side * ahead.DCol, DCol: side * ahead.DRow})
		word &^= open.Word(beside) &^ open.Word(beside.Plus(ahead.Times(-1)))
	}
	return word
}

// A deriver makes bitmaps from others of a given width. After its first failure,
// which it keeps, it makes nothing.
type deriver struct {
	meter work.Meter
	err   error
}

// fill makes a bitmap, and calls each for the numbers below count.
func (d *deriver) fill(width, height, count int, each func(made grid.Bitmap, i int)) (made grid.Bitmap) {
	if d.err == nil {
		made, d.err = grid.NewBitmap(d.meter, width, height)
	}
	pace := work.Pace(d.meter)
	for i := 0; i < count && d.err == nil; i++ {
		each(made, i)
		d.err = pace.Spend(2 * width * height / count)
	}
	return made
}

func (d *deriver) derive(from grid.Bitmap, width int, wordAt func(grid.Bitmap, grid.Cell) uint64) grid.Bitmap {
	return d.fill(width, len(from), len(from), func(made grid.Bitmap, row int) {
		for i := range made[row] {
			made[row][i] = wordAt(from, grid.Cell{Row: row, Col: 64 * i})
		}
	})
}

func (d *deriver) transpose(from grid.Bitmap, width int) grid.Bitmap {
	return d.fill(len(from), width, len(from), func(made grid.Bitmap, row int) {
		for i, word := range from[row] {
			for ; word != 0; word &= word - 1 {
				made[64*i+bits.TrailingZeros64(word)][row>>6] |= 1 << (row & 63)
			}
		}
	})
}

// jumpInCol marks the cells from which a look along the column finds a jump point.
func (d *deriver) jumpInCol(open grid.Bitmap, width, step int) grid.Bitmap {
	ahead := grid.Offset{DRow: step}
	return d.fill(width, len(open), len(open), func(made grid.Bitmap, row int) {
		if step > 0 { // the row ahead must be done first
			row = len(open) - 1 - row
		}
		for i := range made[row] {
			next := grid.Cell{Row: row + step, Col: 64 * i}
			made[row][i] = open.Word(next) & (made.Word(next) | ^unforcedAt(open, next, ahead))
		}
	})
}
