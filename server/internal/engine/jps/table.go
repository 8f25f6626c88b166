package jps

import (
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Table is a world laid out for scanning. Any number of searches may share it.
type Table struct {
	world *grid.World
	open  *lanes.Lanes
	*family
}

// A family is what a table has in common with all that are edited from it.
type family struct {
	compass.Steps
	next   *compass.Successors
	graphs graphPool
	// mostGraphBytes is where a graph stops remembering, and bounds all that are kept.
	mostGraphBytes int64
}

// NewTable lays out a world that the engine Supports. Its Bytes stay reserved.
func NewTable(meter work.Meter, w *grid.World) (*Table, error) {
	open, err := lanes.New(meter, w.OpenCells, w.Width)
	if err != nil {
		return nil, err
	}
	return &Table{w, open, newFamily(w)}, nil
}

func newFamily(w *grid.World) *family {
	const graphBytesPerCell, leastGraphBytes, mostGraphBytes = 64, 1 << 20, 64 << 20
	f := &family{Steps: compass.StepsOf(w), mostGraphBytes: min(leastGraphBytes+graphBytesPerCell*int64(w.Width*w.Height), mostGraphBytes)}
	f.next = f.Successors()
	return f
}

// Edited returns the table of a version of t's world whose open cells differ only in some
// areas. That takes time and memory that follow their size, and the memory stays reserved.
// A version that the engine does not support cannot be searched, but can be edited further.
func (t *Table) Edited(meter work.Meter, w *grid.World, areas []grid.Rect) (*Table, error) {
	open, err := t.open.Edited(meter, w.OpenCells, areas)
	if err != nil {
		return nil, err
	}
	// The weight of the ground can decide how ties are broken.
	if w.Traits().Within(Supports) && compass.StepsOf(w) != t.Steps {
		return &Table{w, open, newFamily(w)}, nil
	}
	return &Table{w, open, t.family}, nil
}

// Open returns the world's open cells.
func (t *Table) Open() *lanes.Lanes { return t.open }

// Bytes returns the memory that the table holds. It grows as searches leave graphs.
func (t *Table) Bytes() int64 { return t.open.Bytes() + t.graphs.bytes.Load() }
