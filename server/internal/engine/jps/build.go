package jps

import (
	"encoding/binary"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A builder fills in a Table.
type builder struct {
	*Table
	pace work.Pacer
	// forced gives each cell the directions of arrival that force a turn there.
	forced []compass.Directions
}

func (b *builder) readWalls() error {
	var forcedBy [256]compass.Directions
	for open := range forcedBy {
		for d := range compass.Anywhere {
			if b.next[d][open]&^b.Natural(d) != 0 {
				forcedBy[open] |= d.Bit()
			}
		}
	}
	w := b.world
	for row, words := range w.OpenCells {
		around, forced := b.around[b.index(row, 0):][:w.Width], b.forced[b.index(row, 0):][:w.Width]
		for i, open := range words {
			var neighbours [8]uint64
			for d, o := range &compass.Offsets {
				neighbours[d] = open & w.OpenCells.Word(grid.Cell{Row: row, Col: 64 * i}.Plus(o))
			}
			grid.Interleave(&neighbours, around[64*i:])
		}
		for col, open := range around {
			forced[col] = forcedBy[open]
		}
		if err := b.pace.Spend(4 * w.Width); err != nil {
			return err
		}
	}
	return nil
}

// fill works out each cell's jump from that of the next cell along the ray.
func (b *builder) fill(r *ray) error {
	for i := range b.world.Height {
		switch {
		case r.dRow == 0:
			b.fillAlong(r, i)
		case r.dRow < 0:
			b.fillAcross(r, i)
		default:
			b.fillAcross(r, b.world.Height-1-i)
		}
		if err := b.pace.Spend(b.stride); err != nil {
			return err
		}
	}
	return nil
}

// fillAlong fills a row for a ray that runs along it.
func (b *builder) fillAlong(r *ray, row int) {
	first, width := b.index(row, 0), b.world.Width
	around, forced, jumps := b.around[first:][:width], b.forced[first:][:width], r.jumps[first:][:width]
	col, bit, step, jump := 0, r.direction.Bit(), -r.dIndex, uint8(0)
	if step < 0 {
		col = width - 1
	}
	for ; uint(col) < uint(width); col += step {
		if around[col]&bit == 0 {
			jump = 0
		}
		jumps[col] = jump
		if jump&farther != farther {
			jump++
		}
		if forced[col]&bit != 0 {
			jump = leadsOn + 1
		}
	}
}

// fillAcross fills a row from the one above or below, with eight cells to a word.
func (b *builder) fillAcross(r *ray, row int) {
	const ones = 0x0101010101010101
	eight := func(bytes []uint8, index int) uint64 { return binary.LittleEndian.Uint64(bytes[index:]) }
	d := r.direction
	for at, end := b.index(row, 0), b.index(row, b.world.Width); at < end; at += 8 {
		open, next := eight(b.around, at), at+r.dIndex
		legal := open >> d & ones
		if left, right := open>>d.Turned(7), open>>d.Turned(1); d.Diagonal() && b.Corners == grid.BothOpen {
			legal &= left & right
		} else if d.Diagonal() && b.Corners == grid.OneOpen {
			legal &= left | right
		}
		if legal == 0 {
			continue
		}
		stops := eight(b.forced, next) >> d & ones
		if r.sweeps {
			stops |= (eight(r.sides[0].jumps, next) | eight(r.sides[1].jumps, next)) / leadsOn & ones
		}
		jumps := eight(r.jumps, next)
		jumps += ones &^ ((jumps&(farther*ones) + ones) / leadsOn) // one more, up to farther
		jumps = jumps&^(stops*0xff) | stops*(leadsOn+1)
		binary.LittleEndian.PutUint64(r.jumps[at:], jumps&(legal*0xff))
	}
}
