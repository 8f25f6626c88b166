package turncost

import "math"

// A queue holds states first in, first out, in groups that share a key.
type queue struct {
	states []state
	groups []group
	// The states before taken are gone, and those from sealed on have no key yet.
	taken, sealed int
}

type group struct {
	key  float64
	size int
}

func (q *queue) reset() { *q = queue{states: q.states[:0]} }

func (q *queue) bytes() int64 { return int64(6*cap(q.states) + 16*cap(q.groups)) }

func (q *queue) push(st state) { q.states = append(q.states, st) }

// seal gives a key to the states pushed since the last seal. It ends the life of
// what take returned.
func (q *queue) seal(key float64) {
	if size := len(q.states) - q.sealed; size > 0 {
		q.groups = append(q.groups, group{key, size})
	}
	if 2*q.taken > len(q.states) {
		q.states, q.taken = q.states[:copy(q.states, q.states[q.taken:])], 0
	}
	q.sealed = len(q.states)
}

func (q *queue) leastKey() float64 {
	if len(q.groups) == 0 {
		return math.Inf(1)
	}
	return q.groups[0].key
}

// take removes and returns the states with keys up to maxKey.
func (q *queue) take(maxKey float64) []state {
	first := q.taken
	for ; q.leastKey() <= maxKey; q.groups = q.groups[1:] {
		q.taken += q.groups[0].size
	}
	return q.states[first:q.taken]
}
