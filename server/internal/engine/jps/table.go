package jps

import (
	"sync"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Table is a world laid out for scanning. Any number of searches may share it.
type Table struct {
	world *grid.World
	open  *lanes.Lanes
	// vacant has a bit set for every cell but the occupied, and is nil if none is.
	vacant *lanes.Lanes
	// links is nil if the world has none.
	links *linking
	*family
}

// A family is what a table has in common with all that are edited from it.
type family struct {
	compass.Steps
	next      *compass.Successors
	graphs    graphPool
	allVacant func() *lanes.Lanes
	// mostGraphBytes bounds all the graphs that are kept.
	mostGraphBytes int64
}

// NewTable lays out a world that the engine Supports. Its Bytes stay reserved.
func NewTable(meter work.Meter, w *grid.World) (*Table, error) {
	open, err := lanes.New(meter, w.OpenCells, w.Width)
	if err != nil {
		return nil, err
	}
	links, err := newLinking(meter, w)
	if err != nil {
		return nil, err
	}
	t := &Table{world: w, open: open, links: links, family: newFamily(w)}
	return t, t.markOccupied(meter, nil, []grid.Rect{w.Bounds()})
}

func newFamily(w *grid.World) *family {
	const graphBytesPerCell, leastGraphBytes, mostGraphBytes = 64, 1 << 20, 256 << 20
	f := &family{Steps: compass.StepsOf(w), mostGraphBytes: min(leastGraphBytes+graphBytesPerCell*int64(w.Width*w.Height), mostGraphBytes)}
	width, height := w.Width, w.Height
	f.next, f.allVacant = f.Successors(), sync.OnceValue(func() *lanes.Lanes { return lanes.Filled(width, height) })
	return f
}

// hasRoom reports whether a graph may remember more. It stops well short of being dropped,
// since it must still take in every point that a search reaches.
func (f *family) hasRoom(g *graph) bool { return g.bytes() < f.mostGraphBytes/4*3 }

// markOccupied makes a new table's vacant from one that is right outside some areas.
func (t *Table) markOccupied(meter work.Meter, before *lanes.Lanes, areas []grid.Rect) error {
	w := t.world
	if !w.Traits().Any(grid.Occupied) {
		return nil
	}
	if before == nil {
		before = t.allVacant()
	}
	rows, err := before.Bitmap().Rederive(meter, areas, func(c grid.Cell) uint64 { return w.Entries().Word(c) | ^w.OpenCells.Word(c) })
	if err == nil {
		t.vacant, err = before.Edited(meter, rows, areas)
	}
	return err
}

// Edited returns the table of a version of t's world whose cells differ only in some
// areas. That takes time and memory that follow their size, and the memory stays reserved.
// A version that the engine does not support cannot be searched, but can be edited further.
func (t *Table) Edited(meter work.Meter, w *grid.World, areas []grid.Rect) (*Table, error) {
	open, err := t.open.Edited(meter, w.OpenCells, areas)
	if err != nil {
		return nil, err
	}
	next := &Table{world: w, open: open, links: t.links, family: t.family}
	if t.links != nil && w.Prices != t.world.Prices {
		next.links = t.links.pricedFor(w)
	}
	// The weight of the ground can decide how ties are broken.
	if w.Traits().Within(Supports) && compass.StepsOf(w) != t.Steps {
		next.family = newFamily(w)
	}
	return next, next.markOccupied(meter, t.vacant, areas)
}

// Open returns the world's open cells.
func (t *Table) Open() *lanes.Lanes { return t.open }

// Bytes returns the memory that the table holds. It grows as searches leave graphs.
func (t *Table) Bytes() int64 {
	bytes := t.open.Bytes() + t.graphs.bytes.Load()
	if t.links != nil {
		bytes += t.links.plain.Bytes() + grid.BitmapBytes(t.world.Width, t.world.Height)
	}
	return bytes
}
