//go:build !amd64 || purego

package overlay

func envelope(terms []term, tick float64, toGoal, fromStart *chunk) {
	portableEnvelope(terms, tick, toGoal, fromStart)
}
