package ch

import (
	"math"
	"slices"
)

type shortcut struct {
	from, to int32
	cost     float64
}

// A witnessSearch looks for witnesses: paths that avoid a node, and make a
// shortcut through it needless. It spreads from the shortcut's start one hop at
// a time, with no queue, through the node's vicinity only, and looks one hop back
// from the shortcut's end.
type witnessSearch struct {
	out, in   [][]edge
	symmetric bool
	slack     float64
	work      int64 // edges examined

	cost []ordered // by node; infinite between searches
	// A node is in the vicinity if its mark is the latest.
	marks      []uint32
	latestMark uint32
	fetched    int32 // keeps the compiler from dropping fetch's reads
	// Both have room for every node and one more.
	reached, frontier []int32
	doubtful          []shortcut
}

func newWitnessSearch(out, in [][]edge, symmetric bool, slack float64) witnessSearch {
	return witnessSearch{
		out: out, in: in, symmetric: symmetric, slack: slack,
		cost: slices.Repeat([]ordered{infinite}, len(out)), marks: make([]uint32, len(out)),
		reached: make([]int32, len(out)+1), frontier: make([]int32, len(out)+1),
	}
}

// appendShortcuts appends the shortcuts that a node's removal calls for after its
// i-th edge in. Its vicinity must be marked.
func (w *witnessSearch) appendShortcuts(shortcuts []shortcut, node int32, i int) []shortcut {
	first, onward := w.in[node][i], w.out[node]
	if w.symmetric {
		onward = onward[:i]
	}
	w.doubtful = w.doubtful[:0]
	for _, second := range onward {
		if second.other != first.other {
			w.doubtful = append(w.doubtful, shortcut{first.other, second.other, first.cost + second.cost})
		}
	}
	w.refute(first.other, node)
	return append(shortcuts, w.doubtful...)
}

// markVicinity marks a node's neighbours, and those of theirs that are no further.
func (w *witnessSearch) markVicinity(node int32) {
	w.latestMark++
	out, further := w.out[node], w.frontier[:0]
	for _, e := range w.in[node] {
		w.marks[e.other] = w.latestMark
	}
	for _, e := range out {
		w.marks[e.other] = w.latestMark
		w.fetched += fetch(w.out[e.other]) + fetch(w.in[e.other])
	}
	for _, first := range out {
		for _, second := range w.out[first.other] {
			if first.cost+second.cost > out[len(out)-1].cost {
				break
			}
			if w.marks[second.other] != w.latestMark {
				w.marks[second.other], further = w.latestMark, append(further, second.other)
			}
		}
	}
	for _, near := range further {
		w.fetched += fetch(w.out[near])
	}
}

// fetch reads from a list's first cache lines, so that the waits for many overlap.
func fetch(edges []edge) int32 {
	if len(edges) == 0 {
		return 0
	}
	last := len(edges) - 1
	return edges[0].other + edges[min(4, last)].other + edges[min(8, last)].other + edges[min(12, last)].other
}

func (w *witnessSearch) inVicinity(nodes []int32) []int32 {
	kept, count := w.frontier, 0
	for _, node := range nodes {
		kept[count] = node
		if w.marks[node] == w.latestMark {
			count++
		}
	}
	return kept[:count]
}

// refute drops the doubtful shortcuts that have a witness. It gives up when a
// couple of hops have found none.
func (w *witnessSearch) refute(from, avoided int32) {
	const mostHops, mostIdleHops = 6, 2
	w.cost[from] = 0
	w.reached = append(w.reached[:0], from)
	radius := math.MaxFloat64
	for hop, idle, spread := 0, 0, 0; hop < mostHops && idle < mostIdleHops && len(w.doubtful) > 0 && spread < len(w.reached); hop++ {
		frontier, before := w.inVicinity(w.reached[spread:]), len(w.doubtful)
		spread = len(w.reached)
		w.cost[avoided] = 0 // so that it never counts as newly reached
		w.spread(frontier, radius)
		w.cost[avoided] = infinite
		radius = w.dropWitnessed()
		if len(w.doubtful) == before {
			idle++
		}
	}
	for _, node := range w.reached {
		w.cost[node] = infinite
	}
}

// spread is where a build spends its time, so its inner loop has only one branch.
func (w *witnessSearch) spread(frontier []int32, radius float64) {
	cost, reached, total := w.cost, w.reached[:cap(w.reached)], len(w.reached)
	for _, node := range frontier {
		here, edges := cost[node].float(), w.out[node]
		w.work += int64(len(edges))
		for _, e := range edges {
			onward := here + e.cost
			if onward > radius {
				break
			}
			old := cost[e.other]
			cost[e.other], reached[total] = min(old, order(onward)), e.other
			total += old.oneIfInfinite()
		}
	}
	w.reached = reached[:total]
}

// dropWitnessed returns how far the search must spread to settle the rest.
func (w *witnessSearch) dropWitnessed() (radius float64) {
	cost, kept := w.cost, w.doubtful[:0]
next:
	for _, s := range w.doubtful {
		limit := s.cost * w.slack
		if cost[s.to].float() <= limit {
			continue
		}
		edges := w.in[s.to]
		for i, e := range edges {
			if cost[e.other].float()+e.cost <= limit {
				w.work += int64(i + 1)
				continue next
			}
		}
		w.work += int64(len(edges))
		kept, radius = append(kept, s), max(radius, limit-edges[0].cost)
	}
	w.doubtful = kept
	return radius
}
