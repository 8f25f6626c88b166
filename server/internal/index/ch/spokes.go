package ch

import "example.com/gridpath/server/internal/route"

// These show the labels of a symmetric hierarchy to an index that can lay them out better.

// A Spoke is the cheapest path from a node up to a hub, which may be the node itself.
type Spoke struct {
	Cost float64
	Hub  uint16
	// The path starts with one of the node's arcs, and goes on as the Next-th spoke of that one's end.
	Arc, Next int
}

// Spokes returns how many all the nodes have, or 0 unless each has a label.
func (h *Hierarchy) Spokes() (count int) {
	if int(h.hubs) < len(h.rankOf) {
		return 0
	}
	for _, l := range h.up.labels {
		count += len(l)
	}
	return count
}

// SpokesOf returns how many a node has.
func (h *Hierarchy) SpokesOf(node int32) int { return len(h.up.labels[h.rankOf[node]]) }

// AppendSpokes appends those of a node. The last is the one to itself.
func (h *Hierarchy) AppendSpokes(spokes []Spoke, node int32) []Spoke {
	rank := h.rankOf[node]
	// Hubs come in order, so each arc's place in its end's label only moves on.
	arcs := h.up.arcs(rank)
	places := make([]int, len(arcs))
	for _, e := range h.up.labels[rank] {
		if int32(e.hub) == rank {
			return append(spokes, Spoke{Hub: e.hub})
		}
		for onward := h.up.labels[arcs[e.arc].other]; onward[places[e.arc]].hub != e.hub; {
			places[e.arc]++
		}
		spokes = append(spokes, Spoke{e.cost(), e.hub, int(e.arc), places[e.arc]})
	}
	return spokes
}

// Arcs returns how many lead up from a node.
func (h *Hierarchy) Arcs(node int32) int { return len(h.up.arcs(h.rankOf[node])) }

// AppendArc appends the moves along one of them, and returns its end.
func (h *Hierarchy) AppendArc(legs []route.Leg, node int32, arc int) ([]route.Leg, int32) {
	rank := h.rankOf[node]
	return h.appendUp(legs, rank, arc), h.nodeOf[h.up.arcs(rank)[arc].other]
}
