package render

import (
	"image/color"
	"iter"
	"math"

	"example.com/gridpath/server/pathfind"
)

// A board is a grid at the scale of a picture.
type board struct {
	*shape
	exits              []exit // only if the map is small enough to show them
	width, height      int    // in cells
	cols, rows         int    // in tiles
	span               int    // cells along one side of a tile
	tiles              []tile
	lightest, heaviest float32 // the range of one open cell's heaviness
}

// An exit is one of the moves to which a cell is limited.
type exit struct {
	from pathfind.Cell
	move pathfind.Offset
}

// A tile sums up a square of cells.
type tile struct {
	walls, noRoom, occupied, open float32 // counts of cells
	heaviness                     float32 // the total over the open ones
}

func newBoard(s *shape, span int) board {
	width, height := s.outline.Width, s.outline.Height
	cols, rows := ceilDiv(width, span), ceilDiv(height, span)
	return board{shape: s, width: width, height: height, cols: cols, rows: rows, span: span, tiles: make([]tile, cols*rows)}
}

// tileAt gives the index of the tile that holds a cell, if one does.
func (b *board) tileAt(row, col int32) (int, bool) {
	if !inRange(int(row), b.height) || !inRange(int(col), b.width) {
		return 0, false
	}
	return int(row)/b.span*b.cols + int(col)/b.span, true
}

// topLeft gives the top left cell of a tile.
func (b *board) topLeft(i int) (row, col int32) {
	return int32(i / b.cols * b.span), int32(i % b.cols * b.span)
}

// spanToFit gives the least span at which the board has at most cols × rows tiles.
func (b *board) spanToFit(cols, rows int) int {
	return b.span * max(ceilDiv(b.cols, max(cols, 1)), ceilDiv(b.rows, max(rows, 1)))
}

// shrunk merges tiles up to a span that is a multiple of their own.
func (b *board) shrunk(span int) board {
	small := newBoard(b.shape, span)
	small.lightest, small.heaviest = b.lightest, b.heaviest
	for i, t := range b.tiles {
		j, _ := small.tileAt(b.topLeft(i))
		sum := &small.tiles[j]
		*sum = tile{sum.walls + t.walls, sum.noRoom + t.noRoom, sum.occupied + t.occupied, sum.open + t.open, sum.heaviness + t.heaviness}
	}
	return small
}

// mostlyClosed tells whether a tile is a wall where there are no shades between.
func (b *board) mostlyClosed(i int) bool {
	t := b.tiles[i]
	return t.walls+t.noRoom+t.occupied >= t.open
}

// shade places a tile's ground between the lightest (0) and the heaviest (1).
func (b *board) shade(i int) float64 {
	t := b.tiles[i]
	if t.open == 0 || b.heaviest <= b.lightest {
		return 0
	}
	return inSteps(float64((t.heaviness/t.open-b.lightest)/(b.heaviest-b.lightest)), 12)
}

// ground gives a tile's colour when nothing lies on it.
func (b *board) ground(i int) color.RGBA {
	return b.withObstacles(i, mix(lightGround, heavyGround, b.shade(i)))
}

// tinted gives a tile's colour under a tint, which lets the terrain show through.
func (b *board) tinted(i int, tint color.RGBA) color.RGBA {
	if shade := b.shade(i); shade > 0 {
		tint = mix(tint, wallColor, 0.3*shade)
	}
	return b.withObstacles(i, tint)
}

// withObstacles tints a colour by the tile's share of each kind of closed cell.
func (b *board) withObstacles(i int, c color.RGBA) color.RGBA {
	t := b.tiles[i]
	if t.noRoom > 0 {
		c = mix(c, noRoomColor, inSteps(float64(t.noRoom/(t.noRoom+t.open)), 4))
	}
	if t.occupied > 0 {
		c = mix(c, occupiedColor, overstated(t.occupied/(t.occupied+t.noRoom+t.open)))
	}
	if t.walls > 0 {
		c = mix(c, wallColor, overstated(t.walls/(t.walls+t.occupied+t.noRoom+t.open)))
	}
	return c
}

// overstated raises a small share, so that a thin wall still shows on a large map.
func overstated(share float32) float64 {
	steps := 0
	for steps < len(shareForStep) && float64(share) >= shareForStep[steps] {
		steps++
	}
	return float64(steps) / float64(len(shareForStep))
}

// shareForStep holds where share^0.7 rounds up to each eighth. A power for each tile of each frame would be slow.
var shareForStep = func() (shares [8]float64) {
	for i := range shares {
		shares[i] = math.Pow((float64(i)+0.5)/float64(len(shares)), 1/0.7)
	}
	return shares
}()

// A run is a stretch of tiles in one row.
type run struct{ row, col, length int }

// runs yields the longest runs over which a property of tiles stays the same.
func runs[T comparable](b *board, property func(tile int) T) iter.Seq2[run, T] {
	return func(yield func(run, T) bool) {
		for row := range b.rows {
			start, value := 0, property(row*b.cols)
			for col := 1; col < b.cols; col++ {
				if next := property(row*b.cols + col); next != value {
					if !yield(run{row, start, col - start}, value) {
						return
					}
					start, value = col, next
				}
			}
			if !yield(run{row, start, b.cols - start}, value) {
				return
			}
		}
	}
}

// inSteps rounds a fraction, because pictures with few colours make small files.
func inSteps(fraction, steps float64) float64 {
	return math.Round(fraction*steps) / steps
}
