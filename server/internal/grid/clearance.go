package grid

import (
	"math"

	"example.com/gridpath/server/internal/work"
)

// clearance finds how far the centres of a block's cells are from the nearest point
// of a wall, in time that does not grow with the distance. It is the transform of
// Felzenszwalb and Huttenlocher (Distance Transforms of Sampled Functions, 2012):
// first along each column, and then the lower envelope of parabolas along each row.
//
// Lengths are doubled, so that a cell's edges lie at whole numbers.
type clearance struct {
	// gaps holds, for each row of the block and each column seen, how many rows away
	// that column's nearest wall is, or far.
	gaps                []uint16
	far                 uint16
	seenWidth, firstCol int
	// spread is 1 to measure from the whole square of a cell, and otherwise 0.
	spread int

	running  []uint16
	envelope []parabola
	squares  []float64
}

// A parabola is the squared distance along a row from one point of a wall.
type parabola struct{ vertex, height int }

func (p parabola) at(x int) int { return (x-p.vertex)*(x-p.vertex) + p.height }

// hides reports whether a parabola is nowhere below both of its neighbours.
func hides(before, middle, after parabola) bool {
	return (after.at(0)-middle.at(0))*(middle.vertex-before.vertex) <= (middle.at(0)-before.at(0))*(after.vertex-middle.vertex)
}

// extended adds a parabola to the right of a lower envelope.
func extended(envelope []parabola, next parabola) []parabola {
	for len(envelope) > 1 && hides(envelope[len(envelope)-2], envelope[len(envelope)-1], next) {
		envelope = envelope[:len(envelope)-1]
	}
	return append(envelope, next)
}

// lowestAt drops the parabolas of an envelope before the one that is lowest at x.
func lowestAt(envelope []parabola, x int) []parabola {
	for len(envelope) > 1 && envelope[1].at(x) <= envelope[0].at(x) {
		envelope = envelope[1:]
	}
	return envelope
}

// squareToEdge returns the squared distance to the near edge of a cell so many away.
func (c *clearance) squareToEdge(cells uint16) int {
	doubled := max(2*int(cells)-1-c.spread, 0)
	return doubled * doubled
}

// measureColumns starts on a block. Only walls in seen, and within sight, count.
func (c *clearance) measureColumns(pace *work.Pacer, w *World, block, seen Rect, sight int) error {
	c.far, c.seenWidth, c.firstCol = uint16(sight+1), seen.Width(), block.Left-seen.Left
	if w.Body.wholeCell {
		c.spread = 1
	}
	c.gaps, c.running = resized(c.gaps, block.Height()*c.seenWidth), resized(c.running, c.seenWidth)
	c.squares = resized(c.squares, block.Width())
	fill(c.gaps, c.far)
	for _, sweep := range []struct{ first, end, step int }{{seen.Top, block.Bottom, 1}, {seen.Bottom - 1, block.Top - 1, -1}} {
		fill(c.running, c.far)
		for row := sweep.first; row != sweep.end; row += sweep.step {
			c.pass(w, Cell{row, seen.Left})
			if row >= block.Top && row < block.Bottom {
				gaps := c.gaps[(row-block.Top)*c.seenWidth:][:len(c.running)]
				for i, gap := range c.running {
					gaps[i] = min(gaps[i], gap)
				}
			}
			if err := pace.Spend(2 * c.seenWidth); err != nil {
				return err
			}
		}
	}
	return nil
}

// pass moves the running gaps on to the row that starts at first.
func (c *clearance) pass(w *World, first Cell) {
	for col := 0; col < len(c.running); col += 64 {
		word, gaps := w.wordAcross(w.floor, Cell{first.Row, first.Col + col}), c.running[col:min(col+64, len(c.running))]
		for i, gap := range gaps {
			gaps[i] = min(gap+1, c.far) * uint16(word>>(i&63)&1)
		}
	}
}

// squaresInRow returns the squared clearances in a row of the block, no longer
// doubled. Those beyond sight may come out too large.
func (c *clearance) squaresInRow(row int) []float64 {
	gaps, envelope := c.gaps[row*c.seenWidth:][:c.seenWidth], c.envelope[:0]
	// From another column, a wall's nearest point is on a line between two columns.
	for col := 1; col < len(gaps); col++ {
		gap := min(gaps[col-1], gaps[col])
		if gap == c.far {
			continue
		}
		envelope = extended(envelope, parabola{2*col - 1, c.squareToEdge(gap)})
	}
	c.envelope = envelope
	if len(envelope) == 0 {
		fill(c.squares, math.Inf(1))
		return c.squares
	}
	for i := range c.squares {
		col := c.firstCol + i
		envelope = lowestAt(envelope, 2*col-c.spread)
		least := min(envelope[0].at(2*col-c.spread), c.squareToEdge(gaps[col]))
		if c.spread != 0 {
			envelope = lowestAt(envelope, 2*col+1)
			least = min(least, envelope[0].at(2*col+1))
		}
		c.squares[i] = float64(least) / 4
	}
	return c.squares
}

func fill[T any](slice []T, value T) {
	for i := range slice {
		slice[i] = value
	}
}
