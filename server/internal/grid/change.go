package grid

import (
	"math/bits"
	"slices"
)

// A Change counts the cells in which one world differs from another.
type Change struct {
	// Cheaper cells are opened or lighter, and Dearer ones closed or heavier.
	Cheaper, Dearer int
}

// ChangeFrom compares a world with another version of it, in some areas that do not overlap.
func (w *World) ChangeFrom(old *World, areas ...Rect) (change Change) {
	alike := w.Uniform() && old.Uniform() && w.Lightest == old.Lightest && w.barred == nil
	for _, area := range areas {
		for row := area.Top; row < area.Bottom; row++ {
			for col := area.Left; col < area.Right; col += 64 {
				cheaper, dearer := w.compareWord(old, Cell{row, col}, lowBits(area.Right-col), alike)
				change.Cheaper += bits.OnesCount64(cheaper)
				change.Dearer += bits.OnesCount64(dearer)
			}
		}
	}
	return change
}

func (w *World) compareWord(old *World, c Cell, mask uint64, weighAlike bool) (cheaper, dearer uint64) {
	open, wasOpen := w.OpenCells.Word(c)&mask, old.OpenCells.Word(c)&mask
	entries, oldEntries := w.entries.Word(c)&mask, old.entries.Word(c)&mask
	cheaper, dearer = open&^wasOpen|entries&^oldEntries, wasOpen&^open|oldEntries&^entries
	for both := open & wasOpen; both != 0 && !weighAlike; both &= both - 1 {
		at := Cell{c.Row, c.Col + bits.TrailingZeros64(both)}
		switch weight, oldWeight := w.Weight(at), old.Weight(at); {
		case weight < oldWeight:
			cheaper |= both & -both
		case weight > oldWeight:
			dearer |= both & -both
		}
		if w.barred != nil {
			gained, lost := compareExits(w, old, at)
			cheaper, dearer = cheaper|both&-both&gained, dearer|both&-both&lost
		}
	}
	return cheaper, dearer
}

// compareExits returns a word of ones or of zeros for whether a cell has gained any, and lost any.
func compareExits(w, old *World, c Cell) (gained, lost uint64) {
	barred, wasBarred := w.barred[w.Values.At(c)], w.barred[old.Values.At(c)]
	for i := range barred {
		gained, lost = gained|wasBarred[i]&^barred[i], lost|barred[i]&^wasBarred[i]
	}
	return -min(gained, 1), -min(lost, 1)
}

// Differences returns areas, at most one to a tile, outside which a world is the same as
// another version of it. It looks only into the memory that the two do not share.
func (w *World) Differences(old *World) (areas []Rect) {
	d := differences{boxes: make([]Rect, Tiles(w.Width))}
	for top := 0; top < w.Height; top += TileSide {
		band := Rect{top, 0, min(top+TileSide, w.Height), w.Width}
		d.inBits(w.OpenCells, old.OpenCells, band)
		if len(w.occupied)+len(old.occupied) > 0 {
			d.inBits(w.entries, old.entries, band)
		}
		if w.FineWeights() == nil || w.barred != nil {
			inTiles(&d, w.Values, old.Values, band)
		}
		switch {
		case w.FineWeights() != nil && old.FineWeights() != nil:
			inTiles(&d, w.FineWeights(), old.FineWeights(), band)
		case w.FineWeights() != nil || old.FineWeights() != nil:
			for left := 0; left < w.Width; left += TileSide {
				d.add(Rect{top, left, band.Bottom, min(left+TileSide, w.Width)})
			}
		}
		for _, tile := range d.touched {
			areas, d.boxes[tile] = append(areas, d.boxes[tile]), Rect{}
		}
		d.touched = d.touched[:0]
	}
	return areas
}

// differences gathers a box for each tile in a row of them.
type differences struct {
	boxes   []Rect
	touched []int
}

func (d *differences) add(r Rect) {
	box := &d.boxes[r.Left>>TileShift]
	if *box == (Rect{}) {
		*box, d.touched = r, append(d.touched, r.Left>>TileShift)
	}
	*box = Rect{min(box.Top, r.Top), min(box.Left, r.Left), max(box.Bottom, r.Bottom), max(box.Right, r.Right)}
}

// addBits adds the cells of a tile's row that have their bit set.
func (d *differences) addBits(first Cell, set uint32) {
	if set != 0 {
		d.add(Rect{first.Row, first.Col + bits.TrailingZeros32(set), first.Row + 1, first.Col + bits.Len32(set)})
	}
}

func (d *differences) inBits(a, b Bitmap, band Rect) {
	for first, differing := range a[band.Top:band.Bottom].Differences(b[band.Top:]) {
		d.addBits(Cell{band.Top + first.Row, first.Col}, uint32(differing))
		d.addBits(Cell{band.Top + first.Row, first.Col + TileSide}, uint32(differing>>TileSide))
	}
}

func inTiles[T comparable](d *differences, a, b Layer[T], band Rect) {
	tiles, others := a[band.Top>>TileShift], b[band.Top>>TileShift]
	if &tiles[0] == &others[0] {
		return
	}
	for i, tile := range tiles {
		left := i << TileShift
		for row := band.Top; row < band.Bottom && tile != others[i]; row++ {
			values, otherValues := tile[IndexInTile(row, 0):][:min(TileSide, band.Right-left)], others[i][IndexInTile(row, 0):]
			if slices.Equal(values, otherValues[:len(values)]) {
				continue
			}
			var differing uint32
			for col, value := range values {
				if value != otherValues[col] {
					differing |= 1 << col
				}
			}
			d.addBits(Cell{row, left}, differing)
		}
	}
}
