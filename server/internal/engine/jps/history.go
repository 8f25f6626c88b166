package jps

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A history follows a map from one version to another, in any order, and notes when each
// square block of cells last changed.
type history struct {
	open  grid.Bitmap
	now   moment
	bands []band
	bytes int64
}

// A moment counts the versions that a history has followed.
type moment uint32

const never moment = 0

// A band is a row of blocks, which has none until one changes.
type band struct {
	latest moment
	blocks []moment
}

const (
	blockShift = 3
	blockSide  = 1 << blockShift
)

// follow makes some open cells those of now.
func (h *history) follow(open grid.Bitmap) {
	switch {
	case h.now == never:
		h.bands = make([]band, len(open)>>blockShift+1)
		h.now, h.bytes = never+1, bytesOf(h.bands)
	case &open[0] != &h.open[0]:
		h.now++
		for first, changed := range open.Differences(h.open) {
			h.note(first, changed)
		}
	}
	h.open = open
}

func (h *history) note(first grid.Cell, changed uint64) {
	b := &h.bands[first.Row>>blockShift]
	if b.blocks == nil {
		b.blocks = make([]moment, len(h.open[0])*64/blockSide)
		h.bytes += bytesOf(b.blocks)
	}
	b.latest = h.now
	for block := first.Col >> blockShift; changed != 0; block, changed = block+1, changed>>blockSide {
		if bits.TrailingZeros64(changed) < blockSide {
			b.blocks[block] = h.now
		}
	}
}

// changedSince reports whether a cell in or near an area has changed after some moment.
func (h *history) changedSince(then moment, area grid.Rect) bool {
	for _, b := range h.bands[area.Top>>blockShift : (area.Bottom-1)>>blockShift+1] {
		if b.latest > then && slices.Max(b.blocks[area.Left>>blockShift:(area.Right-1)>>blockShift+1]) > then {
			return true
		}
	}
	return false
}

// exhausted reports whether the moments are about to run out.
func (h *history) exhausted() bool { return h.now > math.MaxUint32/2 }
