package ch

import (
	"math/rand/v2"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
)

func TestKernelsAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var got, chunks [6]chunk
		for _, costs := range [][]float64{flatten(got[:]), flatten(chunks[:])} {
			for i := range costs {
				costs[i] = enginetest.Pick(rng, 0, 1, 2, 9*rng.Float64(), unreached)
			}
		}
		want, places, extra := got, make([]int32, rng.IntN(len(chunks)+1)), enginetest.Pick(rng, 0, 1, rng.Float64())
		for i := range places {
			places[i] = rng.Int32N(int32(len(got)))
		}
		minPlus(got[:], chunks[:], places, extra)
		if portableMinPlus(want[:], chunks[:], places, extra); got != want {
			t.Fatalf("places %v give %v, want %v", places, got, want)
		}
		arcs := make([]arc, len(places))
		for i := range arcs {
			arcs[i] = arc{cost: 3 * rng.Float64(), other: rng.Int32N(int32(len(places)))}
		}
		descend(&got[0], chunks[:], places, arcs)
		if portableDescend(&want[0], chunks[:], places, arcs); got != want {
			t.Fatalf("arcs %v give %v, want %v", arcs, got[0], want[0])
		}
	}
}
