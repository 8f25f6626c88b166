// Package ch answers cheapest-path queries on any directed graph from a
// contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008) with hub
// labels at its top (Abraham, Delling, Goldberg and Werneck, 2011).
//
// Building removes the nodes one at a time, the least important first. Where
// the only cheapest path between two neighbours led through the removed node, a
// shortcut takes its place, so the costs between the remaining nodes never
// change. Any cheapest path therefore has an equal that first ascends to nodes
// removed later and later, and then descends. A query searches upwards from both
// ends, which visits very few nodes, and finds where the searches meet. The nodes
// removed last, the hubs, lie on most long paths, so each has a label: the
// finished search from it. In a small graph every node is a hub.
//
// The order of removal and the effort spent on avoiding shortcuts affect only
// speed: a needless shortcut is still a real path.
package ch

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"example.com/gridpath/server/internal/route"
)

// ErrTooDense reports a graph that would take too much work to contract.
var ErrTooDense = errors.New("the graph is too dense for a hierarchy")

// A Link leads to a node at a cost, which is finite and not negative.
type Link struct {
	Node int32
	Cost float64
}

// A Graph has nodes numbered from 0. Building is fastest when nodes that are
// close in the graph have close numbers.
type Graph interface {
	Nodes() int
	// Links appends the links that leave a node. Of several to one node, the cheapest counts.
	Links(links []Link, node int32) []Link
	// Legs appends the moves that a link stands for, or in a graph that is not Symmetric perhaps one of
	// the grid's own links.
	Legs(legs []route.Leg, from, to int32) []route.Leg
	// Symmetric promises that every link can be walked backwards at the same cost.
	Symmetric() bool
	// Whole promises that costs are whole numbers, and asks for exact sums.
	Whole() bool
}

const none = -1

var unreached = math.Inf(1)

// A Hierarchy is safe for concurrent use. Inside it, a node goes by its rank:
// 0 is the node that was removed last.
type Hierarchy struct {
	rankOf, nodeOf []int32
	// up leads from each node to more important ones, and down to it from them. In
	// a symmetric graph they are one and the same.
	up, down *side
	// The nodes whose rank is below hubs have labels.
	hubs int32
	// slack is the ratio within which two costs count as equal.
	slack float64
	bytes int64

	spare   chan *Query
	queries atomic.Int64 // how many have been made
}

// A side is the half of a hierarchy that the search from one end of a path uses.
type side struct {
	arcTable
	labels []label // by rank
}

func (h *Hierarchy) symmetric() bool { return h.up == h.down }

// sides returns each distinct side.
func (h *Hierarchy) sides() []*side { return slices.Compact([]*side{h.up, h.down}) }

func (h *Hierarchy) opposite(s *side) *side {
	if s == h.up {
		return h.down
	}
	return h.up
}

// Bytes returns the memory that the hierarchy holds, its spare queries included.
func (h *Hierarchy) Bytes() int64 {
	return h.bytes + min(h.queries.Load(), int64(cap(h.spare)))*h.queryBytes()
}

// appendUp appends the moves along the i-th arc up from a node.
func (h *Hierarchy) appendUp(legs []route.Leg, rank int32, i int) []route.Leg {
	return appendRuns(legs, h.up.runs(rank, i), false)
}

// appendDown appends the moves along the i-th arc down to a node.
func (h *Hierarchy) appendDown(legs []route.Leg, rank int32, i int) []route.Leg {
	return appendRuns(legs, h.down.runs(rank, i), h.symmetric())
}

// ordered is a cost's bit pattern. Costs are never negative, so patterns compare
// as the costs do, and the lesser of two is found without a branch.
type ordered uint64

const infinite ordered = 0x7FF << 52

func order(cost float64) ordered { return ordered(math.Float64bits(cost)) }
func (o ordered) float() float64 { return math.Float64frombits(uint64(o)) }

// oneIfInfinite returns 1 or 0, without a branch.
func (o ordered) oneIfInfinite() int { return int((o + 1<<52) >> 63) }
