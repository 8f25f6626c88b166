package taut

import (
	"math/bits"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
)

// rays tell how far one move can be repeated. They have a bit for each cell that it is legal from,
// laid out along the lines that it follows, in squares that are made as they are first read.
type rays struct {
	grid.Offset
	world *grid.World
	move  int
	// A cell's line and its place on that are each a linear function of its row and column.
	line, place linear
	squares     [][]*square
	bytes       *int64
}

type linear struct{ perRow, perCol, first int }

func (l *linear) of(c grid.Cell) int { return l.perRow*c.Row + l.perCol*c.Col + l.first }

// A square has a word for each of 64 lines.
type square [64]uint64

func newRays(w *grid.World, d compass.Direction, bytes *int64) rays {
	o := compass.Offsets[d]
	r := rays{Offset: o, world: w, move: w.MoveAt(o), bytes: bytes}
	r.line, r.place = linear{perRow: -o.DRow * o.DCol, perCol: 1}, linear{perRow: o.DRow}
	if o.DRow == 0 {
		r.line, r.place = linear{perRow: 1}, linear{perCol: o.DCol}
	}
	for _, l := range []*linear{&r.line, &r.place} {
		l.first = max(-l.perRow, 0)*w.Height + max(-l.perCol, 0)*w.Width
	}
	r.squares = make([][]*square, (w.Width+w.Height)/64+1)
	*bytes += int64(24 * len(r.squares))
	return r
}

// length returns how many moves can be made in a row from a cell of the grid. It may stop
// counting once there are enough.
func (r *rays) length(from grid.Cell, enough int) int {
	line, first := uint(r.line.of(from)), uint(r.place.of(from))
	for place := first; ; place = (place | 63) + 1 {
		if illegal := ^r.word(line, place) >> (place % 64); illegal != 0 {
			return int(place-first) + bits.TrailingZeros64(illegal)
		}
		if length := int((place|63)-first) + 1; length >= enough {
			return length
		}
	}
}

func (r *rays) word(line, place uint) uint64 {
	if along := r.squares[line/64]; along != nil && along[place/64] != nil {
		return along[place/64][line%64]
	}
	return r.read(int(line&^63), int(place&^63))[line%64]
}

func (r *rays) read(line, place int) *square {
	w, made, along := r.world, new(square), &r.squares[line/64]
	if *along == nil {
		*along = make([]*square, max(w.Width, w.Height)/64+1)
		*r.bytes += int64(8 * len(*along))
	}
	(*along)[place/64] = made
	*r.bytes += 8 * int64(len(made))
	switch line, place = line-r.line.first, place-r.place.first; {
	case r.DRow != 0:
		for i := range made {
			made[i] = w.Legal(r.move, grid.Cell{Col: line}.Plus(r.Times(place+i)))
		}
		lanes.Transpose((*[64]uint64)(made))
	case r.DCol > 0:
		w.LegalRows(r.move, grid.Cell{Row: line, Col: place}, made[:])
	default:
		w.LegalRows(r.move, grid.Cell{Row: line, Col: -place - 63}, made[:])
		for i, word := range made {
			made[i] = bits.Reverse64(word)
		}
	}
	return made
}
