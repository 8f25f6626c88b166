package lanes

import (
	"math/bits"
	"sync/atomic"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Version names an edit. No two edits have the same, and a later one has a higher.
// Lanes from New have version 0.
type Version = uint64

var lastVersion atomic.Uint64

// Versions are kept for square blocks of cells.
const blockShift = 4

func blocks(cells int) int { return (cells-1)>>blockShift + 1 }

// Version returns that of the last edit to change a cell.
func (l *Lanes) Version() Version { return l.version }

// VersionOf returns that of the last edit to change a cell in or near an area, which
// must lie inside the bitmap.
//
// Take any two lanes that stem from one call of New, by whatever edits. If they agree
// on an area's version, both stem from that edit and have left the area alone since.
// So they agree on its cells.
func (l *Lanes) VersionOf(area grid.Rect) (latest Version) {
	if l.version == 0 {
		return 0
	}
	left, right := area.Left>>blockShift, blocks(area.Right)
	for row := area.Top >> blockShift; row < blocks(area.Bottom); row++ {
		for _, version := range l.versions.at(row)[left:right] {
			latest = max(latest, version)
		}
	}
	return latest
}

// Edited returns the lanes of a bitmap that differs from l's only in some areas inside
// it, in time that follows their size. What it copies stays reserved.
func (l *Lanes) Edited(meter work.Meter, rows grid.Bitmap, areas []grid.Rect) (*Lanes, error) {
	e := editor{Lanes: new(*l), base: l, meter: meter, fresh: lastVersion.Add(1)}
	e.rows = rows
	pace := work.Pace(meter)
	for first := range grid.WordsIn(areas) {
		word := rows.Word(first)
		changed := word ^ l.rows.Word(first)
		if err := e.follow(first, changed, word); err != nil {
			return nil, err
		}
		if err := pace.Spend(8 + 16*bits.OnesCount64(changed)); err != nil {
			return nil, err
		}
	}
	return e.Lanes, nil
}

// An editor drafts the next version of some lanes.
type editor struct {
	*Lanes
	base  *Lanes
	meter work.Meter
	fresh Version
}

// follow takes the changed bits of a word, from first rightwards, into their columns.
func (e *editor) follow(first grid.Cell, changed, word uint64) error {
	if changed == 0 {
		return nil
	}
	versions, err := e.versions.own(e.meter, e.base.versions, first.Row>>blockShift)
	if err != nil {
		return err
	}
	e.version = e.fresh
	for ; changed != 0; changed &= changed - 1 {
		bit := bits.TrailingZeros64(changed)
		col, err := e.cols.own(e.meter, e.base.cols, first.Col+bit)
		if err != nil {
			return err
		}
		i, shift := first.Row>>6, first.Row&63
		col[i] = col[i]&^(1<<shift) | word>>bit&1<<shift
		versions[(first.Col+bit)>>blockShift] = e.fresh
	}
	return nil
}
