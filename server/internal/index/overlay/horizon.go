package overlay

import "math"

// key is a node's place in a side's order. Only rounding could make it negative.
func key(cost, ahead, behind float64) float64 { return math.Abs(cost + (ahead-behind)/2) }

// widen moves a side's horizon out, once its frontier is empty, and reports whether any nodes
// were waiting beyond it.
func (s *Searcher) widen(d direction) bool {
	side, costs, ahead, behind, least := &s.sides[d], s.costs[d], s.estimates[d], s.estimates[d^1], math.Inf(1)
	s.beyond = s.beyond[:0]
	for state, came := range s.labels[d] {
		if came&waiting != 0 && costs[state]+ahead[state] < s.limit {
			s.beyond, least = append(s.beyond, uint32(state)), lesser(least, key(costs[state], ahead[state], behind[state]))
		}
	}
	s.effort += len(costs)
	if len(s.beyond) == 0 {
		return false
	}
	const firstReach, growth = 1.0 / 128, 4
	side.reach = max(firstReach, growth*side.reach)
	rise := side.reach * max(least, s.world.LeastPrice/firstReach)
	side.horizon = least + rise
	side.frontier.Reset(rise, s.slack)
	for _, state := range s.beyond {
		if key := key(costs[state], ahead[state], behind[state]); key <= side.horizon {
			side.frontier.Push(key, state)
		}
	}
	return side.frontier.Ready()
}
