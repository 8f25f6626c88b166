package grid

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// ground is a grid's walls and weights, as a point would meet them.
type ground struct {
	// floor has a bit set for each cell that is no wall.
	floor      Bitmap
	floorCells int
	// Values gives each cell of the floor a value of its weight and exits. That need not be the
	// grid's own value, so that ground of one weight can be one tile all over.
	Values Layer[byte]
	// census counts the floor's cells by their Values.
	census *[256]int32
	// A grid of doubles has these instead of Values and a census.
	ownWeights Layer[float64]
	tally      tally
}

// IsWall reports whether a cell is a wall, rather than only too tight for the agent.
func (g *ground) IsWall(c Cell) bool { return !g.floor.Has(c) }

// HasWallIn reports whether a rectangle holds a wall, or reaches off the grid.
func (g *ground) HasWallIn(r Rect) bool { return !g.floor.Covers(r) }

// spectrum describes the weights that occur.
func (g *ground) spectrum(valueWeights *[256]float64) spectrum {
	if g.ownWeights != nil {
		return g.tally.spectrum()
	}
	var weights []float64
	for value, cells := range g.census {
		if cells > 0 {
			weights = append(weights, valueWeights[value])
		}
	}
	slices.Sort(weights)
	return spectrum{values: slices.Compact(weights)}
}

// readWeights fills in the weights of the cells from c rightwards, with +Inf for
// walls and beyond the grid.
func (w *World) readWeights(c Cell, weights []float64) {
	for i := range weights {
		if at := w.Wrap(Cell{c.Row, c.Col + i}); w.floor.Has(at) {
			weights[i] = w.groundWeight(at)
		} else {
			weights[i] = math.Inf(1)
		}
	}
}

func (w *World) groundWeight(c Cell) float64 {
	if w.ownWeights != nil {
		return w.ownWeights.At(c)
	}
	return w.ValueWeights[w.Values.At(c)]
}

func readGround(meter work.Meter, g *Grid, s *setting) (read ground, err error) {
	if g.Weights != nil {
		return readWeighted(meter, g)
	}
	var floorValues []byte
	read.floor, floorValues, err = readFloor(meter, g, s.ValueWeights)
	if err != nil {
		return ground{}, err
	}
	var first byte
	if len(floorValues) > 0 {
		first = floorValues[0]
	}
	read.floorCells, read.census = read.floor.Count(), new([256]int32)
	read.Values, err = filledLayer(meter, g.Width, g.Height, first)
	if err != nil {
		return ground{}, err
	}
	if !slices.ContainsFunc(floorValues, func(value byte) bool { return !s.alike(value, first) }) {
		read.census[first] = int32(read.floorCells)
		return read, nil
	}
	return read, read.copyValues(meter, g, floorValues)
}

// readFloor returns which cells are no walls, and the values that those have.
func readFloor(meter work.Meter, g *Grid, valueWeights *[256]float64) (floor Bitmap, values []byte, err error) {
	var isFloor [256]uint64
	for value, weight := range valueWeights {
		if IsFinite(weight) {
			isFloor[value] = 1
		}
	}
	var occurs [256]bool
	if g.Values == nil {
		occurs[1] = true
		floor, err = filledBitmap(meter, g.Width, g.Height, isFloor[1] == 1)
	} else {
		floor, err = scanValues(meter, g, &isFloor, &occurs)
	}
	for value := range occurs {
		if occurs[value] && isFloor[value] == 1 {
			values = append(values, byte(value))
		}
	}
	return floor, values, err
}

func scanValues(meter work.Meter, g *Grid, isFloor *[256]uint64, occurs *[256]bool) (Bitmap, error) {
	floor, err := NewBitmap(meter, g.Width, g.Height)
	if err != nil {
		return nil, err
	}
	pace, isPlain := work.Pace(meter), isFloor[0] == 0 && isFloor[1] == 1
	for row, words := range floor {
		values := g.Values[row*g.Width:][:g.Width]
		for i := range words {
			cells := values[64*i : min(64*i+64, len(values))]
			word, isMask := maskBits(cells)
			if isMask && isPlain {
				occurs[1] = occurs[1] || word != 0
			} else {
				word = 0
				for bit, value := range cells {
					word |= isFloor[value] << (bit & 63)
					occurs[value] = true
				}
			}
			words[i] = word
		}
		if err := pace.Spend(g.Width); err != nil {
			return nil, err
		}
	}
	return floor, nil
}

// copyValues takes a grid's values as they are, and counts them.
func (g *ground) copyValues(meter work.Meter, from *Grid, floorValues []byte) error {
	// With one count a value, a run of equal values would wait on each increment.
	var counts [4][256]int32
	values, pace := g.Values.draft(meter), work.Pace(meter)
	for row := range from.Height {
		line := from.Values[row*from.Width:][:from.Width]
		for col, value := range line {
			counts[col&3][value]++
		}
		if err := values.write(Cell{Row: row}, line); err != nil {
			return err
		}
		if err := pace.Spend(2 * len(line)); err != nil {
			return err
		}
	}
	for _, value := range floorValues {
		g.census[value] = counts[0][value] + counts[1][value] + counts[2][value] + counts[3][value]
	}
	g.Values = values.Layer
	return nil
}

// SampleWalls counts the cells in some rows, the closed ones, and those of them with open cells
// on all four sides.
func (w *World) SampleWalls() (cells, walls, specks int) {
	sides := Orthogonal()
	for row := 1; row < w.Height; row += 1 + 2*(w.Height/64) {
		cells, walls = cells+w.Width, walls+w.Width
		for i, open := range w.OpenCells[row] {
			lone := ^open
			for _, side := range sides {
				lone &= w.OpenCells.Word(Cell{row, 64 * i}.Plus(side.Offset))
			}
			walls, specks = walls-bits.OnesCount64(open), specks+bits.OnesCount64(lone)
		}
	}
	return cells, walls, specks
}
