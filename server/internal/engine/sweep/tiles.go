package sweep

import (
	"iter"
	"math"
	"sync"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A tiling covers a grid with patches that overlap by a move's reach, so that every move lies
// within one. Where the grid wraps, they go that far past its seams.
type tiling struct {
	world            *grid.World
	span, side, band int
	// first is the top left cell of the first patch.
	first      grid.Cell
	rows, cols int
}

// On terrain, patches of this side are an eighth faster than those of 32. Larger ones gain nothing.
const usualSpan = 48

func newTiling(w *grid.World, span int) tiling {
	t := tiling{world: w, span: span, side: span - w.MoveReach(), band: w.MoveReach()}
	t.first = grid.Cell{Row: -min(w.Period.DRow, t.band), Col: -min(w.Period.DCol, t.band)}
	t.rows, t.cols = (w.Height-1-t.first.Row)/t.side+1, (w.Width-1-t.first.Col)/t.side+1
	return t
}

// owner returns the last tile with a cell of the grid in its patch, and its spot there.
func (t *tiling) owner(c grid.Cell) (tile int, at Spot) {
	row, col := uint32(c.Row-t.first.Row), uint32(c.Col-t.first.Col)
	down, right := row/uint32(t.side), col/uint32(t.side)
	return int(down)*t.cols + int(right), Spot{uint8(row - down*uint32(t.side)), uint8(col - right*uint32(t.side))}
}

// copies yields each tile that has a cell of the grid, and its spot there.
func (t *tiling) copies(c grid.Cell) iter.Seq2[int, Spot] {
	return func(yield func(int, Spot) bool) {
		tile, at := t.owner(c)
		above, left, side := int(at.Row) < t.band && tile >= t.cols, int(at.Col) < t.band && c.Col-t.first.Col >= t.side, uint8(t.side)
		_ = yield(tile, at) &&
			(!above || yield(tile-t.cols, Spot{at.Row + side, at.Col})) &&
			(!left || yield(tile-1, Spot{at.Row, at.Col + side})) &&
			(!above || !left || yield(tile-t.cols-1, Spot{at.Row + side, at.Col + side}))
	}
}

// A visit is one search's use of a tile.
type visit struct {
	Flood
	tile   int
	origin grid.Cell
	// key is the least cost plus estimate of the seeds that wait for a run, or +Inf.
	key   float64
	goals []Spot
}

var spareVisits, sparePatches = sync.Pool{New: func() any { return new(visit) }}, sync.Pool{New: func() any { return new(loaded) }}

// A loaded patch outlives a search.
type loaded struct {
	Patch
	tile            int
	isLoaded, inUse bool
	reserved        int64
}

// A tileTable holds what is known of the tiles that searches have come to.
type tileTable struct {
	tiling
	account work.Account
	// pages are by tile, and each is made when a search first comes to one of its tiles.
	pages [][]entry
	// visits[:used] belong to this search, and the rest are spare.
	visits []*visit
	used   int
	// patches is a ring, in which the next to be replaced is at oldest.
	patches []*loaded
	oldest  int
	// The first failure is kept here, so that the inner loops need not look.
	err error
}

type entry struct {
	visit *visit
	patch *loaded
}

func (t *tileTable) reserve(bytes int64) bool {
	if t.err == nil {
		t.err = t.account.Reserve(bytes)
	}
	return t.err == nil
}

const pageShift = 8

// entry returns a tile's.
func (t *tileTable) entry(tile int) *entry {
	page := &t.pages[tile>>pageShift]
	if *page == nil {
		t.reserve(16 << pageShift)
		*page = make([]entry, 1<<pageShift)
	}
	return &(*page)[tile&(1<<pageShift-1)]
}

// visited returns the visit to a tile, or nil.
func (t *tileTable) visited(tile int) *visit {
	if page := t.pages[tile>>pageShift]; page != nil {
		return page[tile&(1<<pageShift-1)].visit
	}
	return nil
}

func (t *tileTable) forgetVisits() {
	for _, v := range t.visits[:t.used] {
		t.entry(v.tile).visit = nil
	}
	t.used, t.err = 0, nil
}

// visit returns that to a tile, which it makes if there is none.
func (t *tileTable) visit(tile int) *visit {
	e := t.entry(tile)
	if e.visit != nil {
		return e.visit
	}
	isNew := t.used == len(t.visits)
	if isNew {
		t.visits = append(t.visits, spareVisits.Get().(*visit))
	}
	v := t.visits[t.used]
	v.Reset(t.span, len(t.world.Moves))
	if isNew {
		t.reserve(v.Bytes())
	}
	v.tile, v.key, v.goals = tile, math.Inf(1), v.goals[:0]
	v.origin = t.first.Plus(grid.Offset{DRow: tile / t.cols, DCol: tile % t.cols}.Times(t.side))
	e.visit = v
	t.used++
	return v
}

const leastPatchesKept = 256

// claimPatch returns the patch for a tile, which may have yet to be loaded. It stays the tile's
// while it is inUse.
func (t *tileTable) claimPatch(tile int) *loaded {
	e := t.entry(tile)
	if e.patch == nil {
		e.patch = t.vacatePatch()
		e.patch.tile, e.patch.isLoaded = tile, false
	}
	e.patch.inUse = true
	return e.patch
}

func (t *tileTable) vacatePatch() *loaded {
	// There is room for a frontier round the whole grid, or for all of a small one.
	if len(t.patches) < max(leastPatchesKept, 3*(t.rows+t.cols)) {
		p := sparePatches.Get().(*loaded)
		p.reserved, t.patches = 0, append(t.patches, p)
		return p
	}
	for {
		p := t.patches[t.oldest]
		if t.oldest = (t.oldest + 1) % len(t.patches); !p.inUse {
			t.entry(p.tile).patch = nil
			return p
		}
	}
}

func (t *tileTable) releasePatch(p *loaded) {
	if p.inUse = false; p.Bytes() > p.reserved && t.reserve(p.Bytes()-p.reserved) {
		p.reserved = p.Bytes()
	}
}

func (t *tileTable) close() {
	for _, v := range t.visits {
		spareVisits.Put(v)
	}
	for _, p := range t.patches {
		sparePatches.Put(p)
	}
	t.account.Close()
}
