package ch

import (
	"math"
	"runtime"
	"slices"

	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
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
	legs          []route.Leg
	shortcuts     []shortcut

	limits    Limits
	nextStock int64
	// The bytes in the edge lists, in those discarded, and reserved for lists and arcs.
	edgeBytes, garbage, reserved int64
}

// Limits bound a build in a way that does not depend on the machine's load.
type Limits struct {
	// Work counts the edges examined. A build gives up with ErrTooDense once it is
	// unlikely to finish within this.
	Work int64
	// Nodes become hubs while there is work to spare, the labels take less than
	// LabelBytes, and the whole hierarchy less than Bytes.
	LabelBytes, Bytes int64
	// Report, if set, is told about what share of the build is done.
	Report func(share float64)
}

// Build contracts a graph. What it reserves stays reserved, though the result
// holds only Bytes.
func Build(meter work.Meter, g Graph, limits Limits) (*Hierarchy, error) {
	b, err := newBuilder(meter, g)
	if err != nil {
		return nil, err
	}
	b.limits = limits
	if err := b.load(); err != nil {
		return nil, err
	}
	if err := b.contractAll(); err != nil {
		return nil, err
	}
	// Even a few labels are worth a small overrun.
	h, spareWork := b.finish(), max(limits.Work-b.witness.work, limits.Work/8)
	if err := h.makeLabels(meter, min(limits.LabelBytes, limits.Bytes-h.bytes), spareWork); err != nil {
		return nil, err
	}
	return h, nil
}

func newBuilder(meter work.Meter, g Graph) (*builder, error) {
	const bytesPerNode, bytesPerSide = 44, 28
	nodes, sides := g.Nodes(), 2
	if g.Symmetric() {
		sides = 1
	}
	if err := meter.Reserve(int64(nodes) * int64(bytesPerNode+sides*bytesPerSide)); err != nil {
		return nil, err
	}
	h := &Hierarchy{rankOf: make([]int32, nodes), nodeOf: make([]int32, nodes), slack: 1, spare: make(chan *Query, runtime.GOMAXPROCS(0))}
	if !g.Whole() {
		// Grids are full of sums that differ only in the order of their terms, and
		// each such tie that is missed costs a needless shortcut.
		h.slack += 1e-14
	}
	b := &builder{Hierarchy: h, graph: g, meter: meter, remaining: int32(nodes), depth: make([]float32, nodes), growth: make([]float32, nodes)}
	b.out, h.up = make([][]edge, nodes), &side{arcTable: newArcTable(nodes)}
	b.in, h.down = b.out, h.up
	if !g.Symmetric() {
		b.in, h.down = make([][]edge, nodes), &side{arcTable: newArcTable(nodes)}
	}
	b.witness = newWitnessSearch(b.out, b.in, g.Symmetric(), h.slack)
	return b, nil
}

func (b *builder) load() error {
	// Putting edges in a list takes time that grows with the square of their number.
	const mostLinks, mostRoom = 4 * mostEdges, 32
	var links []Link
	for node := range b.remaining {
		links = b.graph.Links(links[:0], node)
		for _, l := range links {
			if max(len(links), len(b.in[l.Node])) > mostLinks {
				return ErrTooDense
			}
			b.put(&b.out[node], edge{l.Cost, l.Node, none}, len(links))
			if !b.symmetric() {
				b.put(&b.in[l.Node], edge{l.Cost, node, none}, max(min(len(links), mostRoom), len(b.in[l.Node])))
			}
		}
		if err := b.spend(4 * len(links)); err != nil {
			return err
		}
	}
	return nil
}

// spend counts work, and takes stock about once a millisecond.
func (b *builder) spend(work int) error {
	b.witness.work += int64(work)
	if b.witness.work < b.nextStock {
		return nil
	}
	return b.takeStock()
}

func (b *builder) takeStock() error {
	const workPerStock = 1 << 16
	b.nextStock = b.witness.work + workPerStock
	if b.behindSchedule() {
		return ErrTooDense
	}
	if b.limits.Report != nil {
		b.limits.Report(b.halvingsDone() / (b.halvingsDone() + 2))
	}
	// Keep enough reserved for what can be allocated before the next time.
	const ahead = 1 << 20
	need := b.edgeBytes + ahead
	for _, s := range b.sides() {
		need += s.bytes
	}
	if need > b.reserved {
		if err := b.meter.Reserve(need + ahead - b.reserved); err != nil {
			return err
		}
		b.reserved = need + ahead
	}
	if b.garbage > b.reserved/3 {
		b.collect()
	}
	return b.meter.Check()
}

// collect frees the discarded lists, if there are many. Left to itself, the
// collector lets them double a build's memory.
func (b *builder) collect() {
	if b.garbage > 16<<20 {
		b.garbage = 0
		runtime.GC()
	}
}

// behindSchedule spots a hopeless build early. On a grid, each halving of the
// nodes takes about the same work, so the first few tell what the rest will take.
func (b *builder) behindSchedule() bool {
	const halvings = 5
	return float64(b.witness.work) > float64(b.limits.Work)*min(1, (1+b.halvingsDone())/(1+halvings))
}

func (b *builder) halvingsDone() float64 {
	return max(0, math.Log2(float64(len(b.out))/float64(b.remaining+1)))
}

// put adds an edge to a list, in place of any dearer one to the same node. A full
// list grows by room.
func (b *builder) put(list *[]edge, e edge, room int) {
	edges := *list
	i := slices.IndexFunc(edges, func(old edge) bool { return old.other == e.other })
	if i < 0 {
		i = len(edges)
		if i == cap(edges) {
			edges = append(make([]edge, 0, i+room), edges...)
			b.edgeBytes, b.garbage = b.edgeBytes+int64(arcBytes*room), b.garbage+int64(arcBytes*i)
		}
		edges = edges[:i+1]
	} else if edges[i].cost <= e.cost {
		return
	}
	for ; i > 0 && edges[i-1].cost > e.cost; i-- {
		edges[i] = edges[i-1]
	}
	edges[i], *list = e, edges
	b.witness.work += int64(len(edges) / 4)
}

func (b *builder) finish() *Hierarchy {
	for _, s := range b.sides() {
		s.rename(b.rankOf)
		b.bytes += s.bytes
	}
	b.bytes += 8 * int64(len(b.rankOf))
	b.collect()
	return b.Hierarchy
}
