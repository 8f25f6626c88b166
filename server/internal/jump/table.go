package jump

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Table is what one pass over a world yields. Any number of searches may share it.
type Table struct {
	world *grid.World
	compass
	next *successors
	// around gives each open cell's open neighbours, and is 0 for a wall. It has a
	// border of walls.
	around []directions
	stride int
	// stops has a bit set wherever a straight scan must stop: on a wall, or where a
	// turn is forced. It holds one copy of the grid for each straight direction,
	// laid out so that the scan runs up the bits.
	stops []uint64
	rays  [8]ray
}

// A ray holds what travel in one direction needs.
type ray struct {
	grid.Offset
	cost     int64
	cellStep int
	// For a straight ray, a cell's bit in stops is base + row×perRow + col×perCol.
	base, perRow, perCol int
}

// Accepts reports whether jump point search applies to a world.
func Accepts(w *grid.World) bool {
	if !w.Uniform() || w.Turns.Matter() {
		return false
	}
	_, ok := compassOf(w)
	return ok
}

// NewTable scans a world that Accepts allows. Its Bytes stay reserved.
func NewTable(meter work.Meter, w *grid.World) (*Table, error) {
	c, _ := compassOf(w)
	t := &Table{world: w, compass: c, next: c.successors(), stride: w.Width + 2}
	cells, words := t.stride*(w.Height+2), 2*(w.Height*laneWords(w.Width)+w.Width*laneWords(w.Height))
	if err := meter.Reserve(int64(cells + 8*words)); err != nil {
		return nil, err
	}
	t.around, t.stops = make([]directions, cells), make([]uint64, 0, words)
	columns, err := w.OpenCells.Transposed(meter, w.Width)
	if err != nil {
		return nil, err
	}
	defer meter.Release(grid.BitmapBytes(w.Height, w.Width))

	pace := work.Pace(meter)
	for d, o := range offsets {
		r := &t.rays[d]
		*r = ray{Offset: o, cost: straightCost, cellStep: o.DRow*t.stride + o.DCol}
		switch {
		case direction(d).diagonal():
			r.cost = t.diagonalCost
		case o.DRow == 0:
			r.base, r.perRow, r.perCol, err = t.addStops(&pace, w.OpenCells, w.Width, o.DCol)
		default:
			r.base, r.perCol, r.perRow, err = t.addStops(&pace, columns, w.Height, o.DRow)
		}
		if err != nil {
			return nil, err
		}
	}
	return t, t.findNeighbours(&pace)
}

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int64 { return int64(len(t.around) + 8*len(t.stops)) }

// laneWords leaves room for a wall after the last cell.
func laneWords(length int) int { return length/64 + 1 }

// addStops appends the stops for scanning along the rows of lanes, forwards if sign
// is 1 and backwards if it is -1. It returns where it put each cell's bit.
func (t *Table) addStops(pace *work.Pacer, lanes grid.Bitmap, length, sign int) (base, perLane, perCell int, err error) {
	base, perLane = 64*len(t.stops), 64*laneWords(length)
	if sign < 0 {
		base += length - 1
	}
	// A turn is forced where a wall beside the lane has just ended, or, if corners
	// may be cut, is about to.
	wallAt, gapAt := -sign, 0
	if t.corners != grid.BothOpen {
		wallAt, gapAt = 0, sign
	}
	for lane := range lanes {
		for i := range laneWords(length) {
			first := 64 * i
			if sign < 0 {
				first = length - 64 - first
			}
			word := func(dLane, dCell int) uint64 { return lanes.Word(grid.Cell{Row: lane + dLane, Col: first + dCell}) }
			stops := ^word(0, 0) | word(-1, gapAt)&^word(-1, wallAt) | word(1, gapAt)&^word(1, wallAt)
			if sign < 0 {
				stops = bits.Reverse64(stops)
			}
			t.stops = append(t.stops, stops)
		}
		if err := pace.Spend(length); err != nil {
			return 0, 0, 0, err
		}
	}
	return base, perLane, sign, nil
}

func (t *Table) findNeighbours(pace *work.Pacer) error {
	w := t.world
	for row, words := range w.OpenCells {
		masks := t.around[t.index(row, 0):][:w.Width]
		for i, open := range words {
			if open == 0 {
				continue
			}
			var neighbours [8]uint64
			for d, o := range &offsets {
				neighbours[d] = open & w.OpenCells.Word(grid.Cell{Row: row, Col: 64 * i}.Plus(o))
			}
			grid.Interleave(&neighbours, masks[64*i:])
		}
		if err := pace.Spend(2 * w.Width); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) index(row, col int) int { return (row+1)*t.stride + col + 1 }

// distanceToStop returns the steps from a cell's bit to the next stop.
func (t *Table) distanceToStop(bit int) int {
	from := uint(bit + 1)
	if word := t.stops[from/64] >> (from % 64); word != 0 {
		return 1 + bits.TrailingZeros64(word)
	}
	i := from/64 + 1
	for t.stops[i] == 0 {
		i++
	}
	return int(64*i) + bits.TrailingZeros64(t.stops[i]) - bit
}
