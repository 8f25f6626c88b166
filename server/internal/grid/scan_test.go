package grid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/work"
)

func TestMaskBits(t *testing.T) {
	for range 1000 {
		want, cells := rand.Uint64(), make([]uint8, 64)
		Spread(want, 1, cells)
		if got, isMask := maskBits(cells); got != want || !isMask {
			t.Fatalf("%x gave %x, %v", want, got, isMask)
		}
		cells[rand.N(64)] = 2 + rand.N[uint8](254)
		if _, isMask := maskBits(cells); isMask {
			t.Fatalf("%v is no mask", cells)
		}
	}
}

func TestVariedWeightsKeepEveryWallAndExtreme(t *testing.T) {
	const width, height = 150, 4
	for _, last := range []float64{0, math.Copysign(0, -1), 1, 50.5, 1e9, math.NaN(), math.Inf(1)} {
		g := &Grid{Width: width, Height: height, Weights: make([]float64, width*height)}
		var want tally
		for i := range g.Weights {
			g.Weights[i] = float64(10 + i)
		}
		g.Weights[len(g.Weights)-1] = last
		read, err := readWeighted(work.HostOf(t.Context()), g)
		if err != nil {
			t.Fatal(err)
		}
		for i, given := range g.Weights {
			at, weight := Cell{i / width, i % width}, asWeight(given)
			if IsFinite(weight) {
				want.add(weight, 1)
			}
			if got := read.ownWeights.At(at); math.Float64bits(got) != math.Float64bits(weight) || read.IsWall(at) == IsFinite(weight) {
				t.Fatalf("%v at %v was read as %v, wall %v", given, at, got, read.IsWall(at))
			}
		}
		floorCells := len(slices.DeleteFunc(g.Weights, func(weight float64) bool { return !IsFinite(weight) }))
		if got := read.tally.spectrum(); !got.equal(want.spectrum()) || read.floorCells != floorCells {
			t.Errorf("with %v: got %v in %d cells, want %v in %d", last, got, read.floorCells, want.spectrum(), floorCells)
		}
	}
}
