// Package cornergraph holds all that a search for a shortest line would see from the corners of
// walls: an edge between each two that graze each other, with none between them. This is the
// sparse visibility graph of Oh and Leong (Edge N-Level Sparse Visibility Graphs, 2017).
//
// A query looks around its two ends, and joins the corners that they see by A*, or by a
// contraction hierarchy. Every path in the graph is a clear line, and a shortest line is among
// them, so both are exact.
package cornergraph

import (
	"math"
	"runtime"
	"sync/atomic"

	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Graph is safe for concurrent use.
type Graph struct {
	world   *grid.World
	numbers grid.Ranking
	corners []corner
	// Each corner has two sides, one for each face of its wall, and there is a last one to end the edges.
	sides []side
	edges []edge
	// lookEffort is about what a look around a cell takes.
	lookEffort int64
	// hierarchy may be nil, and fans empty.
	hierarchy *ch.Hierarchy
	fans      fans

	spare  chan *visits
	issued atomic.Int64
}

// A corner remembers what a look would otherwise read from the cells around it.
type corner struct {
	sight.Point
	wall sight.Wall
	// notches is by side, and 0 for none.
	notches [2]int32
}

// A side lists the edges that leave a corner between a face of its wall, and the direction square
// to that. Those from first up to dead lead to a corner from which a taut line can go on.
type side struct {
	first, dead uint32
	// These are the least openings of all its edges, and of those that are not dead.
	least, leastLive int32
}

// An edge is a straight line to another corner.
type edge struct {
	length float64
	// onward is the side by which a taut line leaves that corner.
	onward uint32
	// steepness is columns for each row. Rounding keeps its order, if not its differences, so it
	// may let through a line that is not quite taut, but stops none that is.
	steepness float32
}

const sideBytes = 16

const cornerBytes, edgeBytes = 24 + 2*sideBytes, 16

// sideOf numbers the side of a corner that is Level, or the other.
func sideOf(corner int32, level bool) uint32 {
	var face uint32
	if level {
		face = 1
	}
	return uint32(corner)<<1 | face
}

func cornerOf(side uint32) int32 { return int32(side >> 1) }

func steepnessOf(heading sight.Point) float32 {
	return float32(math.Abs(float64(heading.X) / float64(heading.Y)))
}

// opening measures a direction on a side, from the face of the wall. A line is taut if it leaves
// with no more of an opening than it came with.
func opening(side uint32, steepness float32) int32 {
	return int32(math.Float32bits(steepness)) ^ -int32(side&1)
}

// newGraph numbers the corners of a world.
func newGraph(meter work.Meter, w *grid.World) (*Graph, error) {
	outer, err := w.OpenCells.Derive(meter, func(first grid.Cell) uint64 { return sight.OuterCorners(w.OpenCells, first) })
	if err != nil {
		return nil, err
	}
	g := &Graph{world: w, spare: make(chan *visits, runtime.GOMAXPROCS(0))}
	if g.numbers, err = grid.Rank(meter, outer); err != nil {
		return nil, err
	}
	if err := meter.Reserve(24 * int64(g.numbers.Len())); err != nil {
		return nil, err
	}
	g.corners = make([]corner, 0, g.numbers.Len())
	pace := work.Pace(meter)
	for first := range grid.WordsIn([]grid.Rect{w.Bounds()}) {
		before := len(g.corners)
		for c := range grid.CellsOf(first, outer[first.Row][first.Col/64]) {
			g.corners = append(g.corners, newCorner(w.OpenCells, sight.Corner(c)))
		}
		if err := pace.Spend(4 + 32*(len(g.corners)-before)); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func newCorner(open grid.Bitmap, at sight.Point) corner {
	c := corner{Point: at, wall: sight.WallAt(open, at)}
	c.notches[0] = c.wall.Notch(open, at, false)
	c.notches[1] = c.wall.Notch(open, at, true)
	return c
}

// graze returns the side by which a line with some heading leaves a corner, and whether it LeadsOn.
func (g *Graph) graze(number int32, heading sight.Point) (side uint32, leadsOn bool) {
	c := &g.corners[number]
	level := c.wall.Level(heading)
	side = sideOf(number, level)
	return side, sight.Clears(c.notches[side&1], level, heading)
}

func (g *Graph) edgesOf(side uint32) []edge {
	return g.edges[g.sides[side].first:g.sides[side+1].first]
}

// HasHierarchy reports whether queries are looked up, and not searched for.
func (g *Graph) HasHierarchy() bool { return g.hierarchy != nil }

// LookEffort returns about how many of an eye's steps it takes to join a cell to the graph.
func (g *Graph) LookEffort() int64 { return g.lookEffort }

// Bytes returns the memory that a graph holds, which may be nil.
func (g *Graph) Bytes() int64 {
	if g == nil {
		return 0
	}
	bytes := grid.BitmapBytes(g.world.Width, g.world.Height) + g.numbers.Bytes() + int64(cornerBytes*len(g.corners)+edgeBytes*len(g.edges))
	if g.hierarchy != nil {
		bytes += g.hierarchy.Bytes() + g.fans.bytes()
	}
	return bytes + min(g.issued.Load(), int64(cap(g.spare)))*g.visitsBytes()
}

// Holds reports whether a line that was found in the graph touches no cell that has closed in a
// later version of its world.
func (g *Graph) Holds(line []route.Point, w *grid.World) bool {
	const touch = 0.5 + 1e-6
	for i, to := range line {
		from := line[max(i-1, 0)]
		if from.Row > to.Row {
			from, to = to, from
		}
		for row := math.Ceil(from.Row - touch); row <= to.Row+touch; row++ {
			a, b := from.Col, to.Col
			if from.Row != to.Row {
				slope := (to.Col - from.Col) / (to.Row - from.Row)
				a, b = from.Col+slope*max(row-0.5-from.Row, 0), to.Col-slope*max(to.Row-row-0.5, 0)
			}
			for col, last := int(math.Ceil(min(a, b)-touch)), int(math.Floor(max(a, b)+touch)); col <= last; col += 64 {
				c := grid.Cell{Row: int(row), Col: col}
				if (g.world.OpenCells.Word(c)&^w.Entries().Word(c))<<max(63-(last-col), 0) != 0 {
					return false
				}
			}
		}
	}
	return true
}
