package hierarchy

import (
	"slices"

	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// A Searcher is one goroutine's scratch memory for queries.
type Searcher struct {
	*Hierarchy
	// Visited counts the nodes that its climbs have reached. The user may reset it.
	Visited int

	position          []int32 // by rank: where the current climb's visit is, or 0
	waiting           []int32 // the ranks yet to be taken, in ascending order
	fetched           int32   // keeps the compiler from dropping fetchArcs' reads
	forward, backward climb
	reached           hubSet
	peak              int32 // the most important node on the last path found, or none
}

func (h *Hierarchy) searcherBytes() int64 {
	return 4*int64(len(h.rankOf)) + hubSetBytes*int64(h.hubs)
}

// Searcher returns a spare searcher, or else makes one. Close it when done.
func (h *Hierarchy) Searcher(meter work.Meter) (*Searcher, error) {
	select {
	case s := <-h.spare:
		return s, nil
	default:
	}
	if err := meter.Reserve(h.searcherBytes()); err != nil {
		return nil, err
	}
	h.searchers.Add(1)
	return &Searcher{
		Hierarchy: h, position: make([]int32, len(h.rankOf)+1),
		forward: climb{side: h.up}, backward: climb{side: h.down}, reached: newHubSet(h.hubs),
	}, nil
}

// Close offers the searcher to the next query.
func (s *Searcher) Close() {
	select {
	case s.spare <- s:
	default:
	}
}

// Search finds the cheapest path from any source to any target, counting the
// costs that they come with. If there is none, the cost is +Inf.
func (s *Searcher) Search(sources, targets []Link) (cost float64) {
	s.climb(&s.backward, targets)
	s.forget(&s.backward)
	s.climb(&s.forward, sources)
	cost, s.peak = unreached, none
	for _, to := range s.backward.below {
		if from := s.forward.visits[s.position[to.rank]]; from.cost+to.cost < cost {
			cost, s.peak, s.forward.last, s.backward.last = from.cost+to.cost, to.rank, from, to
		}
	}
	s.forget(&s.forward)
	return s.meetAtHub(cost)
}

// meetAtHub returns the lesser of cost and that of the climbs' best meeting at a hub.
func (s *Searcher) meetAtHub(cost float64) float64 {
	// Merging labels is dearer than scanning them, so it falls to the smaller climb.
	merged, scanned := &s.forward, &s.backward
	if len(scanned.gates) < len(merged.gates) {
		merged, scanned = scanned, merged
	}
	if scanned.crowded() {
		s.mergeLabels(scanned) // only to drop gates
	}
	s.mergeLabels(merged)
	for _, gate := range scanned.gates {
		if sum, hub := s.reached.join(scanned.labels[gate.rank], cost-gate.cost); hub != none {
			cost, s.peak, scanned.last = sum+gate.cost, hub, gate
		}
	}
	if s.peak != none && s.peak < s.hubs {
		merged.last = merged.gateTo(s.peak)
	}
	return cost
}

// Ends returns the source and the target of the path that Search last found.
func (s *Searcher) Ends() (first, last int32) {
	return s.nodeOf[s.forward.origin()], s.nodeOf[s.backward.origin()]
}

// AppendLegs appends the moves of the path that Search last found.
func (s *Searcher) AppendLegs(legs []search.Leg) []search.Leg {
	legs = s.appendAscent(legs, s.forward.last)
	for rank := s.forward.last.rank; rank != s.peak; {
		e, _ := s.up.labels[rank].find(s.peak)
		legs, rank = s.appendUp(legs, rank, int(e.arc)), s.up.arcs(rank)[e.arc].other
	}
	legs = s.appendFromPeak(legs, s.backward.last.rank)
	for v := s.backward.last; v.parent != 0; v = s.backward.visits[v.parent] {
		lower := s.backward.visits[v.parent].rank
		legs = s.appendDown(legs, lower, s.down.find(lower, v.rank))
	}
	return legs
}

func (s *Searcher) appendAscent(legs []search.Leg, v visit) []search.Leg {
	if v.parent == 0 {
		return legs
	}
	lower := s.forward.visits[v.parent]
	return s.appendUp(s.appendAscent(legs, lower), lower.rank, s.up.find(lower.rank, v.rank))
}

func (s *Searcher) appendFromPeak(legs []search.Leg, rank int32) []search.Leg {
	if rank == s.peak {
		return legs
	}
	e, _ := s.down.labels[rank].find(s.peak)
	return s.appendDown(s.appendFromPeak(legs, s.down.arcs(rank)[e.arc].other), rank, int(e.arc))
}

// A Target is the climb from the far end of a path, kept for many sources.
type Target struct {
	below []visit
	hubs  label
}

// Bytes returns the memory that a target holds.
func (t *Target) Bytes() int64 { return 24 + visitBytes*int64(len(t.below)) + t.hubs.bytes() }

// Target prepares the end of a path for CostsFrom.
func (s *Searcher) Target(ends []Link) Target {
	c := &s.backward
	s.climb(c, ends)
	s.forget(c)
	s.mergeLabels(c)
	t := Target{slices.Clone(c.below), make(label, len(s.reached.members))}
	for i, hub := range s.reached.members {
		t.hubs[i] = newEntry(s.reached.cost[hub], hub, 0)
	}
	return t
}

// CostsFrom fills in the cost to each target, or +Inf where there is no path.
func (s *Searcher) CostsFrom(sources []Link, targets []Target, costs []float64) {
	c := &s.forward
	s.climb(c, sources)
	s.mergeLabels(c)
	for i, t := range targets {
		costs[i], _ = s.reached.join(t.hubs, unreached)
		for _, v := range t.below {
			costs[i] = min(costs[i], c.visits[s.position[v.rank]].cost+v.cost)
		}
	}
	s.forget(c)
}
