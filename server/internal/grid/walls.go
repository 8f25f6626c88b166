package grid

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// readCells returns which cells the weights leave open, and which values occur.
func readCells(meter work.Meter, g *Grid, weights *[256]float64) (open Bitmap, occurs [256]bool, err error) {
	var isOpen [256]uint64
	for value, weight := range weights {
		if !math.IsInf(weight, 1) {
			isOpen[value] = 1
		}
	}
	if g.Values == nil {
		occurs[1] = true
		open, err = sameEverywhere(meter, g.Width, g.Height, isOpen[1] == 1)
		return open, occurs, err
	}
	if open, err = NewBitmap(meter, g.Width, g.Height); err != nil {
		return nil, occurs, err
	}
	pace := work.Pace(meter)
	for row, words := range open {
		values := g.Values[row*g.Width:][:g.Width]
		for i := range words {
			var word uint64
			for bit, value := range values[64*i : min(64*i+64, len(values))] {
				word |= isOpen[value] << (bit & 63)
				occurs[value] = true
			}
			words[i] = word
		}
		if err := pace.Spend(g.Width); err != nil {
			return nil, occurs, err
		}
	}
	return open, occurs, nil
}

// sameEverywhere returns a bitmap whose rows are all one slice.
func sameEverywhere(meter work.Meter, width, height int, set bool) (Bitmap, error) {
	if err := meter.Reserve(int64(height) * sliceHeaderBytes); err != nil {
		return nil, err
	}
	row := make([]uint64, rowWords(width))
	if set {
		for i := range row {
			row[i] = ^uint64(0) >> max(64*i+64-width, 0)
		}
	}
	return slices.Repeat(Bitmap{row}, height), nil
}

// disc gives, for each distance from the middle row of a disc, how many columns
// the disc covers on either side of its centre.
type disc []int

func newDisc(radius float64) disc {
	d := make(disc, int(radius)+1)
	half := int(radius)
	for dRow := range d {
		for math.Sqrt(float64(dRow*dRow+half*half)) > radius {
			half--
		}
		d[dRow] = half
	}
	return d
}

// closeAround returns open without the cells in a disc around any of centres.
func closeAround(meter work.Meter, open Bitmap, width int, centres []Cell, d disc) (Bitmap, error) {
	effortEach := (2*len(d) - 1) * (len(d)/32 + 1)
	if len(d) > 1 && len(centres)*effortEach > width*len(open) {
		return closeAroundMany(meter, open, width, centres, d)
	}
	result, err := newOverlay(meter, open)
	if err != nil {
		return nil, err
	}
	pace := work.Pace(meter)
	for _, c := range centres {
		for dRow := 1 - len(d); dRow < len(d); dRow++ {
			half := d[max(dRow, -dRow)]
			if err := result.clearSpan(c.Row+dRow, c.Col-half, c.Col+half); err != nil {
				return nil, err
			}
		}
		if err := pace.Spend(8 * effortEach); err != nil {
			return nil, err
		}
	}
	return result.Bitmap, nil
}

// closeAroundMany is closeAround in one pass, for discs that mostly overlap.
func closeAroundMany(meter work.Meter, open Bitmap, width int, centres []Cell, d disc) (Bitmap, error) {
	board, err := sameEverywhere(meter, width, len(open), true)
	if err != nil {
		return nil, err
	}
	if board, err = closeAround(meter, board, width, centres, newDisc(0)); err != nil {
		return nil, err
	}
	if board, err = thickenWalls(meter, board, width, d); err != nil {
		return nil, err
	}
	for row, words := range board {
		for i := range words {
			words[i] &= open[row][i]
		}
	}
	return board, nil
}

// thickenWalls returns open without the cells in a disc around any wall, in time
// that does not depend on the radius. Of the walls above a cell in its column,
// the nearest covers the widest span of its row. So one sweep down and one up,
// each keeping that distance for every column, see every span that matters.
func thickenWalls(meter work.Meter, open Bitmap, width int, d disc) (Bitmap, error) {
	height := len(open)
	result, err := NewBitmap(meter, width, height)
	if err != nil {
		return nil, err
	}
	for row := range result {
		copy(result[row], open[row])
	}
	far := len(d)
	halfAt := append(slices.Clone(d), -1)
	pace := work.Pace(meter)
	for _, sweep := range []struct{ first, step int }{{0, 1}, {height - 1, -1}} {
		toWall := slices.Repeat([]int{far}, width)
		for row := sweep.first; row >= 0 && row < height; row += sweep.step {
			for col := range toWall {
				toWall[col] = min(toWall[col]+1, far) * int(open[row][col>>6]>>(col&63)&1)
			}
			clearSpans(result[row], toWall, halfAt)
			if err := pace.Spend(4 * width); err != nil {
				return nil, err
			}
		}
	}
	return result, nil
}

// clearSpans clears each column of a row, and halfAt[toWall[column]] more on both
// sides. A half of -1 clears nothing.
func clearSpans(row []uint64, toWall, halfAt []int) {
	rightwards, leftwards := -1, -1 // how much further the spans met so far go
	for col := range toWall {
		mirror := len(toWall) - 1 - col
		rightwards = max(rightwards-1, halfAt[toWall[col]])
		leftwards = max(leftwards-1, halfAt[toWall[mirror]])
		if rightwards >= 0 {
			row[col>>6] &^= 1 << (col & 63)
		}
		if leftwards >= 0 {
			row[mirror>>6] &^= 1 << (mirror & 63)
		}
	}
}
