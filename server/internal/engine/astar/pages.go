package astar

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Nothing is kept for a tile until a search reaches it, so memory follows the search
// and not the grid.
const (
	// A move ends at most this many tiles away.
	tileReach  = 64 / grid.TileSide
	aroundSide = 2*tileReach + 1
)

// A tile holds what the world says about its cells, and outlives a search.
type tile struct {
	origin grid.Cell
	around [aroundSide * aroundSide]*tile // filled in as they are needed
	pages  []*page                        // by layer
	// A cell weighs what weights says or, if that is nil, what its value does.
	values  *[grid.TileCells]uint8
	weights *[grid.TileCells]float64
	// legal[m/8] has bit m%8 set for the cells that move m can be made from. It is
	// nil until the tile's first expansion.
	legal [][grid.TileCells]uint8
	// spareLegal is the memory that legal had in the tile's last use.
	spareLegal [][grid.TileCells]uint8

	// This many rows and columns lie on the grid.
	rows, cols uint
	// heights is nil unless climbing costs, and linked, by row, unless links leave the tile.
	heights *[grid.TileCells]float64
	linked  *[grid.TileSide]uint32
}

// A page holds one search's states for one layer of a tile. A state's number is
// page.first plus its cell's index.
type page struct {
	tile  *tile
	layer int
	first uint32
	// steps has the one that reached each state, in a trace. Beside a textbookLayer, it has the one
	// that expanded it.
	steps *[grid.TileCells]uint32
	// For the fast path, set on the page's first expansion.
	legal, values    *[grid.TileCells]uint8
	weights          *[grid.TileCells]float64
	rowGaps, colGaps [grid.TileSide]int32

	cost  [grid.TileCells]float64
	marks [grid.TileCells]mark
}

// A mark's low bits are the way back: the parent's layer when turns matter, and otherwise the
// move that arrived. After a whole run, its length less one is above the layer.
type mark uint16

const (
	wayBack   mark = 1<<14 - 1
	noWayBack      = wayBack
	byLink         = wayBack - 1
	waiting   mark = 1 << 14
	isGoal    mark = 1 << 15

	runShift = 8
)

var (
	sparePages    = sync.Pool{New: func() any { return new(page) }}
	spareTiles    = sync.Pool{New: func() any { return new(tile) }}
	uniformValues [grid.TileCells]uint8
	unreached     = [grid.TileCells]float64(slices.Repeat([]float64{math.Inf(1)}, grid.TileCells))
)

// stateTable maps states to pages.
type stateTable struct {
	world *grid.World
	meter *work.Account
	pace  work.Pacer
	layering
	tiles map[grid.Cell]*tile
	// pages[:used] belong to this search, and the rest are spare.
	pages []*page
	used  int
	// goals holds the placeOf each goal, sorted.
	goals      []int
	keepsSteps bool

	tileBytes int64
	// The first failure is kept here, so that the inner loop need not look.
	err error
}

// full stands in for a page that there was no memory for. Nothing improves on its
// costs, so it is never written to.
var full = page{tile: &tile{values: &uniformValues}, cost: [grid.TileCells]float64(slices.Repeat([]float64{-1}, grid.TileCells))}

func (t *stateTable) reserve(bytes int64) bool {
	if t.err == nil {
		t.err = t.meter.Reserve(bytes)
	}
	return t.err == nil
}

// reset forgets all states, and the tiles too once they have piled up.
func (t *stateTable) reset(goals []grid.Cell, keepsSteps bool) {
	for _, p := range t.pages[:t.used] {
		p.tile.pages[p.layer], p.tile = nil, nil
	}
	const keepTileBytes = 16 << 20
	if t.tileBytes > keepTileBytes {
		clear(t.tiles)
		t.meter.Release(t.tileBytes)
		t.tileBytes = 0
	}
	t.used, t.keepsSteps, t.err, t.goals = 0, keepsSteps, nil, t.goals[:0]
	for _, goal := range goals {
		t.goals = append(t.goals, placeOf(goal))
	}
	slices.Sort(t.goals)
	t.goals = slices.Compact(t.goals)
}

func (t *stateTable) close() {
	for _, p := range t.pages {
		p.tile, p.steps, p.legal, p.values, p.weights = nil, nil, nil, nil, nil
		sparePages.Put(p)
	}
	for _, used := range t.tiles {
		clear(used.pages)
		*used = tile{pages: used.pages[:0], spareLegal: used.legal[:0]}
		spareTiles.Put(used)
	}
	t.pages, t.used, t.tiles = nil, 0, nil
	t.meter.Close()
}

// placeOf numbers cells so that those of a tile are consecutive.
func placeOf(c grid.Cell) int {
	return (c.Row>>grid.TileShift<<16|c.Col>>grid.TileShift)*grid.TileCells + grid.IndexInTile(c.Row, c.Col)
}

func originOf(c grid.Cell) grid.Cell {
	return grid.Cell{Row: c.Row &^ grid.TileMask, Col: c.Col &^ grid.TileMask}
}

func (t *tile) weight(index int, valueWeights *[256]float64) float64 {
	if t.weights != nil {
		return t.weights[index]
	}
	return valueWeights[t.values[index]]
}

func (p *page) cell(index int) grid.Cell { return place{p.tile, index}.cell() }

func (t *stateTable) locate(state uint32) (p *page, index int) {
	return t.pages[state/grid.TileCells], int(state % grid.TileCells)
}

// pageAt returns the page for a cell's state in a layer.
func (t *stateTable) pageAt(c grid.Cell, layer int) *page { return t.pageOf(t.tileAt(c), layer) }

// pageBeside returns the page for a position counted from a tile's origin.
func (t *stateTable) pageBeside(from *tile, row, col, layer int) *page {
	link := &from.around[(row>>grid.TileShift+tileReach)*aroundSide+col>>grid.TileShift+tileReach]
	if *link == nil {
		*link = t.tileAt(from.origin.Plus(grid.Offset{DRow: row, DCol: col}))
	} else if p := (*link).pages[layer]; p != nil {
		return p
	}
	return t.pageOf(*link, layer)
}

// placeBeside returns a position counted from a tile's origin, which may lie past a seam.
func (t *stateTable) placeBeside(from *tile, row, col int) place {
	at := t.world.Wrap(from.origin.Plus(grid.Offset{DRow: row, DCol: col}))
	index, away := grid.IndexInTile(at.Row, at.Col), from.origin.To(originOf(at))
	if away.Reach() > tileReach*grid.TileSide {
		return place{t.tileAt(at), index}
	}
	link := &from.around[(away.DRow>>grid.TileShift+tileReach)*aroundSide+away.DCol>>grid.TileShift+tileReach]
	if *link == nil {
		*link = t.tileAt(at)
	}
	return place{*link, index}
}

// allows reports whether a move is legal from a place.
func (t *stateTable) allows(at place, move int) bool {
	return at.tile != nil && t.legalIn(at.tile)[move>>3][uint(at.index)%grid.TileCells]>>(move&7)&1 != 0
}

func (t *stateTable) legalIn(in *tile) [][grid.TileCells]uint8 {
	if in.legal == nil {
		t.findLegalMoves(in)
	}
	return in.legal
}

// tileAt returns the tile around a cell, or nil if there is no memory for it.
func (t *stateTable) tileAt(c grid.Cell) *tile {
	origin := originOf(c)
	if found := t.tiles[origin]; found != nil {
		return found
	}
	const mapEntryBytes = 64
	bytes := int64(unsafe.Sizeof(tile{})) + int64(8*t.layers+t.moveGroups()*grid.TileCells+mapEntryBytes)
	w := t.world
	spellsOutWeights := w.Traits().Any(grid.Irregular) && (w.FineWeights() == nil || w.Uniform())
	if spellsOutWeights {
		bytes += 8 * grid.TileCells
	}
	if !t.reserve(bytes) {
		return nil
	}
	t.tileBytes += bytes
	made := spareTiles.Get().(*tile)
	made.origin, made.pages, made.values = origin, append(made.pages, make([]*page, t.layers)...), &uniformValues
	switch {
	case spellsOutWeights:
		made.weights = new([grid.TileCells]float64)
		for row := range grid.TileSide {
			w.Weights(origin.Plus(grid.Offset{DRow: row}), made.weights[row*grid.TileSide:][:grid.TileSide])
		}
	case w.Uniform():
	case w.FineWeights() != nil:
		made.weights = w.FineWeights().Tile(origin)
	default:
		made.values = w.Values.Tile(origin)
	}
	made.rows, made.cols = uint(min(w.Height-origin.Row, grid.TileSide)), uint(min(w.Width-origin.Col, grid.TileSide))
	if w.Traits().Any(grid.ClimbCosts) {
		made.heights = w.Heights.Tile(origin)
	}
	t.tiles[origin] = made
	return made
}

func (t *stateTable) moveGroups() int { return (len(t.world.Moves) + 7) / 8 }

func (t *stateTable) pageOf(in *tile, layer int) *page {
	if in == nil {
		return &full
	}
	if p := in.pages[layer]; p != nil {
		return p
	}
	if t.used == len(t.pages) && !t.addPage() {
		return &full
	}
	p := t.pages[t.used]
	if t.keepsSteps && p.steps == nil {
		if !t.reserve(int64(unsafe.Sizeof(*p.steps))) {
			return &full
		}
		p.steps = new([grid.TileCells]uint32)
	}
	p.tile, p.legal, p.layer, p.first = in, nil, layer, uint32(t.used*grid.TileCells)
	p.cost, p.marks = unreached, [grid.TileCells]mark{}
	start := placeOf(in.origin)
	for i, _ := slices.BinarySearch(t.goals, start); i < len(t.goals) && t.goals[i] < start+grid.TileCells && t.mayEndRun(layer); i++ {
		p.marks[t.goals[i]-start] = isGoal
	}
	in.pages[layer] = p
	t.used++
	t.spend(4 * grid.TileCells)
	return p
}

func (t *stateTable) addPage() bool {
	const maxPages = (1 << 32) / grid.TileCells
	if len(t.pages) == maxPages && t.err == nil {
		t.err = ErrTooManyStates
	}
	const pageBytes = 10880 // the allocator's size class
	if !t.reserve(pageBytes) {
		return false
	}
	t.pages = append(t.pages, sparePages.Get().(*page))
	return true
}

// findLegalMoves fills in a tile's legal moves.
func (t *stateTable) findLegalMoves(in *tile) {
	in.legal = slices.Grow(in.spareLegal, t.moveGroups())[:t.moveGroups()]
	for group := range in.legal {
		t.world.LegalMasks(8*group, in.origin, &in.legal[group])
	}
	for row := 0; row < grid.TileSide && len(t.world.Links) > 0; row++ {
		for _, link := range t.world.LinksFrom(in.origin.Plus(grid.Offset{DRow: row}), grid.TileSide) {
			if in.linked == nil {
				in.linked = new([grid.TileSide]uint32)
			}
			in.linked[row] |= 1 << (t.world.Links[link].From.Col & grid.TileMask)
		}
	}
	for _, m := range t.world.Moves {
		t.spend(8 * grid.TileSide * (2 + len(m.Clear)))
	}
}

// spend paces the making of pages and tiles, which long leaps do at every step.
func (t *stateTable) spend(effort int) {
	if t.err == nil {
		t.err = t.pace.Spend(effort)
	}
}
