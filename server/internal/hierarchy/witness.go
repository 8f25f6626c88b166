package hierarchy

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
// a time, with no queue, and looks one hop back from the shortcut's end.
type witnessSearch struct {
	out, in   [][]edge
	symmetric bool
	slack     float64
	cost      []ordered // by node; infinite between searches
	reached   []int32   // has room for every node and one more
	live      []int32
	doubtful  []shortcut
	needed    []shortcut
	work      int64 // edges examined
}

func newWitnessSearch(out, in [][]edge, symmetric bool, slack float64) witnessSearch {
	return witnessSearch{
		out: out, in: in, symmetric: symmetric, slack: slack,
		cost: slices.Repeat([]ordered{infinite}, len(out)), reached: make([]int32, len(out)+1),
	}
}

// shortcutsAround returns the shortcuts that removing a node calls for. The
// slice is valid until the next call.
func (w *witnessSearch) shortcutsAround(node int32) []shortcut {
	w.needed = w.needed[:0]
	for i, first := range w.in[node] {
		onward := w.out[node]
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
		w.needed = append(w.needed, w.doubtful...)
	}
	return w.needed
}

// refute drops the doubtful shortcuts that have a witness. It gives up when a
// couple of hops have found none.
func (w *witnessSearch) refute(from, avoided int32) {
	const mostHops, mostIdleHops = 6, 2
	w.cost[from] = 0
	w.reached = append(w.reached[:0], from)
	radius := math.MaxFloat64
	for hop, idle, spread := 0, 0, 0; hop < mostHops && idle < mostIdleHops && len(w.doubtful) > 0 && spread < len(w.reached); hop++ {
		frontier, before := w.reached[spread:], len(w.doubtful)
		spread = len(w.reached)
		w.cost[avoided] = 0 // so that it never counts as newly reached
		w.spread(frontier, radius)
		w.cost[avoided] = infinite
		if radius = w.dropWitnessed(); len(w.doubtful) == before {
			idle++
		}
	}
	w.dropBeaten(from)
	for _, node := range w.reached {
		w.cost[node] = infinite
	}
}

// spread is where a build spends its time, so it is written to branch little. It
// first picks out the nodes with an edge inside the radius, in a loop whose waits
// for memory can overlap.
func (w *witnessSearch) spread(frontier []int32, radius float64) {
	w.live = slices.Grow(w.live[:0], len(frontier))[:len(frontier)]
	cost, live, count := w.cost, w.live, 0
	for _, node := range frontier {
		if edges := w.out[node]; len(edges) > 0 {
			live[count] = node
			if order(cost[node].float()+edges[0].cost) <= order(radius) {
				count++
			}
		}
	}
	reached, total := w.reached[:cap(w.reached)], len(w.reached)
	for _, node := range live[:count] {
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
	w.reached, w.work = reached[:total], w.work+int64(len(frontier))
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

// dropBeaten removes the edges from a node that the search has found a cheaper
// way round. Left in, they would breed needless shortcuts.
func (w *witnessSearch) dropBeaten(from int32) {
	w.out[from] = slices.DeleteFunc(w.out[from], func(e edge) bool {
		beaten := w.cost[e.other].float()*w.slack < e.cost
		if beaten {
			w.in[e.other] = without(w.in[e.other], from)
		}
		return beaten
	})
}
