package main

import (
	"bytes"
	"math/rand/v2"
	"slices"
)

// Each generator returns a square's cells, row after row, with 0 for a wall.

// A canvas is a square of cells that starts out open.
type canvas struct {
	side  int
	cells []byte
}

func newCanvas(side int) canvas { return canvas{side, bytes.Repeat([]byte{1}, side*side)} }

// paint fills as much of a rectangle as is on the canvas.
func (c canvas) paint(top, left, height, width int, value byte) {
	for row := max(top, 0); row < min(top+height, c.side); row++ {
		for col := max(left, 0); col < min(left+width, c.side); col++ {
			c.cells[row*c.side+col] = value
		}
	}
}

// walled returns a canvas cut into squares by thin walls.
func walled(side, pitch int) canvas {
	c := newCanvas(side)
	for at := pitch - 1; at < side; at += pitch {
		c.paint(at, 0, 1, side, 0)
		c.paint(0, at, side, 1, 0)
	}
	return c
}

const roomPitch = 16

// rooms has a door in four of every five walls.
func rooms(rng *rand.Rand, side int) []byte {
	const pitch = roomPitch
	c := walled(side, pitch)
	for top := 0; top < side; top += pitch {
		for left := 0; left < side; left += pitch {
			if rng.IntN(5) > 0 {
				c.paint(top+rng.IntN(pitch-1), left+pitch-1, 1, 1, 1)
			}
			if rng.IntN(5) > 0 {
				c.paint(top+pitch-1, left+rng.IntN(pitch-1), 1, 1, 1)
			}
		}
	}
	return c.cells
}

// maze has corridors eight cells wide, dug depth first.
func maze(rng *rand.Rand, side int) []byte {
	const pitch = 9
	c, dug := walled(side, pitch), map[[2]int]bool{}
	var dig func(top, left int)
	dig = func(top, left int) {
		dug[[2]int{top, left}] = true
		for _, way := range rng.Perm(4) {
			row, col := top+pitch*[4]int{-1, 1, 0, 0}[way], left+pitch*[4]int{0, 0, -1, 1}[way]
			if min(row, col) >= 0 && max(row, col) < side && !dug[[2]int{row, col}] {
				c.paint((top+row)/2, (left+col)/2, pitch-1, pitch-1, 1)
				dig(row, col)
			}
		}
	}
	dig(0, 0)
	return c.cells
}

// islands has round obstacles on open ground.
func islands(rng *rand.Rand, side int) []byte {
	const cellsPerIsland = 2000
	c := newCanvas(side)
	for range 1 + side*side/cellsPerIsland {
		row, col, radius := rng.IntN(side), rng.IntN(side), 3+rng.IntN(20)
		for half, width := radius, 0; half >= 0; half-- {
			for (width+1)*(width+1)+half*half <= radius*radius {
				width++
			}
			c.paint(row-half, col-width, 2*half+1, 2*width+1, 0)
		}
	}
	return c.cells
}

// scattered makes one cell in five a wall.
func scattered(rng *rand.Rand, side int) []byte {
	cells := make([]byte, side*side)
	for i := range cells {
		cells[i] = byte(min(rng.IntN(5), 1))
	}
	return cells
}

// terrain has lakes, marsh, plains, woods and mountains with ragged borders. Each tenth of the
// cells, by height, has a weight.
func terrain(rng *rand.Rand, side int) []byte {
	heights := make([]float64, side*side)
	for _, pitch := range []int{4, 16, 64} {
		addHills(rng, heights, side, pitch)
	}
	weights, sorted, cells := []byte{0, 3, 1, 1, 1, 1, 2, 2, 5, 9}, slices.Sorted(slices.Values(heights)), make([]byte, side*side)
	for i, height := range heights {
		rank, _ := slices.BinarySearch(sorted, height)
		cells[i] = weights[rank*len(weights)/len(cells)]
	}
	return cells
}

// addHills interpolates between random heights on a lattice, as tall as they are far apart.
func addHills(rng *rand.Rand, heights []float64, side, pitch int) {
	across := side/pitch + 2
	lattice := make([]float64, across*across)
	for i := range lattice {
		lattice[i] = rng.Float64() * float64(pitch)
	}
	between := func(a, b float64, at int) float64 { return a + (b-a)*float64(at%pitch)/float64(pitch) }
	for i := range heights {
		row, col := i/side, i%side
		near := lattice[row/pitch*across+col/pitch:]
		heights[i] += between(between(near[0], near[1], col), between(near[across], near[across+1], col), row)
	}
}
