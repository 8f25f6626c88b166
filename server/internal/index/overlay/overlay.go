// Package overlay is an index for any weights, which an edit changes only where it falls.
//
// The grid is cut into tiles, and the cheapest paths across each are found beforehand, from
// border to border. A search then steps from one tile's border to the next (Holzer, Schulz
// and Wagner, Engineering Multilevel Overlay Graphs for Shortest-Path Queries, 2008), guided
// by the costs between those borders and some landmarks (Goldberg and Harrelson, 2005).
//
// It is exact because any path falls into pieces that each lie in one tile, and the
// landmarks' bounds are consistent. A tile that has changed is flooded instead, until
// that has cost as much as finding its paths again. Bounds outlast any change that makes
// ground dearer. After one that makes it cheaper, each is repaired before its next use.
package overlay

import (
	"slices"
	"sync"
	"sync/atomic"

	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/grid"
)

// Supports is what the index is exact under.
const Supports = sweep.FloodSupports | grid.ManyGoals

// An Overlay indexes one world. It is safe for concurrent use, and shares with the overlays
// of edited worlds all that the edits left alone.
type Overlay struct {
	*lineage
	world *grid.World
	// worlds and heuristics are by direction. The latter have not been aimed.
	worlds     [2]*grid.World
	heuristics [2]heuristic.Heuristic
	tiles      [][]*tile
	landmarks  *landmarks
}

// A lineage is what an overlay has in common with its edited successors.
type lineage struct {
	layout
	// Landmarks count costs in ticks. A tick is a power of two, so that converting is exact.
	tick  float64
	bytes int64
	// credit is the effort that searches have set aside for repairing landmarks.
	credit    atomic.Int64
	searchers sync.Pool
}

type tile struct {
	// table is nil until a changed tile has been flooded often enough to repay it.
	table   atomic.Pointer[arcTable]
	flooded atomic.Int64 // rows
	// cheapened is the landmarks' revision when an edit last made the tile cheaper.
	cheapened int64
}

func (o *Overlay) setWorld(w *grid.World) {
	back := w.Reversed()
	if o.world == nil || o.world.Prices != w.Prices {
		o.heuristics = [2]heuristic.Heuristic{heuristic.New(w), heuristic.New(back)}
	}
	o.world, o.worlds = w, [2]*grid.World{w, back}
}

func (o *Overlay) tile(t tileAt) *tile { return o.tiles[t.row][t.col] }

// Bytes returns about how much memory the overlay holds.
func (o *Overlay) Bytes() int64 { return o.bytes }

// ChangedBetween returns about how many tiles on the line between two cells would need flooding.
func (o *Overlay) ChangedBetween(a, b grid.Cell) (tiles int) {
	way := a.To(b)
	stops := 1 + way.Reach()/o.side
	for i := range stops + 1 {
		if o.tile(o.tileOf(a.Plus(grid.Offset{DRow: way.DRow * i / stops, DCol: way.DCol * i / stops}))).table.Load() == nil {
			tiles++
		}
	}
	return tiles
}

// Edited returns the overlay of a world that differs from o's only in some areas, in time
// that follows their size.
func (o *Overlay) Edited(w *grid.World, areas []grid.Rect) *Overlay {
	next := new(*o)
	next.setWorld(w)
	next.tiles = slices.Clone(o.tiles)
	for _, area := range areas {
		change := w.ChangeFrom(o.world, area)
		if change == (grid.Change{}) {
			continue
		}
		cheaper := change.Cheaper > 0
		if cheaper && next.landmarks == o.landmarks {
			next.landmarks = o.landmarks.outdated(next)
		}
		over := o.patchesOver(area.Grown(w.ClearReach(), w.ClearReach()))
		for row := over.Top; row < over.Bottom; row++ {
			next.replaceTiles(o, row, over.Left, over.Right, cheaper)
		}
	}
	return next
}

// replaceTiles gives a draft tiles of its own, without arcs, in part of a row.
func (o *Overlay) replaceTiles(old *Overlay, row, left, right int, cheaper bool) {
	if &o.tiles[row][0] == &old.tiles[row][0] {
		o.tiles[row] = slices.Clone(old.tiles[row])
	}
	for col := left; col < right; col++ {
		if t := o.tiles[row][col]; t == old.tiles[row][col] {
			o.tiles[row][col] = &tile{cheapened: t.cheapened}
		}
		if cheaper {
			o.tiles[row][col].cheapened, o.landmarks.cheapenedRows[row] = o.landmarks.revision, o.landmarks.revision
		}
	}
}
