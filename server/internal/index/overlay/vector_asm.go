//go:build amd64 && !purego

package overlay

import "golang.org/x/sys/cpu"

func envelope(terms []term, tick float64, toGoal, fromStart *chunk) {
	if cpu.X86.HasAVX {
		vectorEnvelope(terms, tick, toGoal, fromStart)
	} else {
		portableEnvelope(terms, tick, toGoal, fromStart)
	}
}

//go:noescape
func vectorEnvelope(terms []term, tick float64, toGoal, fromStart *chunk)

func lower(to, from, weights []float64, price float64, lanes uint64) (lowered uint64) {
	if cpu.X86.HasAVX {
		return vectorLower(&to[0], &from[0], &weights[0], price, lanes)
	}
	return portableLower(to, from, weights, price, lanes)
}

//go:noescape
func vectorLower(to, from, weights *float64, price float64, lanes uint64) (lowered uint64)

// leftOut turns four bits into a vector with NaN for each that is unset.
var leftOut = func() (vectors [16][4]int64) {
	for lanes := range vectors {
		for lane := range 4 {
			vectors[lanes][lane] = int64(lanes>>lane&1) - 1
		}
	}
	return vectors
}()
