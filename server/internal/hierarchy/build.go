package hierarchy

import (
	"math"
	"runtime"
	"slices"

	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// A node's importance is its growth, plus these for each level under it and each
// of its edges. They affect only speed.
const (
	depthWeight = 0.6
	edgeWeight  = 0.05
	// barStep is how much more important the nodes removed by each sweep may be.
	barStep = 0.1
	// Finding a node's shortcuts is the dear part, so it goes if it then turns out
	// to be no more than this over the bar.
	barMargin = 0.7
)

// An edge joins two nodes that are both still in the graph.
type edge struct {
	cost  float64
	other int32
	via   int32 // the rank of the node that a shortcut passes through, or none
}

// A builder holds the graph that remains, and the hierarchy so far.
type builder struct {
	*Hierarchy
	graph Graph
	meter work.Meter
	// out and in list each node's edges, cheapest first. In a symmetric graph they
	// are one and the same.
	out, in [][]edge
	// depth is how many levels of removed nodes lie under a node, and growth how
	// many shortcuts its removal last called for, for each edge that would go.
	depth, growth []float32
	remaining     int32
	witness       witnessSearch
	legs          []search.Leg

	edgeBytes, reserved int64
}

// Limits bound a build in a way that does not depend on the machine's load.
type Limits struct {
	// Work counts the edges examined. A build gives up with ErrTooDense once it is
	// unlikely to finish within this.
	Work int64
	// LabelBytes decides how many nodes become hubs.
	LabelBytes int64
}

// Build contracts a graph. What it reserves stays reserved, though the result
// holds only Bytes.
func Build(meter work.Meter, g Graph, limits Limits) (*Hierarchy, error) {
	b, err := newBuilder(meter, g)
	if err != nil {
		return nil, err
	}
	if err := b.load(); err != nil {
		return nil, err
	}
	if err := b.contractAll(limits.Work); err != nil {
		return nil, err
	}
	h := b.finish()
	if err := h.label(meter, limits.LabelBytes); err != nil {
		return nil, err
	}
	return h, nil
}

func newBuilder(meter work.Meter, g Graph) (*builder, error) {
	const bytesPerNode, bytesPerSide = 40, 28
	nodes, sides := g.Nodes(), 2
	if g.Symmetric() {
		sides = 1
	}
	if err := meter.Reserve(int64(nodes) * int64(bytesPerNode+sides*bytesPerSide)); err != nil {
		return nil, err
	}
	h := &Hierarchy{rankOf: make([]int32, nodes), nodeOf: make([]int32, nodes), slack: 1, spare: make(chan *Searcher, runtime.GOMAXPROCS(0))}
	if !g.Whole() {
		// Grids are full of sums that differ only in the order of their terms, and
		// each such tie that is missed costs a needless shortcut.
		h.slack += 1e-14
	}
	b := &builder{Hierarchy: h, graph: g, meter: meter, remaining: int32(nodes), depth: make([]float32, nodes), growth: make([]float32, nodes)}
	b.out, h.up = make([][]edge, nodes), &side{arcTable: newArcTable(nodes)}
	if b.in, h.down = b.out, h.up; !g.Symmetric() {
		b.in, h.down = make([][]edge, nodes), &side{arcTable: newArcTable(nodes)}
	}
	b.witness = newWitnessSearch(b.out, b.in, g.Symmetric(), h.slack)
	return b, nil
}

func (b *builder) load() error {
	var links []Link
	for node := range b.remaining {
		links = b.graph.Links(links[:0], node)
		for _, l := range links {
			b.put(&b.out[node], edge{l.Cost, l.Node, none}, len(links))
			if !b.symmetric() {
				b.put(&b.in[l.Node], edge{l.Cost, node, none}, len(links))
			}
		}
		if node%256 == 0 || len(links) > 128 {
			if err := b.account(); err != nil {
				return err
			}
		}
	}
	return nil
}

// account checks the meter, and keeps enough reserved for what can be allocated
// before the next call.
func (b *builder) account() error {
	need := b.edgeBytes
	for _, s := range b.sides() {
		need += s.bytes
	}
	const ahead = 1 << 20
	if need += ahead; need > b.reserved {
		if err := b.meter.Reserve(need + ahead - b.reserved); err != nil {
			return err
		}
		b.reserved = need + ahead
	}
	return b.meter.Check()
}

// put adds an edge to a list, in place of any dearer one to the same node. A full
// list grows by room.
func (b *builder) put(list *[]edge, e edge, room int) {
	edges := *list
	i := slices.IndexFunc(edges, func(old edge) bool { return old.other == e.other })
	if i < 0 {
		if i = len(edges); i == cap(edges) {
			edges = append(make([]edge, 0, i+room), edges...)
			b.edgeBytes += int64(arcBytes * room)
		}
		edges = edges[:i+1]
	}
	for ; i > 0 && edges[i-1].cost > e.cost; i-- {
		edges[i] = edges[i-1]
	}
	edges[i], *list = e, edges
}

// contractAll sweeps the nodes again and again, and removes those whose
// importance is under a bar that rises with each sweep. Unlike a priority queue,
// this goes through memory in order.
func (b *builder) contractAll(maxWork int64) error {
	const workPerCheck = 1 << 17
	nodes, nextCheck := make([]int32, b.remaining), int64(0)
	for i := range nodes {
		nodes[i] = int32(i)
	}
	for bar := float32(0); len(nodes) > 0; {
		kept, least := nodes[:0], float32(math.MaxFloat32)
		for _, node := range nodes {
			if !b.tryContract(node, bar) {
				kept, least = append(kept, node), min(least, b.importance(node))
			}
			if b.witness.work++; b.witness.work > nextCheck {
				if nextCheck += workPerCheck; b.behindSchedule(maxWork) {
					return ErrTooDense
				}
				if err := b.account(); err != nil {
					return err
				}
			}
		}
		nodes, bar = kept, max(bar+barStep, least)
	}
	return nil
}

// behindSchedule spots a hopeless build early. On a grid, each halving of the
// nodes takes about the same work, so the first few tell what the rest will take.
func (b *builder) behindSchedule(maxWork int64) bool {
	const halvings = 6
	done := math.Log2(float64(len(b.out)) / float64(b.remaining+1))
	return float64(b.witness.work) > float64(maxWork)*min(1, (1+done)/(1+halvings))
}

// importance is low for a node that has few edges, needs few shortcuts, and has
// had few removals around it.
func (b *builder) importance(node int32) float32 {
	return b.growth[node] + depthWeight*b.depth[node] + edgeWeight*float32(len(b.out[node])+len(b.in[node]))
}

func (b *builder) tryContract(node int32, bar float32) bool {
	if b.importance(node) > bar {
		return false
	}
	shortcuts, edges := b.witness.shortcutsAround(node), len(b.out[node])
	if !b.symmetric() {
		edges += len(b.in[node])
	}
	b.growth[node] = float32(len(shortcuts)) / float32(max(edges, 1))
	if b.importance(node) > bar+barMargin {
		return false
	}
	b.contract(node, shortcuts)
	return true
}

func (b *builder) contract(node int32, shortcuts []shortcut) {
	b.remaining--
	rank := b.remaining
	b.rankOf[node], b.nodeOf[rank] = rank, node
	for _, e := range b.out[node] {
		b.up.add(e.cost, e.other, b.spell(node, e.via, e.other))
	}
	b.up.endNode(rank)
	b.detach(node, b.out, b.in)
	if !b.symmetric() {
		for _, e := range b.in[node] {
			b.down.add(e.cost, e.other, b.spell(e.other, e.via, node))
		}
		b.down.endNode(rank)
		b.detach(node, b.in, b.out)
	}
	for _, s := range shortcuts {
		b.put(&b.out[s.from], edge{s.cost, s.to, rank}, len(b.out[s.from])+1)
		b.put(&b.in[s.to], edge{s.cost, s.from, rank}, len(b.in[s.to])+1)
	}
}

// spell returns the moves along an edge. Until finish, arcs name nodes, not ranks.
func (b *builder) spell(from, via, to int32) []search.Leg {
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
	near[node] = nil
}

func without(edges []edge, other int32) []edge {
	i := slices.IndexFunc(edges, func(e edge) bool { return e.other == other })
	return append(edges[:i], edges[i+1:]...)
}

func (b *builder) finish() *Hierarchy {
	for _, s := range b.sides() {
		s.rename(b.rankOf)
		b.bytes += s.bytes
	}
	b.bytes += 8 * int64(len(b.rankOf))
	return b.Hierarchy
}
