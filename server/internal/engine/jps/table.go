package jps

import (
	"math"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Table is what scanning a world yields. Any number of searches may share it.
// Its slices have a byte for each cell, inside a border of walls.
type Table struct {
	world *grid.World
	compass.Rules
	// diagonalCost is 2 × straightCost when there are no diagonals.
	diagonalCost int64
	next         *compass.Successors
	stride       int
	// around gives each open cell's open neighbours.
	around []compass.Directions
	rays   [8]ray
}

// A ray holds what travel in one direction needs.
type ray struct {
	direction  compass.Direction
	sweeps     bool
	natural    compass.Directions
	dRow, dCol int32
	dIndex     int
	cost       int64
	sides      [2]*ray
	// jumps gives the steps to the next cell where a turn is forced or a side leads
	// on, plus leadsOn; or, if there is none, the steps that can be made at all.
	jumps []uint8
}

// Costs are whole numbers, so that equal paths tie exactly.
const straightCost = 1 << 32

const (
	leadsOn = 0x80
	// farther stands for this many steps or more.
	farther = leadsOn - 1
)

// A place is a cell with its index in the table.
type place struct {
	row, col int32
	index    int
}

func (r *ray) onward(from place, steps int32) place {
	return place{from.row + steps*r.dRow, from.col + steps*r.dCol, from.index + int(steps)*r.dIndex}
}

func (r *ray) jump(index int) (steps int32, useful bool) {
	for ; r.jumps[index]&farther == farther; index += (farther - 1) * r.dIndex {
		steps += farther - 1
	}
	return steps + int32(r.jumps[index]&farther), r.jumps[index] >= leadsOn
}

// JumpPoint returns how many steps away a straight direction's next jump point is, if
// it has one.
func (t *Table) JumpPoint(from grid.Cell, straight compass.Direction) (steps int, ok bool) {
	r, index := &t.rays[straight], t.index(from.Row, from.Col)
	if r.jumps[index] < leadsOn {
		return 0, false
	}
	jump, _ := r.jump(index)
	return int(jump), true
}

// NewTable scans a world that the engine Supports. Its Bytes stay reserved.
func NewTable(meter work.Meter, w *grid.World) (*Table, error) {
	c := compass.RulesOf(w)
	// Rows are filled eight cells at a time, and may run over into the border.
	t := &Table{world: w, Rules: c, diagonalCost: 2 * straightCost, next: c.Successors(), stride: (w.Width+7)&^7 + 8}
	if !c.FourWay {
		ratio := w.Moves[w.MoveAt(compass.Offsets[1])].Cost / w.Moves[w.MoveAt(compass.Offsets[0])].Cost
		t.diagonalCost = int64(math.Round(ratio * straightCost))
	}
	size := t.stride * (w.Height + 2)
	if err := meter.Reserve(t.Bytes() + int64(size)); err != nil {
		return nil, err
	}
	defer meter.Release(int64(size))
	b := builder{Table: t, pace: work.Pace(meter), forced: make([]compass.Directions, size)}
	t.around = make([]compass.Directions, size)
	if err := b.readWalls(); err != nil {
		return nil, err
	}
	// A sweep's jumps depend on those of its sides.
	for _, d := range []compass.Direction{2, 6, 0, 4, 1, 3, 5, 7} {
		if d.Diagonal() && c.FourWay {
			break
		}
		o, sides := compass.Offsets[d], compass.Sides(d)
		t.rays[d] = ray{
			direction: d, sweeps: c.Sweeps(d), natural: c.Natural(d), cost: straightCost,
			dRow: int32(o.DRow), dCol: int32(o.DCol), dIndex: o.DRow*t.stride + o.DCol,
			sides: [2]*ray{&t.rays[sides[0]], &t.rays[sides[1]]}, jumps: make([]uint8, size),
		}
		if d.Diagonal() {
			t.rays[d].cost = t.diagonalCost
		}
		if err := b.fill(&t.rays[d]); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int64 {
	return int64((1 + len(t.world.Moves)) * t.stride * (t.world.Height + 2))
}

func (t *Table) index(row, col int) int { return (row+1)*t.stride + col + 1 }

func (t *Table) placeOf(c grid.Cell) place {
	return place{int32(c.Row), int32(c.Col), t.index(c.Row, c.Col)}
}
