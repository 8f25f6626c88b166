package jps

import (
	"math"
	"unsafe"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
)

// A graph remembers the surveys that searches have made, so that the next to come
// that way need not scan. It serves one searcher at a time, on any table of a family:
// a survey is used only where the cells that it saw have the version that it saw.
type graph struct {
	points  []point
	nodes   []node
	arcs    []arc
	pointAt map[place]uint32
	nodeAt  map[uint64]uint32 // by place and direction
	// unkept are the arcs of the last survey that was not worth remembering.
	unkept []arc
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
	cost int64
	// estimate is a bound on the rest of the way, once the point is reached.
	estimate int64
	place
	// turning is set unless only sweeps have ended here.
	turning bool
}

const unreached = math.MaxInt64

// A node is a point and a direction of arrival, with the survey from there. The first
// few, one for each direction, stand for any point and never have a survey.
type node struct {
	// goodFor is the last version of a whole table that the survey was right for.
	goodFor, version    lanes.Version
	firstArc, arcs      uint32
	firstSeen, lastSeen place
	point               uint32
	arrival             compass.Direction
}

func (n *node) seen() grid.Rect {
	first, last := n.firstSeen.cell(), n.lastSeen.cell()
	return grid.Rect{Top: first.Row, Left: first.Col, Bottom: last.Row + 1, Right: last.Col + 1}
}

// unsurveyed is the version of no table.
const unsurveyed = math.MaxUint64

// An arc is a jump to a node.
type arc struct {
	cost        int64
	point, node uint32
}

func newGraph() *graph {
	g := &graph{points: make([]point, 1), pointAt: map[place]uint32{}, nodeAt: map[uint64]uint32{}}
	for arrival := range compass.Anywhere + 1 {
		g.addNode(0, arrival)
	}
	return g
}

func (g *graph) addNode(point uint32, arrival compass.Direction) uint32 {
	g.nodes = append(g.nodes, node{goodFor: unsurveyed, version: unsurveyed, point: point, arrival: arrival})
	return uint32(len(g.nodes) - 1)
}

func (g *graph) bytes() int64 {
	const mapEntryBytes = 24
	return bytesOf(g.points) + bytesOf(g.nodes) + bytesOf(g.arcs) + bytesOf(g.unkept) + mapEntryBytes*int64(len(g.pointAt)+len(g.nodeAt))
}

func bytesOf[T any](slice []T) int64 { return int64(cap(slice)) * int64(unsafe.Sizeof(slice[0])) }

// arcsAfter returns the arcs that go on from the end of another, in a survey's table.
// They are valid until the next call.
func (g *graph) arcsAfter(a arc, s *survey) []arc {
	n := &g.nodes[a.node]
	if version := s.open.Version(); n.goodFor != version {
		if n.version == unsurveyed || n.version != s.open.VersionOf(n.seen()) {
			return g.resurvey(a, s)
		}
		n.goodFor = version
	}
	return g.arcs[n.firstArc:][:n.arcs]
}

func (g *graph) resurvey(after arc, s *survey) []arc {
	from, hasRoom := g.points[after.point].cell(), g.bytes() < s.mostGraphBytes
	s.from(jump{from, g.nodes[after.node].arrival})
	g.unkept = g.unkept[:0]
	for _, j := range s.jumps {
		point, node := g.endOf(j, s, hasRoom)
		g.unkept = append(g.unkept, arc{s.Distance(from.To(j.to)), point, node})
	}
	if n := &g.nodes[after.node]; hasRoom && n.point != 0 {
		g.keep(n, s)
	}
	return g.unkept
}

// keep gives a node the last survey.
func (g *graph) keep(n *node, s *survey) {
	if len(g.unkept) <= int(n.arcs) {
		copy(g.arcs[n.firstArc:], g.unkept)
	} else {
		n.firstArc, g.arcs = uint32(len(g.arcs)), append(g.arcs, g.unkept...)
	}
	n.arcs, n.goodFor, n.version = uint32(len(g.unkept)), s.open.Version(), s.open.VersionOf(s.seen)
	n.firstSeen = placeOf(grid.Cell{Row: s.seen.Top, Col: s.seen.Left})
	n.lastSeen = placeOf(grid.Cell{Row: s.seen.Bottom - 1, Col: s.seen.Right - 1})
}

// endOf returns a jump's point and node. It makes the point if that is new, and the node
// too if there is room.
func (g *graph) endOf(j jump, s *survey, hasRoom bool) (pointID, nodeID uint32) {
	at, key := placeOf(j.to), uint64(j.to.Row)<<32|uint64(j.to.Col)<<8|uint64(j.arrival)
	nodeID, known := g.nodeAt[key]
	if known {
		return g.nodes[nodeID].point, nodeID
	}
	pointID, known = g.pointAt[at]
	if !known {
		pointID = uint32(len(g.points))
		g.pointAt[at], g.points = pointID, append(g.points, point{cost: unreached, place: at})
	}
	g.points[pointID].turning = g.points[pointID].turning || !s.Sweeps(j.arrival)
	if !hasRoom {
		return pointID, uint32(j.arrival)
	}
	nodeID = g.addNode(pointID, j.arrival)
	g.nodeAt[key] = nodeID
	return pointID, nodeID
}
