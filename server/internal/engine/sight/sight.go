// Package sight finds what can be seen from a point among closed square cells, in whole numbers.
//
// It follows beams of rays from row to row, as Anya does (Harabor, Grastien, Öz and Aksakalli,
// Optimal Any-Angle Pathfinding In Practice, 2016), and reads 64 cells at a time. It reports
// only what a shortest line can use: the outer corners that a ray grazes, and of several on one
// ray the first. A line that goes straight on from there is that corner's to find.
package sight

import (
	"math"
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// An Eye is one goroutine's scratch memory. A look starts with Around, Onward, Below or
// Parked.Resume, and is carried out by Look.
type Eye struct {
	Open  grid.Bitmap
	Width int
	// Watched holds the rows in which centres are wanted.
	Watched Rows

	// These are the findings of the last look. Paused has the beams that got to its horizon.
	Corners []Point
	Spans   []Span
	Paused  []Beam
	// Effort counts the rows that beams have crossed. Each takes about StepNanos.
	Effort int64

	beams []Beam
}

// StepNanos is about the time that a unit of Effort takes.
const StepNanos = 16

// Rows are those from Top up to Bottom.
type Rows struct{ Top, Bottom int }

// A Span is the cells of a row from First to Last, whose centres are all in sight.
type Span struct{ Row, First, Last int }

func (e *Eye) watches(row int) bool { return row >= e.Watched.Top && row < e.Watched.Bottom }

// Bytes returns the memory that the eye's lists take.
func (e *Eye) Bytes() int64 {
	return int64(8*cap(e.Corners) + 24*cap(e.Spans) + 32*(cap(e.Paused)+cap(e.beams)))
}

func (e *Eye) blink() {
	e.Corners, e.Spans, e.Paused, e.beams = e.Corners[:0], e.Spans[:0], e.Paused[:0], e.beams[:0]
}

// Around starts a look in all directions from the centre of an open cell.
func (e *Eye) Around(c grid.Cell) {
	e.blink()
	cells := e.Open[c.Row]
	r := run{c.Row, RunStart(cells, c.Col, 0), RunEnd(cells, c.Col, e.Width), true, true}
	e.launch(Beam{Centre(c), -level, level, 0, 1}, r, 1)
	e.launch(Beam{Centre(c), -level, level, 0, -1}, r, 1)
}

// Onward starts a look in the directions that keep a line taut, after it has grazed an outer
// corner: from straight on, round to the face of the wall.
func (e *Eye) Onward(corner, heading Point) {
	e.blink()
	wall, ahead := WallAt(e.Open, corner), level
	if heading.Y != 0 {
		ahead = slopeOf(int64(max(heading.X, -heading.X)), int64(max(heading.Y, -heading.Y)))
	}
	if wall.Level(heading) {
		e.alongRow(corner, wall.X)
		if heading.X == 0 {
			e.alongCol(corner, -wall.Y)
		}
		e.fan(corner, Point{-wall.Y, wall.X}, max(ahead-hair, 0), level)
		return
	}
	e.alongCol(corner, wall.Y)
	if heading.Y == 0 {
		e.alongRow(corner, -wall.X)
	}
	e.fan(corner, Point{wall.Y, -wall.X}, 0, ahead+hair)
}

// Below starts a look in the directions that graze an outer corner, and lead down or straight to
// the right. Of two corners that graze each other, it lets one see the other, if a line that
// came from there LeadsOn.
func (e *Eye) Below(corner Point) {
	e.blink()
	wall := WallAt(e.Open, corner)
	if wall.X > 0 || wall.Notch(e.Open, corner, true) == 0 {
		e.alongRow(corner, 1)
	}
	if wall.Y > 0 || wall.Notch(e.Open, corner, false) == 0 {
		e.alongCol(corner, 1)
	}
	low, high, backIsLevel := slope(0), level, wall.Y > 0
	if notch := wall.Notch(e.Open, corner, backIsLevel); notch > 0 && backIsLevel {
		high = slopeOf(int64(notch), 1) + hair
	} else if notch > 0 {
		low = slopeOf(1, int64(notch)) - hair
	}
	e.fan(corner, Point{1, -wall.X * wall.Y}, low, high)
}

// Anywhere is the horizon of a look that only walls stop.
const Anywhere = math.MaxInt32 / 2

// Look carries out a look, as far as some rows from its source.
func (e *Eye) Look(pace *work.Pacer, horizon int) error {
	for len(e.beams) > 0 {
		b, before := e.beams[len(e.beams)-1], e.Effort
		e.beams = e.beams[:len(e.beams)-1]
		e.follow(b, int32(2*horizon))
		if err := pace.Spend(StepNanos * int(e.Effort-before)); err != nil {
			return err
		}
	}
	return nil
}

// fan launches a beam from a corner into an open quadrant. Its slopes are given as if that were
// to the right.
func (e *Eye) fan(corner, quadrant Point, low, high slope) {
	if high-low <= hair {
		return
	}
	b, col := Beam{corner, low, high, 0, quadrant.Y}, int(corner.X>>1)
	r := run{row: b.row(), start: col, end: col}
	if quadrant.X > 0 {
		r.end, r.walledRight = RunEnd(e.Open[r.row], col, e.Width), true
	} else {
		r.start, r.walledLeft = RunStart(e.Open[r.row], col, 0), true
		b.low, b.high = -high, -low
	}
	e.launch(b, r, 2)
}

// launch takes a beam out of the run where it starts.
func (e *Eye) launch(b Beam, r run, depth int32) {
	e.Effort++
	if b.low, b.high = e.cross(&b, r, int64(depth)); b.high-b.low > hair {
		b.depth = depth
		e.beams = append(e.beams, b)
	}
}

// alongCol follows the line between two columns to the first point where the cells beside it
// change.
func (e *Eye) alongCol(corner Point, way int32) {
	row, col, step := int(corner.Y+way)>>1, int(corner.X>>1), int(way)
	beside := pair(e.Open, row, col)
	next := beside
	for ; next == beside; next = pair(e.Open, row, col) {
		row += step
		e.Effort += int64(row & 1)
	}
	if bits.OnesCount64(beside<<2|next) == 3 {
		e.Corners = append(e.Corners, Corner(grid.Cell{Row: max(row, row-step), Col: col}))
	}
}

// alongRow is like alongCol.
func (e *Eye) alongRow(corner Point, way int32) {
	c := corner.Cell()
	for step := int(way); ; {
		// Each bit stands for the top left corner of a cell.
		first := grid.Cell{Row: c.Row, Col: c.Col + 1}
		if step < 0 {
			first.Col = c.Col - 64
		}
		a, b := e.Open.Word(grid.Cell{Row: c.Row - 1, Col: first.Col - 1}), e.Open.Word(grid.Cell{Row: c.Row - 1, Col: first.Col})
		x, y := e.Open.Word(grid.Cell{Row: c.Row, Col: first.Col - 1}), e.Open.Word(first)
		changes := (a ^ b) | (x ^ y)
		if e.Effort++; changes == 0 {
			c.Col += 64 * step
			continue
		}
		bit := bits.TrailingZeros64(changes)
		if step < 0 {
			bit = bits.Len64(changes) - 1
		}
		if outer(a, b, x, y)>>bit&1 != 0 {
			e.Corners = append(e.Corners, Corner(grid.Cell{Row: c.Row, Col: first.Col + bit}))
		}
		return
	}
}
