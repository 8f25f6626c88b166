package ch

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/route"
)

// These shape the order of removal, and so affect only speed.
const (
	// A node's importance is its growth, plus these for each level under it and for
	// each doubling of its edges.
	depthWeight, edgesWeight = 0.6, 2
	// barStep is how much more important the nodes that each sweep removes may be.
	barStep = 0.1
	// Finding a node's shortcuts is the dear part, so it goes if it then turns out
	// to be no more than this over the bar.
	barMargin = 1
)

// mostEdges is the most that a node may have when it is removed.
const mostEdges = 1 << 12

// contractAll sweeps the nodes again and again, and removes those whose
// importance is under a bar that rises with each sweep. Unlike a priority queue,
// this goes through memory in order.
func (b *builder) contractAll() error {
	nodes := make([]int32, b.remaining)
	for i := range nodes {
		nodes[i] = int32(i)
	}
	for bar := float32(0); len(nodes) > 0; {
		kept, least := nodes[:0], float32(math.MaxFloat32)
		for _, node := range nodes {
			importance, before := b.importance(node), b.remaining
			if importance <= bar {
				if err := b.tryContract(node, bar+barMargin); err != nil {
					return err
				}
			}
			if b.remaining == before {
				kept, least = append(kept, node), min(least, importance)
			}
			if err := b.spend(1); err != nil {
				return err
			}
		}
		nodes, bar = kept, max(bar+barStep, least)
	}
	return nil
}

// importance is low for a node that has few edges, needs few shortcuts, and has
// had few removals around it.
func (b *builder) importance(node int32) float32 {
	// A float's bits, read as a number, are close to its logarithm.
	doublings := float32(math.Float32bits(float32(1+len(b.out[node])+len(b.in[node]))))/(1<<23) - 127
	return b.growth[node] + depthWeight*b.depth[node] + edgesWeight*doublings
}

// tryContract finds a node's growth, and removes it unless that lifts it over bar.
func (b *builder) tryContract(node int32, bar float32) error {
	const workPerSearch = 24
	edges := len(b.out[node])
	if !b.symmetric() {
		edges += len(b.in[node])
	}
	if edges > mostEdges {
		return ErrTooDense
	}
	b.witness.markVicinity(node)
	b.shortcuts = b.shortcuts[:0]
	for i := range b.in[node] {
		b.shortcuts = b.witness.appendShortcuts(b.shortcuts, node, i)
		if err := b.spend(workPerSearch); err != nil {
			return err
		}
	}
	b.growth[node] = float32(len(b.shortcuts)) / float32(max(edges, 1))
	if b.importance(node) > bar {
		return nil
	}
	rank := b.remove(node)
	for _, s := range b.shortcuts {
		b.put(&b.out[s.from], edge{s.cost, s.to, rank}, len(b.out[s.from])+1)
		b.put(&b.in[s.to], edge{s.cost, s.from, rank}, len(b.in[s.to])+1)
		if err := b.spend(0); err != nil {
			return err
		}
	}
	return nil
}

// remove moves a node and its edges from the graph to the hierarchy.
func (b *builder) remove(node int32) (rank int32) {
	b.remaining--
	rank = b.remaining
	b.rankOf[node], b.nodeOf[rank] = rank, node
	for _, e := range b.out[node] {
		b.up.add(e.cost, e.other, b.unpack(node, e.via, e.other))
	}
	b.up.endNode(rank)
	b.detach(node, b.out, b.in)
	if !b.symmetric() {
		for _, e := range b.in[node] {
			b.down.add(e.cost, e.other, b.unpack(e.other, e.via, node))
		}
		b.down.endNode(rank)
		b.detach(node, b.in, b.out)
	}
	return rank
}

// unpack returns the moves along an edge. Until finish, arcs name nodes, not ranks.
func (b *builder) unpack(from, via, to int32) []route.Leg {
	if via == none {
		b.legs = b.graph.Legs(b.legs[:0], from, to)
	} else {
		b.legs = b.appendDown(b.legs[:0], via, b.down.find(via, from))
		b.legs = b.appendUp(b.legs, via, b.up.find(via, to))
	}
	const workPerArc = 16
	b.witness.work += int64(workPerArc + len(b.legs))
	return b.legs
}

// detach drops a node's edges in one direction, at both of their ends.
func (b *builder) detach(node int32, near, far [][]edge) {
	for _, e := range near[node] {
		far[e.other] = without(far[e.other], node)
		b.depth[e.other] = max(b.depth[e.other], b.depth[node]+1)
	}
	b.edgeBytes -= int64(arcBytes * cap(near[node]))
	b.garbage += int64(arcBytes * cap(near[node]))
	near[node] = nil
}

func without(edges []edge, other int32) []edge {
	i := slices.IndexFunc(edges, func(e edge) bool { return e.other == other })
	return append(edges[:i], edges[i+1:]...)
}
