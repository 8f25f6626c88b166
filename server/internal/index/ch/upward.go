package ch

import (
	"cmp"
	"slices"
)

// A visit is the cheapest way that a search has found to a node.
type visit struct {
	cost   float64
	rank   int32
	parent int32 // a position in the search's visits, or 0 at an end of the path
}

// An upwardSearch goes from one end of a path towards more important nodes.
type upwardSearch struct {
	*side
	visits []visit // visits[0] stands for every node not reached
	below  []visit // the nodes under the hubs where it may meet another search
	access []visit // the hubs whose labels finish it
	last   visit   // on the path found: its peak, or the access node whose label leads there
}

// searchUp takes nodes from the least important up, so that each is final when taken.
// It leaves q.position describing s, until q.forget(s).
func (q *Query) searchUp(s *upwardSearch, ends []Link) {
	s.visits, s.below = append(s.visits[:0], visit{cost: unreached}), s.below[:0]
	for _, end := range ends {
		if rank := q.rankOf[end.Node]; end.Cost < s.visits[q.position[rank]].cost {
			q.improve(s, visit{end.Cost, rank, 0})
		}
	}
	for fetched := int32(1); len(q.waiting) > 0; {
		at := q.position[q.waiting[len(q.waiting)-1]]
		q.waiting = q.waiting[:len(q.waiting)-1]
		if at >= fetched {
			q.fetchArcs(s.visits[fetched:])
			fetched = int32(len(s.visits))
		}
		v := s.visits[at]
		if q.stalled(s, v) {
			continue
		}
		s.below = append(s.below, v)
		for _, a := range s.arcs(v.rank) {
			if cost := v.cost + a.cost; cost < s.visits[q.position[a.other]].cost {
				q.improve(s, visit{cost, a.other, at})
			}
		}
	}
	q.findAccessNodes(s)
	q.Visited += len(s.visits) - 1
}

func (q *Query) forget(s *upwardSearch) {
	for _, v := range s.visits {
		q.position[v.rank] = 0
	}
}

func (q *Query) improve(s *upwardSearch, v visit) {
	if at := q.position[v.rank]; at != 0 {
		s.visits[at] = v
		return
	}
	q.position[v.rank] = int32(len(s.visits))
	s.visits = append(s.visits, v)
	if v.rank < q.hubs {
		return
	}
	at := len(q.waiting)
	q.waiting = append(q.waiting, 0)
	for ; at > 0 && q.waiting[at-1] > v.rank; at-- {
		q.waiting[at] = q.waiting[at-1]
	}
	q.waiting[at] = v.rank
}

// fetchArcs reads from many nodes at once, so that the waits for memory overlap.
func (q *Query) fetchArcs(visits []visit) {
	const arcsPerCacheLine = 4
	var sum int32
	for _, v := range visits {
		if v.rank < q.hubs {
			continue
		}
		for _, arcs := range [2][]arc{q.up.arcs(v.rank), q.down.arcs(v.rank)} {
			for i := 0; i < len(arcs); i += arcsPerCacheLine {
				sum += arcs[i].other
			}
		}
	}
	q.fetched = sum
}

// stalled is stall-on-demand: it reports whether a node is cheaper to reach by coming
// down to it. Then no cheapest path rises through it.
func (q *Query) stalled(s *upwardSearch, v visit) bool {
	visits, position := s.visits, q.position
	for _, a := range q.opposite(s.side).arcs(v.rank) {
		if (visits[position[a.other]].cost+a.cost)*q.slack < v.cost {
			return true
		}
	}
	return false
}

// findAccessNodes lists the hubs that a search has reached.
func (q *Query) findAccessNodes(s *upwardSearch) {
	s.access = s.access[:0]
	for _, v := range s.visits[1:] {
		if v.rank < q.hubs {
			s.access = append(s.access, v)
		}
	}
	if !s.crowded() {
		q.fetchLabels(s)
	}
}

// crowded reports whether a search is likely to have many needless access nodes,
// as it is unless it began at hubs.
func (s *upwardSearch) crowded() bool { return len(s.below) > 0 }

// fetchLabels is like fetchArcs. Further into a label, the processor reads ahead
// by itself.
func (q *Query) fetchLabels(s *upwardSearch) {
	const entriesPerCacheLine, entriesFetched = 5, 40
	var sum int32
	for _, v := range s.access {
		l := s.labels[v.rank]
		for i := 0; i < min(len(l), entriesFetched); i += entriesPerCacheLine {
			sum += int32(l[i].hub)
		}
	}
	q.fetched = sum
}

// mergeLabels finishes a search, leaving its cost to each hub in q.reached. If it is
// crowded, it loses the access nodes that nearer ones lead to as cheaply.
func (q *Query) mergeLabels(s *upwardSearch) {
	if s.crowded() {
		slices.SortFunc(s.access, func(a, b visit) int { return cmp.Compare(order(a.cost), order(b.cost)) })
	}
	q.reached.clear()
	kept := s.access[:0]
	for _, v := range s.access {
		if !s.crowded() || !q.dominated(s, v) {
			kept = append(kept, v)
			q.reached.merge(s.labels[v.rank], v.cost)
		}
	}
	s.access = kept
}

// dominated reports whether q.reached leads to an access node as cheaply, directly
// or by one arc down.
func (q *Query) dominated(s *upwardSearch, hubVisit visit) bool {
	cost, limit := q.reached.cost, hubVisit.cost*q.slack
	return cost[hubVisit.rank].float() <= limit ||
		slices.ContainsFunc(q.opposite(s.side).arcs(hubVisit.rank), func(a arc) bool { return cost[a.other].float()+a.cost <= limit })
}

// accessTo returns the access node through which a search reaches a hub most cheaply.
func (s *upwardSearch) accessTo(hub int32) (hubVisit visit) {
	least := unreached
	for _, v := range s.access {
		if e, ok := s.labels[v.rank].find(hub); ok && v.cost+e.cost() < least {
			least, hubVisit = v.cost+e.cost(), v
		}
	}
	return hubVisit
}

// origin returns the rank of the end that the search reached its last visit from.
func (s *upwardSearch) origin() int32 {
	v := s.last
	for v.parent != 0 {
		v = s.visits[v.parent]
	}
	return v.rank
}
