package overlay

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/grid"
)

// A layout cuts a grid into tiles. Nodes are the cells in bands along each tile's top and
// left, as wide as a move's reach. A tile's patch is the tile with the bands below it and to
// its right, so every move lies within a patch, and none enters one but from its border.
type layout struct {
	side, band int
	// span is a patch's side.
	span int
	// There is a spare row and column of tiles, to own the last patches' far borders.
	tileRows, tileCols int
	// A tile has room for 1<<slotShift nodes.
	slotShift uint
	slots     []slot
	// border is clockwise, so that neighbours in it have similar paths.
	border []borderCell
	// fromFirst is by place in border: its node, less that of the patch's top left cell.
	fromFirst [mostBorder]node
	// placeAt gives each cell on a patch's border its place.
	placeAt [sweep.MostSpan][sweep.MostSpan]uint8
}

const (
	// MostSide keeps a patch's rows within a word, and its places within a byte.
	MostSide   = sweep.MostSpan - grid.NearReach
	mostBorder = 256
)

// A tileAt is a tile's position, counted in tiles.
type tileAt struct{ row, col int32 }

// A slot is one of the nodes that each tile owns.
type slot struct {
	grid.Offset
	// patches are those with the node on their border.
	patches []membership
}

type membership struct {
	// The patch's tile is this many up and left of the node's owner.
	up, left uint8
	place    uint8
}

type borderCell struct {
	sweep.Spot
	// The node's owner is this many down and right of the patch's tile.
	down, right uint8
	slot        uint8
}

func newLayout(w *grid.World, side int) layout {
	l := layout{side: side, band: w.MoveReach(), span: side + w.MoveReach()}
	l.tileRows, l.tileCols = (w.Height+side-1)/side+1, (w.Width+side-1)/side+1
	slotAt := map[grid.Offset]int{}
	for cell := range l.span * l.span {
		row, col := cell/l.span, cell%l.span
		inTile := grid.Offset{DRow: row % side, DCol: col % side}
		if min(inTile.DRow, inTile.DCol) >= l.band {
			continue
		}
		if row < side && col < side {
			slotAt[inTile], l.slots = len(l.slots), append(l.slots, slot{Offset: inTile})
		}
		l.border = append(l.border, borderCell{sweep.Spot{Row: uint8(row), Col: uint8(col)}, uint8(row / side), uint8(col / side), uint8(slotAt[inTile])})
	}
	l.slotShift = uint(bits.Len(uint(max(len(l.slots), chunkNodes) - 1)))
	slices.SortStableFunc(l.border, func(a, b borderCell) int { return cmp.Compare(l.bearing(a), l.bearing(b)) })
	for place, b := range l.border {
		l.placeAt[b.Row][b.Col], l.fromFirst[place] = uint8(place), l.node(tileAt{}, b)
		l.slots[b.slot].patches = append(l.slots[b.slot].patches, membership{b.down, b.right, uint8(place)})
	}
	return l
}

func (l *layout) bearing(b borderCell) float64 {
	middle := float64(l.span-1) / 2
	return math.Atan2(float64(b.Row)-middle, float64(b.Col)-middle)
}

func (l *layout) tileOf(c grid.Cell) tileAt {
	return tileAt{int32(c.Row / l.side), int32(c.Col / l.side)}
}

func (l *layout) origin(t tileAt) grid.Cell {
	return grid.Cell{Row: int(t.row) * l.side, Col: int(t.col) * l.side}
}

// spotOf returns where a cell is in the patch of its own tile.
func (l *layout) spotOf(c grid.Cell) sweep.Spot {
	return sweep.Spot{Row: uint8(c.Row % l.side), Col: uint8(c.Col % l.side)}
}

func (l *layout) tileIndex(t tileAt) int { return int(t.row)*l.tileCols + int(t.col) }

// patchesOver returns the tiles whose patches overlap a rectangle.
func (l *layout) patchesOver(r grid.Rect) grid.Rect {
	return grid.Rect{
		Top: max(r.Top-l.band, 0) / l.side, Left: max(r.Left-l.band, 0) / l.side,
		Bottom: min((r.Bottom-1)/l.side+1, l.tileRows-1), Right: min((r.Right-1)/l.side+1, l.tileCols-1),
	}
}

// patch returns the tile of a patch that a node borders, unless that is off the grid.
func (m membership) patch(owner tileAt) (t tileAt, ok bool) {
	t = tileAt{owner.row - int32(m.up), owner.col - int32(m.left)}
	return t, t.row >= 0 && t.col >= 0
}

// A node is a tile's row in its high half, and a place in that row's nodes in its low one.
type node uint32

func (l *layout) node(patch tileAt, b borderCell) node {
	return node(patch.row+int32(b.down))<<nodeRowShift | node(patch.col+int32(b.right))<<l.slotShift | node(b.slot)
}

const nodeRowShift = 20

func (n node) row() int   { return int(n >> nodeRowShift) }
func (n node) inRow() int { return int(n & (1<<nodeRowShift - 1)) }

func (l *layout) locate(n node) (owner tileAt, s *slot) {
	return tileAt{int32(n.row()), int32(n.inRow() >> l.slotShift)}, &l.slots[n&(1<<l.slotShift-1)]
}

func (l *layout) cellOf(n node) grid.Cell {
	owner, s := l.locate(n)
	return l.origin(owner).Plus(s.Offset)
}
