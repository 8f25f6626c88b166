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
