package overlay

import (
	"math/rand/v2"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
)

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
