package grid

import (
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/work"
)

// A grid is cut into square tiles, so that an edit or a search touches only the
// memory around it.
const (
	TileShift = 5
	TileSide  = 1 << TileShift
	TileMask  = TileSide - 1
	TileCells = TileSide * TileSide
)

// IndexInTile returns where a cell is in its tile.
func IndexInTile(row, col int) int { return (row&TileMask)<<TileShift | col&TileMask }

// Tiles returns how many tiles cover a side of the grid.
func Tiles(side int) int { return (side + TileMask) >> TileShift }

// A Layer holds something for each cell, tile by tile. Tiles, and rows of them, may
// be shared, within a layer and between layers.
type Layer[T comparable] [][]*[TileCells]T

// filledLayer returns a layer that is one tile all over.
func filledLayer[T comparable](meter work.Meter, width, height int, value T) (Layer[T], error) {
	if err := meter.Reserve(int64(sliceHeaderBytes*Tiles(height)+8*Tiles(width)) + TileCells*int64(unsafe.Sizeof(value))); err != nil {
		return nil, err
	}
	tile := (*[TileCells]T)(slices.Repeat([]T{value}, TileCells))
	return slices.Repeat(Layer[T]{slices.Repeat([]*[TileCells]T{tile}, Tiles(width))}, Tiles(height)), nil
}

// Tile returns the tile around a cell inside the grid.
func (l Layer[T]) Tile(c Cell) *[TileCells]T { return l[c.Row>>TileShift][c.Col>>TileShift] }

// At returns what a cell inside the grid holds.
func (l Layer[T]) At(c Cell) T { return l.Tile(c)[IndexInTile(c.Row, c.Col)] }

// A layerDraft is a copy of a layer that shares the tiles that it has not changed.
type layerDraft[T comparable] struct {
	Layer[T]
	base  Layer[T]
	meter work.Meter
}

func (l Layer[T]) draft(meter work.Meter) layerDraft[T] { return layerDraft[T]{l, l, meter} }

// write stores values in a row, from c rightwards.
func (d *layerDraft[T]) write(c Cell, values []T) error {
	for len(values) > 0 {
		index, count := IndexInTile(c.Row, c.Col), min(len(values), TileSide-c.Col&TileMask)
		if !slices.Equal(d.Tile(c)[index:][:count], values[:count]) {
			if err := d.ownTile(c); err != nil {
				return err
			}
			copy(d.Tile(c)[index:], values[:count])
		}
		c.Col, values = c.Col+count, values[count:]
	}
	return nil
}

func (d *layerDraft[T]) ownTile(c Cell) error {
	shared, row := d.base.Tile(c), c.Row>>TileShift
	if d.Tile(c) != shared {
		return nil
	}
	if err := own(d.meter, (*[][]*[TileCells]T)(&d.Layer), d.base); err != nil {
		return err
	}
	if err := own(d.meter, &d.Layer[row], d.base[row]); err != nil {
		return err
	}
	if err := d.meter.Reserve(int64(unsafe.Sizeof(*shared))); err != nil {
		return err
	}
	d.Layer[row][c.Col>>TileShift] = new(*shared)
	return nil
}

// own replaces a slice with a copy, if it is still the base that it came from.
func own[T any](meter work.Meter, slice *[]T, base []T) error {
	if &(*slice)[0] != &base[0] {
		return nil
	}
	if err := meter.Reserve(int64(len(base)) * int64(unsafe.Sizeof(base[0]))); err != nil {
		return err
	}
	*slice = slices.Clone(base)
	return nil
}
