package hierarchy

import (
	"cmp"
	"slices"
)

// A visit is the cheapest way that a climb has found to a node.
type visit struct {
	cost   float64
	rank   int32
	parent int32 // a position in the climb's visits, or 0 at an end of the path
}

const visitBytes = 16

// A climb is a search from one end of a path towards more important nodes.
type climb struct {
	*side
	visits []visit // visits[0] stands for every node not reached
	below  []visit // the nodes under the hubs where it may meet another climb
	gates  []visit // the hubs whose labels finish it
	last   visit   // on the path found: its peak, or the gate whose label leads there
}

// climb takes nodes from the least important up, so that each is final when taken.
// It leaves s.position describing c, until s.forget(c).
func (s *Searcher) climb(c *climb, ends []Link) {
	c.visits, c.below = append(c.visits[:0], visit{cost: unreached}), c.below[:0]
	for _, end := range ends {
		if rank := s.rankOf[end.Node]; end.Cost < c.visits[s.position[rank]].cost {
			s.improve(c, visit{end.Cost, rank, 0})
		}
	}
	for fetched := int32(1); len(s.waiting) > 0; {
		at := s.position[s.waiting[len(s.waiting)-1]]
		s.waiting = s.waiting[:len(s.waiting)-1]
		if at >= fetched {
			s.fetchArcs(c.visits[fetched:])
			fetched = int32(len(c.visits))
		}
		v := c.visits[at]
		if s.cheaperFromAbove(c, v) {
			continue
		}
		c.below = append(c.below, v)
		for _, a := range c.arcs(v.rank) {
			if cost := v.cost + a.cost; cost < c.visits[s.position[a.other]].cost {
				s.improve(c, visit{cost, a.other, at})
			}
		}
	}
	s.findGates(c)
	s.Visited += len(c.visits) - 1
}

func (s *Searcher) forget(c *climb) {
	for _, v := range c.visits {
		s.position[v.rank] = 0
	}
}

func (s *Searcher) improve(c *climb, v visit) {
	if at := s.position[v.rank]; at != 0 {
		c.visits[at] = v
		return
	}
	s.position[v.rank] = int32(len(c.visits))
	c.visits = append(c.visits, v)
	if v.rank < s.hubs {
		return
	}
	at := len(s.waiting)
	for s.waiting = append(s.waiting, 0); at > 0 && s.waiting[at-1] > v.rank; at-- {
		s.waiting[at] = s.waiting[at-1]
	}
	s.waiting[at] = v.rank
}

// fetchArcs reads from many nodes at once, so that the waits for memory overlap.
func (s *Searcher) fetchArcs(visits []visit) {
	const arcsPerCacheLine = 4
	var sum int32
	for _, v := range visits {
		if v.rank < s.hubs {
			continue
		}
		for _, arcs := range [2][]arc{s.up.arcs(v.rank), s.down.arcs(v.rank)} {
			for i := 0; i < len(arcs); i += arcsPerCacheLine {
				sum += arcs[i].other
			}
		}
	}
	s.fetched = sum
}

// cheaperFromAbove reports whether a node is cheaper to reach by coming down to
// it. Then no cheapest path climbs through it.
func (s *Searcher) cheaperFromAbove(c *climb, v visit) bool {
	visits, position := c.visits, s.position
	for _, a := range s.opposite(c.side).arcs(v.rank) {
		if (visits[position[a.other]].cost+a.cost)*s.slack < v.cost {
			return true
		}
	}
	return false
}

// findGates lists the hubs that a climb has reached.
func (s *Searcher) findGates(c *climb) {
	c.gates = c.gates[:0]
	for _, v := range c.visits[1:] {
		if v.rank < s.hubs {
			c.gates = append(c.gates, v)
		}
	}
	if !c.crowded() {
		s.fetchLabels(c)
	}
}

// crowded reports whether a climb is likely to have many needless gates, which is
// so unless it began at hubs.
func (c *climb) crowded() bool { return len(c.below) > 0 }

// fetchLabels is like fetchArcs. Further into a label, the processor reads ahead
// by itself.
func (s *Searcher) fetchLabels(c *climb) {
	const entriesPerCacheLine, entriesFetched = 5, 40
	var sum int32
	for _, v := range c.gates {
		l := c.labels[v.rank]
		for i := 0; i < min(len(l), entriesFetched); i += entriesPerCacheLine {
			sum += int32(l[i].hub)
		}
	}
	s.fetched = sum
}

// mergeLabels finishes a climb, leaving its cost to each hub in s.reached. If it is
// crowded, it loses the gates that nearer ones lead to as cheaply.
func (s *Searcher) mergeLabels(c *climb) {
	if c.crowded() {
		slices.SortFunc(c.gates, func(a, b visit) int { return cmp.Compare(order(a.cost), order(b.cost)) })
	}
	s.reached.clear()
	kept := c.gates[:0]
	for _, v := range c.gates {
		if !c.crowded() || !s.covered(c, v) {
			kept = append(kept, v)
			s.reached.merge(c.labels[v.rank], v.cost)
		}
	}
	c.gates = kept
}

// covered reports whether s.reached leads to a gate as cheaply, directly or by one
// arc down.
func (s *Searcher) covered(c *climb, gate visit) bool {
	cost, limit := s.reached.cost, gate.cost*s.slack
	return cost[gate.rank].float() <= limit ||
		slices.ContainsFunc(s.opposite(c.side).arcs(gate.rank), func(a arc) bool { return cost[a.other].float()+a.cost <= limit })
}

// gateTo returns the gate through which a climb reaches a hub most cheaply.
func (c *climb) gateTo(hub int32) (gate visit) {
	least := unreached
	for _, v := range c.gates {
		if e, ok := c.labels[v.rank].find(hub); ok && v.cost+e.cost() < least {
			least, gate = v.cost+e.cost(), v
		}
	}
	return gate
}

// origin returns the rank that the path found begins its climb at.
func (c *climb) origin() int32 {
	v := c.last
	for v.parent != 0 {
		v = c.visits[v.parent]
	}
	return v.rank
}
