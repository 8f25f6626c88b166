package store

import (
	"bytes"
	"iter"
	"unsafe"

	"example.com/gridpath/server/pathfind"
)

// Bands is a valid grid cut into bands of rows, from the top. The first has the layout, the
// wraps, the links and the frame of the whole. They are stored as they are, since joining
// them would double the memory that an upload takes.
type Bands []pathfind.Grid

func (b Bands) size() (width, height int) {
	for _, band := range b {
		height += band.Height
	}
	return b[0].Width, height
}

// Bytes returns the memory that the bands hold.
func (b Bands) Bytes() (total int64) {
	for _, g := range b {
		total += GridBytes(g)
	}
	return total
}

// linkBytes is what a link takes in memory, with its cost.
const linkBytes = int64(unsafe.Sizeof(pathfind.Link{})) + doubleBytes

// GridBytes returns the memory that a grid holds.
func GridBytes(g pathfind.Grid) int64 {
	total := int64(len(g.Cells)) + doubleBytes*int64(len(g.Weights)+len(g.Heights)) + linkBytes*int64(len(g.Links))
	if g.Frame != nil {
		total += int64(len(g.Frame.Projection))
	}
	return total
}

// JoinWeights returns the whole of a grid of weights, as reading it back would.
func (b Bands) JoinWeights() pathfind.Grid {
	whole := b[0]
	whole.Width, whole.Height = b.size()
	join := func(plane func(pathfind.Grid) []float64) []float64 {
		if len(plane(b[0])) == 0 {
			return nil
		}
		joined := make([]float64, 0, whole.Width*whole.Height)
		for _, band := range b {
			for _, x := range plane(band) {
				joined = append(joined, canonical(x))
			}
		}
		return joined
	}
	whole.Weights, whole.Heights = join(weightsOf), join(heightsOf)
	return whole
}

func weightsOf(g pathfind.Grid) []float64 { return g.Weights }
func heightsOf(g pathfind.Grid) []float64 { return g.Heights }

// ones is a chunk of an open board.
var ones = bytes.Repeat([]byte{1}, chunkSize)

// values yields the bytes of the cells in order, those of an open board too.
func (b Bands) values() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, band := range b {
			for at, cells := 0, band.Width*band.Height; at < cells; at += chunkSize {
				chunk := ones
				if len(band.Cells) > 0 {
					chunk = band.Cells[at:]
				}
				if !yield(chunk[:min(cells-at, chunkSize)]) {
					return
				}
			}
		}
	}
}
