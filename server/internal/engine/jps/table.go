package jps

import (
	"math"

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
	steps
	next   *compass.Successors
	graphs graphPool
	// mostGraphBytes is where a graph stops remembering, and bounds all that are kept.
	mostGraphBytes int64
}

// steps say which moves there are, and what they cost.
type steps struct {
	compass.Rules
	// diagonalCost is 2 × straightCost when there are no diagonals.
	diagonalCost int64
}

// Costs are whole numbers, so that equal paths tie exactly.
const straightCost = 1 << 32

func stepsOf(w *grid.World) steps {
	s := steps{compass.RulesOf(w), 2 * straightCost}
	if !s.FourWay {
		ratio := w.Moves[w.MoveAt(compass.Offsets[1])].Cost / w.Moves[w.MoveAt(compass.Offsets[0])].Cost
		s.diagonalCost = int64(math.Round(ratio * straightCost))
	}
	return s
}

// distance returns the cost of an offset on open ground.
func (s *steps) distance(o grid.Offset) int64 {
	rows, cols := max(o.DRow, -o.DRow), max(o.DCol, -o.DCol)
	return int64(max(rows, cols))*straightCost + int64(min(rows, cols))*(s.diagonalCost-straightCost)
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
	f := &family{steps: stepsOf(w), mostGraphBytes: min(leastGraphBytes+graphBytesPerCell*int64(w.Width*w.Height), mostGraphBytes)}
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
	if w.Traits().Within(Supports) && stepsOf(w) != t.steps {
		return &Table{w, open, newFamily(w)}, nil
	}
	return &Table{w, open, t.family}, nil
}

// Open returns the world's open cells.
func (t *Table) Open() *lanes.Lanes { return t.open }

// Bytes returns the memory that the table holds. It grows as searches leave graphs.
func (t *Table) Bytes() int64 { return t.open.Bytes() + t.graphs.bytes.Load() }
