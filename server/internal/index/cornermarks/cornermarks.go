// Package cornermarks guides jump point search with landmarks (Goldberg and Harrelson,
// 2005) whose costs are kept only at the corners of walls. Those are few, so the costs are
// cheap to repair when an edit opens a way.
//
// The costs are those on the ground that has been open at any time since the build. No way
// is dearer there than in any one version of the map, so they give consistent bounds for all
// versions, and for all obstacles. That ground only grows, so a repair only lowers costs.
//
// The nodes are its subgoals, linked as in package subgoal, and the corners that edits have
// made, since searches stop there. Any other cell gets its costs from the nodes that it sees.
package cornermarks

import (
	"math"
	"math/bits"
	"unsafe"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/subgoal"
)

// Supports is what a search with a Guide is exact under.
const Supports = grid.FourWay | grid.EightWay | compass.Supports&^grid.CutCorners | grid.Occupied

// Marks never change, so any number of goroutines may share them. After an edit they share
// all that it left alone.
type Marks struct {
	steps compass.Steps
	// ticks are the steps, with the diagonal's cost rounded down to a whole tick.
	ticks compass.Steps
	sight subgoal.Sight
	tiles [][]*tile
	// built is how many nodes there were at first.
	nodes, links, built int
	repairEffort        int64
}

const landmarks = 16

// costs are those from each landmark to a cell, in ticks.
type costs [landmarks]int32

const (
	tick = compass.Tick
	// far stands for this many ticks or more, and for no way at all. Capping the costs never
	// makes their differences larger.
	far = math.MaxInt32
)

var unreached = func() (c costs) {
	for i := range c {
		c[i] = far
	}
	return c
}()

// lower takes the ways through another cell, so many ticks away, where those are cheaper.
func (c *costs) lower(via *costs, ticks int32) {
	for i := range c {
		c[i] = via[i] + min(c[i]-via[i], ticks) // which cannot overflow
	}
}

// lowerable reports whether lower would change anything.
func (c *costs) lowerable(via *costs, ticks int32) bool {
	over, _ := gaps(c, via)
	return over > ticks
}

// A link leads to a node.
type link struct {
	row, col uint16
	ticks    int32
}

func (l link) cell() grid.Cell { return grid.Cell{Row: int(l.row), Col: int(l.col)} }

// A tile holds the nodes in a square of cells, row after row.
type tile struct {
	costs []costs
	links [][]link
	rows  [grid.TileSide]struct{ nodes, before uint32 }
	// waiting marks the nodes in a draft's queue.
	waiting [grid.TileSide]uint32
}

// find returns where in its tile a cell's node is, or would be.
func (t *tile) find(c grid.Cell) (i int, isNode bool) {
	row, bit := t.rows[c.Row&grid.TileMask], uint32(1)<<(c.Col&grid.TileMask)
	return int(row.before) + bits.OnesCount32(row.nodes&(bit-1)), row.nodes&bit != 0
}

func (m *Marks) tileAt(c grid.Cell) *tile {
	return m.tiles[c.Row>>grid.TileShift][c.Col>>grid.TileShift]
}

// node returns the tile of a node, and its place there.
func (m *Marks) node(c grid.Cell) (*tile, int) {
	t := m.tileAt(c)
	i, _ := t.find(c)
	return t, i
}

func (m *Marks) ticksBetween(a, b grid.Cell) int32 {
	return int32(min(m.ticks.Distance(a.To(b))/tick, far))
}

const (
	tileBytes = int64(unsafe.Sizeof(tile{}))
	nodeBytes = int64(unsafe.Sizeof(costs{}) + unsafe.Sizeof([]link{}))
	linkBytes = int64(unsafe.Sizeof(link{}))
)

// Bytes returns about how much memory the marks hold. Nil marks hold none.
func (m *Marks) Bytes() int64 {
	if m == nil {
		return 0
	}
	tiles := len(m.tiles) * len(m.tiles[0])
	ground := 2*grid.BitmapBytes(len(m.tiles[0])*grid.TileSide, len(m.sight.Open)) + m.sight.Plain.Bytes()
	return ground + 8*int64(tiles) + tileBytes*int64(min(tiles, m.nodes)) + nodeBytes*int64(m.nodes) + linkBytes*int64(m.links)
}

// Worn reports whether edits have changed so much that new marks would guide better. They have
// if they left nil.
func (m *Marks) Worn() bool { return m == nil || m.nodes > m.built+m.built/2 }
