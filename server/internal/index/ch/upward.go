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

const visitBytes = 16

// An upwardSearch goes from one end of a path towards more important nodes.
type upwardSearch struct {
	*side
	visits []visit // visits[0] stands for every node not reached
	below  []visit // the nodes under the hubs where it may meet another search
	access []visit // the hubs whose labels finish it
	last   visit   // on the path found: its peak, or the access node whose label leads there
}

// searchUp takes nodes from the least important up, so that each is final when taken.
// It leaves q.position describing c, until q.forget(c).
func (q *Query) searchUp(c *upwardSearch, ends []Link) {
	c.visits, c.below = append(c.visits[:0], visit{cost: unreached}), c.below[:0]
	for _, end := range ends {
		if rank := q.rankOf[end.Node]; end.Cost < c.visits[q.position[rank]].cost {
			q.improve(c, visit{end.Cost, rank, 0})
		}
	}
	for fetched := int32(1); len(q.waiting) > 0; {
		at := q.position[q.waiting[len(q.waiting)-1]]
		q.waiting = q.waiting[:len(q.waiting)-1]
		if at >= fetched {
			q.fetchArcs(c.visits[fetched:])
			fetched = int32(len(c.visits))
		}
		v := c.visits[at]
		if q.stalled(c, v) {
			continue
		}
		c.below = append(c.below, v)
		for _, a := range c.arcs(v.rank) {
			if cost := v.cost + a.cost; cost < c.visits[q.position[a.other]].cost {
				q.improve(c, visit{cost, a.other, at})
			}
		}
	}
	q.findAccessNodes(c)
	q.Visited += len(c.visits) - 1
}

func (q *Query) forget(c *upwardSearch) {
	for _, v := range c.visits {
		q.position[v.rank] = 0
	}
}

func (q *Query) improve(c *upwardSearch, v visit) {
	if at := q.position[v.rank]; at != 0 {
		c.visits[at] = v
		return
	}
	q.position[v.rank] = int32(len(c.visits))
	c.visits = append(c.visits, v)
	if v.rank < q.hubs {
		return
	}
	at := len(q.waiting)
	for q.waiting = append(q.waiting, 0); at > 0 && q.waiting[at-1] > v.rank; at-- {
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
func (q *Query) stalled(c *upwardSearch, v visit) bool {
	visits, position := c.visits, q.position
	for _, a := range q.opposite(c.side).arcs(v.rank) {
		if (visits[position[a.other]].cost+a.cost)*q.slack < v.cost {
			return true
		}
	}
	return false
}

// findAccessNodes lists the hubs that a search has reached.
func (q *Query) findAccessNodes(c *upwardSearch) {
	c.access = c.access[:0]
	for _, v := range c.visits[1:] {
		if v.rank < q.hubs {
			c.access = append(c.access, v)
		}
	}
	if !c.crowded() {
		q.fetchLabels(c)
	}
}

// crowded reports whether a search is likely to have many needless access nodes, which is
// so unless it began at hubs.
func (c *upwardSearch) crowded() bool { return len(c.below) > 0 }

// fetchLabels is like fetchArcs. Further into a label, the processor reads ahead
// by itself.
func (q *Query) fetchLabels(c *upwardSearch) {
	const entriesPerCacheLine, entriesFetched = 5, 40
	var sum int32
	for _, v := range c.access {
		l := c.labels[v.rank]
		for i := 0; i < min(len(l), entriesFetched); i += entriesPerCacheLine {
			sum += int32(l[i].hub)
		}
	}
	q.fetched = sum
}

// mergeLabels finishes a search, leaving its cost to each hub in q.reached. If it is
// crowded, it loses the access nodes that nearer ones lead to as cheaply.
func (q *Query) mergeLabels(c *upwardSearch) {
	if c.crowded() {
		slices.SortFunc(c.access, func(a, b visit) int { return cmp.Compare(order(a.cost), order(b.cost)) })
	}
	q.reached.clear()
	kept := c.access[:0]
	for _, v := range c.access {
		if !c.crowded() || !q.dominated(c, v) {
			kept = append(kept, v)
			q.reached.merge(c.labels[v.rank], v.cost)
		}
	}
	c.access = kept
}

// dominated reports whether q.reached leads to an access node as cheaply, directly or by one
// arc down.
func (q *Query) dominated(c *upwardSearch, hubVisit visit) bool {
	cost, limit := q.reached.cost, hubVisit.cost*q.slack
	return cost[hubVisit.rank].float() <= limit ||
		slices.ContainsFunc(q.opposite(c.side).arcs(hubVisit.rank), func(a arc) bool { return cost[a.other].float()+a.cost <= limit })
}

// accessTo returns the access node through which a search reaches a hub most cheaply.
func (c *upwardSearch) accessTo(hub int32) (hubVisit visit) {
	least := unreached
	for _, v := range c.access {
		if e, ok := c.labels[v.rank].find(hub); ok && v.cost+e.cost() < least {
			least, hubVisit = v.cost+e.cost(), v
		}
	}
	return hubVisit
}

// origin returns the rank that the path found begins its search at.
func (c *upwardSearch) origin() int32 {
	v := c.last
	for v.parent != 0 {
		v = c.visits[v.parent]
	}
	return v.rank
}
