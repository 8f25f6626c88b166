package overlay

import "math/bits"

// chunkNodes is how many nodes' estimates are found together.
const chunkNodes = 16

type chunk = [chunkNodes]float64

// A term is a bound's part in the estimates of a chunk. It gives each node a potential, sign
// times its ticks, which falls along an arc by no more than the arc costs. From the start a node
// costs at least start less its potential, and on to a goal at least its potential less goal.
type term struct {
	ticks             *chunk
	sign, start, goal float64
}

// portableEnvelope finds the greatest of the terms each way, or 0, and converts it from ticks.
func portableEnvelope(terms []term, tick float64, toGoal, fromStart *chunk) {
	for i := range chunkNodes {
		var ahead, behind float64
		for _, t := range terms {
			potential := t.sign * t.ticks[i]
			ahead, behind = greater(ahead, potential-t.goal), greater(behind, t.start-potential)
		}
		toGoal[i], fromStart[i] = ahead*tick, behind*tick
	}
}

// portableLower lowers to[i] to from[i] + price × weights[i], for each bit i of lanes, and returns
// the bits where that was less. There must be a lane, and 7 more elements after the last. Where to
// and from overlap, a lane may or may not see what another has written.
func portableLower(to, from, weights []float64, price float64, lanes uint64) (lowered uint64) {
	for ; lanes != 0; lanes &= lanes - 1 {
		i := bits.TrailingZeros64(lanes)
		if cost := from[i] + float64(price*weights[i]); cost < to[i] {
			to[i], lowered = cost, lowered|lanes&-lanes
		}
	}
	return lowered
}

// lesser and greater are min and max without their care for NaN.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}
