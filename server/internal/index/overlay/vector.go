package overlay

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
