package overlay

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
)

func fillAtRandom(rng *rand.Rand, values []float64) {
	for i := range values {
		values[i] = enginetest.Pick(rng, 0, 1, 2, 1e12, 9*rng.Float64(), math.Inf(1))
	}
}

func TestLowerAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var got, from, weights [72]float64
		fillAtRandom(rng, got[:])
		fillAtRandom(rng, from[:])
		fillAtRandom(rng, weights[:])
		want, price, lanes := got, enginetest.Pick(rng, 0, 1, math.Sqrt2), (rng.Uint64()|1<<63)>>rng.IntN(64)&(math.MaxUint64<<rng.IntN(64))|1<<rng.IntN(64)
		lowered, wantLowered := lower(got[:], from[:], weights[:], price, lanes), portableLower(want[:], from[:], weights[:], price, lanes)
		if got != want || lowered != wantLowered {
			t.Fatalf("lanes %x give %x and %v, want %x and %v", lanes, lowered, got, wantLowered, want)
		}
	}
}

func TestEnvelopeAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 500 {
		terms := make([]term, round%(activeBounds+1))
		for i := range terms {
			terms[i] = term{new(chunk), enginetest.Pick(rng, 1.0, -1), float64(rng.IntN(200) - 100), float64(rng.IntN(200) - 100)}
			for node := range chunkNodes {
				terms[i].ticks[node] = enginetest.Pick(rng, float64(rng.IntN(100)), farthest)
			}
		}
		var got, want [2]chunk
		envelope(terms, 0.25, &got[0], &got[1])
		portableEnvelope(terms, 0.25, &want[0], &want[1])
		if got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
