package ch

import (
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Query is one goroutine's scratch memory for finding paths.
type Query struct {
	*Hierarchy
	// Visited counts the nodes that its searches have reached. The user may reset it.
	Visited int

	position          []int32 // by rank: where the current search's visit is, or 0
	slots             []int32 // by rank: where Buckets have the node's costs, or 0
	waiting           []int32 // the ranks yet to be taken, in ascending order
	fetched           int32   // keeps the compiler from dropping fetchArcs' reads
	forward, backward upwardSearch
	reached           hubSet
	peak              int32 // the most important node on the last path found, or none
}

func (h *Hierarchy) queryBytes() int64 {
	return 8*int64(len(h.rankOf)) + hubSetBytes*int64(h.hubs)
}

// NewQuery returns a spare Query, or else makes one. Close it when done.
func (h *Hierarchy) NewQuery(meter work.Meter) (*Query, error) {
	select {
	case q := <-h.spare:
		return q, nil
	default:
	}
	if err := meter.Reserve(h.queryBytes()); err != nil {
		return nil, err
	}
	h.queries.Add(1)
	return &Query{
		Hierarchy: h, position: make([]int32, len(h.rankOf)+1), slots: make([]int32, len(h.rankOf)),
		forward: upwardSearch{side: h.up}, backward: upwardSearch{side: h.down}, reached: newHubSet(h.hubs),
	}, nil
}

// Close offers the memory to the next user.
func (q *Query) Close() {
	select {
	case q.spare <- q:
	default:
	}
}

// Search finds the cheapest path from any source to any target, counting the
// costs that they come with. If there is none, the cost is +Inf.
func (q *Query) Search(sources, targets []Link) (cost float64) {
	q.searchUp(&q.backward, targets)
	q.forget(&q.backward)
	q.searchUp(&q.forward, sources)
	cost, q.peak = unreached, none
	for _, to := range q.backward.below {
		if from := q.forward.visits[q.position[to.rank]]; from.cost+to.cost < cost {
			cost, q.peak, q.forward.last, q.backward.last = from.cost+to.cost, to.rank, from, to
		}
	}
	q.forget(&q.forward)
	return q.meetAtHub(cost)
}

// meetAtHub returns the lesser of cost and that of the searches' best meeting at a hub.
func (q *Query) meetAtHub(cost float64) float64 {
	// Merging labels is dearer than scanning them, so it falls to the smaller search.
	merged, scanned := &q.forward, &q.backward
	if len(scanned.access) < len(merged.access) {
		merged, scanned = scanned, merged
	}
	if scanned.crowded() {
		q.mergeLabels(scanned) // only to drop access nodes
	}
	q.mergeLabels(merged)
	for _, hubVisit := range scanned.access {
		if sum, hub := q.reached.join(scanned.labels[hubVisit.rank], cost-hubVisit.cost); hub != none {
			cost, q.peak, scanned.last = sum+hubVisit.cost, hub, hubVisit
		}
	}
	if q.peak != none && q.peak < q.hubs {
		merged.last = merged.accessTo(q.peak)
	}
	return cost
}

// Ends returns the source and the target of the path that Search last found.
func (q *Query) Ends() (first, last int32) {
	return q.nodeOf[q.forward.origin()], q.nodeOf[q.backward.origin()]
}

// AppendLegs appends the moves of the path that Search last found, with any links still packed.
func (q *Query) AppendLegs(legs []route.Leg) []route.Leg {
	legs = q.appendAscent(legs, q.forward.last)
	for rank := q.forward.last.rank; rank != q.peak; {
		e, _ := q.up.labels[rank].find(q.peak)
		legs, rank = q.appendUp(legs, rank, int(e.arc)), q.up.arcs(rank)[e.arc].other
	}
	legs = q.appendFromPeak(legs, q.backward.last.rank)
	for v := q.backward.last; v.parent != 0; v = q.backward.visits[v.parent] {
		lower := q.backward.visits[v.parent].rank
		legs = q.appendDown(legs, lower, q.down.find(lower, v.rank))
	}
	return legs
}

func (q *Query) appendAscent(legs []route.Leg, v visit) []route.Leg {
	if v.parent == 0 {
		return legs
	}
	lower := q.forward.visits[v.parent]
	return q.appendUp(q.appendAscent(legs, lower), lower.rank, q.up.find(lower.rank, v.rank))
}

func (q *Query) appendFromPeak(legs []route.Leg, rank int32) []route.Leg {
	if rank == q.peak {
		return legs
	}
	e, _ := q.down.labels[rank].find(q.peak)
	return q.appendDown(q.appendFromPeak(legs, q.down.arcs(rank)[e.arc].other), rank, int(e.arc))
}
