//go:build !amd64 || purego

package overlay

func envelope(terms []term, tick float64, toGoal, fromStart *chunk) {
	portableEnvelope(terms, tick, toGoal, fromStart)
}

func lower(to, from, weights []float64, price float64, lanes uint64) (lowered uint64) {
	return portableLower(to, from, weights, price, lanes)
}
