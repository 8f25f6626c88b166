package cornermarks

import (
	"math/rand/v2"
	"testing"
)

func TestGapsAreTheSameOnEveryProcessor(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 1000 {
		var a, b costs
		for i := range a {
			a[i], b[i] = far-rng.Int32N(far>>(round%30)), rng.Int32N(far>>(round%7))
		}
		over, under := gaps(&a, &b)
		if wantOver, wantUnder := portableGaps(&a, &b); over != wantOver || under != wantUnder {
			t.Fatalf("%v and %v give %d and %d, want %d and %d", a, b, over, under, wantOver, wantUnder)
		}
	}
}
