package jps

import (
	"math"
	"unsafe"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
)

// A graph remembers the surveys that searches have made, so that the next to come
// that way need not scan. It serves one searcher at a time, on any table of a family:
// a survey is used only while the cells that it saw are as they were.
type graph struct {
	history
	points  []point
	nodes   []node
	arcs    []arc
	pointAt map[place]uint32
	// latest are the arcs of the last survey.
	latest []arc
	// visits are those of the search in hand. They are here to be used again.
	visits []visit
	// counted is how much of the graph is in its pool's bytes.
	counted int64
}

// A place is a cell in little room.
type place struct{ row, col uint16 }

func placeOf(c grid.Cell) place { return place{uint16(c.Row), uint16(c.Col)} }
func (p place) cell() grid.Cell { return grid.Cell{Row: int(p.row), Col: int(p.col)} }

// A point is a cell where jumps end. Point 0 is where the search in hand began.
type point struct {
	// cost is the least at which that search has got here.
	cost float64
	place
	// firstNode starts a list of the point's nodes, which 0 ends.
	firstNode uint32
	// turning is set unless only sweeps have ended here.
	turning bool
}

const unreached = math.MaxFloat64

// A node is a point and a direction of arrival, with the survey from there. The first
// few, one for each direction, stand for any point and never have a survey.
type node struct {
	// checked is when the survey was last known to be right, or never.
	checked             moment
	firstArc, sibling   uint32
	firstSeen, lastSeen place
	arcs                uint16
	arrival             compass.Direction
}

func (n *node) seen() grid.Rect {
	first, last := n.firstSeen.cell(), n.lastSeen.cell()
	return grid.Rect{Top: first.Row, Left: first.Col, Bottom: last.Row + 1, Right: last.Col + 1}
}

// An arc is a jump to a node, at a point.
type arc struct{ point, node uint32 }

func (a arc) hasOwnNode() bool { return a.node > uint32(compass.Anywhere) }

func newGraph() *graph {
	g := &graph{points: make([]point, 1), pointAt: map[place]uint32{}}
	for arrival := range compass.Anywhere + 1 {
		g.nodes = append(g.nodes, node{arrival: arrival})
	}
	return g
}

func (g *graph) bytes() int64 {
	const mapEntryBytes = 24
	return g.history.bytes + bytesOf(g.points) + bytesOf(g.nodes) + bytesOf(g.arcs) + bytesOf(g.latest) + bytesOf(g.visits) +
		mapEntryBytes*int64(len(g.pointAt))
}

func bytesOf[T any](slice []T) int64 { return int64(cap(slice)) * int64(unsafe.Sizeof(slice[0])) }

// arcsAfter returns the arcs that go on from the end of another, in a survey's table. That
// must differ from the graph's cells only in the survey's obstacles. The arcs are valid until
// the next call.
func (g *graph) arcsAfter(a arc, s *survey) []arc {
	n := &g.nodes[a.node]
	if n.checked != g.now {
		if n.checked == never || g.changedSince(n.checked, n.seen()) {
			return g.resurvey(a, s)
		}
		n.checked = g.now
	}
	if len(s.obstacles) > 0 && s.obstacles.touch(n.seen()) {
		return g.resurvey(a, s)
	}
	return g.arcs[n.firstArc:][:n.arcs]
}

func (g *graph) endOf(a arc) jump { return jump{g.points[a.point].cell(), g.nodes[a.node].arrival} }

func (g *graph) resurvey(after arc, s *survey) []arc {
	s.from(g.endOf(after))
	lasting := s.hasRoom(g) && !s.obstacles.touch(s.seen)
	g.latest = g.latest[:0]
	for _, j := range s.jumps {
		g.latest = append(g.latest, g.arcFor(j, s.Rules, lasting))
	}
	if lasting && after.hasOwnNode() {
		g.keep(&g.nodes[after.node], s.seen)
	}
	return g.latest
}

// keep gives a node the last survey.
func (g *graph) keep(n *node, seen grid.Rect) {
	if len(g.latest) <= int(n.arcs) {
		copy(g.arcs[n.firstArc:], g.latest)
	} else {
		n.firstArc, g.arcs = uint32(len(g.arcs)), append(g.arcs, g.latest...)
	}
	n.arcs, n.checked = uint16(len(g.latest)), g.now
	n.firstSeen = placeOf(grid.Cell{Row: seen.Top, Col: seen.Left})
	n.lastSeen = placeOf(grid.Cell{Row: seen.Bottom - 1, Col: seen.Right - 1})
}

// arcFor returns a jump's arc. It makes the point if that is new, and the node too if the
// jump is to last.
func (g *graph) arcFor(j jump, rules compass.Rules, lasting bool) arc {
	at := placeOf(j.to)
	id, known := g.pointAt[at]
	if !known {
		id = uint32(len(g.points))
		g.pointAt[at], g.points = id, append(g.points, point{cost: unreached, place: at})
	}
	p := &g.points[id]
	for node := p.firstNode; node != 0; node = g.nodes[node].sibling {
		if g.nodes[node].arrival == j.arrival {
			return arc{id, node}
		}
	}
	p.turning = p.turning || !rules.Sweeps(j.arrival)
	if !lasting {
		return arc{id, uint32(j.arrival)}
	}
	p.firstNode, g.nodes = uint32(len(g.nodes)), append(g.nodes, node{sibling: p.firstNode, arrival: j.arrival})
	return arc{id, p.firstNode}
}
