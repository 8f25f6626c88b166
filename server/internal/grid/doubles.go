package grid

import (
	"math"

	"example.com/gridpath/server/internal/work"
)

// asWeight turns NaN into a wall, and -0 into 0.
func asWeight(given float64) float64 {
	if !IsFinite(given) {
		return math.Inf(1)
	}
	return math.Abs(given)
}

// readWeighted is readGround for a grid of doubles.
func readWeighted(meter work.Meter, g *Grid) (read ground, err error) {
	read.floor, err = NewBitmap(meter, g.Width, g.Height)
	if err != nil {
		return ground{}, err
	}
	read.Values, err = filledLayer[byte](meter, g.Width, g.Height, 0)
	if err != nil {
		return ground{}, err
	}
	line := make([]float64, g.Width)
	read.ownWeights, err = readLayer(meter, g, func(row int) []float64 {
		read.scanWeights(row, g.Weights[row*g.Width:][:g.Width], line)
		return line
	})
	read.floorCells = read.floor.Count()
	return read, err
}

// scanWeights notes the walls and the weights of a row, and copies it to line.
func (g *ground) scanWeights(row int, given, line []float64) {
	if g.tally.seen.partial {
		g.scanVariedWeights(row, given, line)
		return
	}
	words, last, times := g.floor[row], 0.0, 0
	for col, weight := range given {
		weight = asWeight(weight)
		line[col] = weight
		if !IsFinite(weight) {
			continue
		}
		words[col/64] |= 1 << (col % 64)
		if weight != last && times > 0 {
			g.tally.add(last, times)
			times = 0
		}
		last, times = weight, times+1
	}
	if times > 0 {
		g.tally.add(last, times)
	}
}

// scanVariedWeights is scanWeights once the tally keeps only its ends, which few cells move.
func (g *ground) scanVariedWeights(row int, given, line []float64) {
	words := g.floor[row]
	low, high, fractions := g.tally.ends()
	copy(line, given)
	for i := range words {
		cells := line[64*i : min(64*i+64, len(line))]
		word := ^uint64(0) >> (64 - len(cells))
		for bit, weight := range cells {
			if weight >= low && weight <= high && (fractions || IsWhole(weight)) {
				continue
			}
			if cells[bit] = asWeight(weight); IsFinite(weight) {
				g.tally.widen(cells[bit])
				low, high, fractions = g.tally.ends()
			} else {
				word &^= 1 << bit
			}
		}
		words[i] = word
	}
}

func readLayer(meter work.Meter, g *Grid, lineAt func(row int) []float64) (Layer[float64], error) {
	blank, err := filledLayer(meter, g.Width, g.Height, math.Inf(1))
	draft, pace := blank.draft(meter), work.Pace(meter)
	for row := 0; row < g.Height && err == nil; row++ {
		err = draft.write(Cell{Row: row}, lineAt(row))
		if err == nil {
			err = pace.Spend(8 * g.Width)
		}
	}
	return draft.Layer, err
}
