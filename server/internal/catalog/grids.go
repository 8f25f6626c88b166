package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

// confirmWait is how long a slow store can hold up a call on a cached grid.
const confirmWait = time.Second

// A storedGrid is a grid in the cache. Only compiling and reading it back keep it in use, so it
// can be evicted from under its compiled maps.
type storedGrid struct {
	pathfind.Grid
	// presence is nil for a map's base.
	presence *presence
}

func (g *storedGrid) Bytes() int64 { return store.GridBytes(g.Grid) }

// A presence is what every call needs to know of a stored grid.
type presence struct {
	outline pathfind.Outline
	// confirmed is when the store last had the grid, or failed to say.
	confirmed atomic.Pointer[time.Time]
}

func (*presence) Bytes() int64 { return 0 }

func newStoredGrid(g pathfind.Grid, confirmed time.Time) *storedGrid {
	p := &presence{outline: g.Outline()}
	p.confirmed.Store(&confirmed)
	return &storedGrid{g, p}
}

func cellsKey(id string) cache.Key { return cache.Key{Grid: id, Kind: "cells"} }

// Cells returns a stored grid, or a named map with the revision that it is at. The cells stay
// in memory until the lease ends, and must not be changed.
func (l *Lease) Cells(source Source) (_ pathfind.Grid, revision uint64, _ error) {
	if source.Name == "" {
		if _, _, err := l.openID(source.ID); err != nil {
			return pathfind.Grid{}, 0, err
		}
		g, err := l.storedGrid(source.ID)
		if err != nil {
			return pathfind.Grid{}, 0, err
		}
		return g.Grid, 0, nil
	}
	m, _, _, err := l.openName(source.Name, source.Revision)
	if err != nil {
		return pathfind.Grid{}, 0, err
	}
	return l.cells(m)
}

// Edited returns a grid with valid edits made, and leaves g's cells as they are.
func (l *Lease) Edited(g pathfind.Grid, edits []pathfind.Edit) (pathfind.Grid, error) {
	if len(edits) == 0 {
		return g, nil
	}
	copied := max(int64(g.Width*g.Height), store.GridBytes(pathfind.Grid{Weights: g.Weights}))
	if err := cmp.Or(l.meter.Reserve(copied), l.meter.Queue()); err != nil {
		return g, err
	}
	g.Cells, g.Weights = slices.Clone(g.Cells), slices.Clone(g.Weights)
	err := g.Apply(edits...)
	return g, err
}

// Keep caches a grid of weights that has just been stored, since reading it back and checking it
// would add half to the time of its first field. That takes a second copy, so it passes over a large one.
func (l *Lease) Keep(id string, bands store.Bands) {
	const shareOfCache = 64
	c := l.catalog
	if len(bands[0].Weights) == 0 || bands.Bytes() > c.config.Budget.CacheLimit()/shareOfCache {
		return
	}
	entry := c.cache.Get(cellsKey(id), nil, c.load(func(_ context.Context, meter *fair.Meter) (cache.Value, error) {
		if err := meter.Reserve(bands.Bytes()); err != nil {
			return nil, err
		}
		// It is unconfirmed, as a delete may have come since the put.
		return newStoredGrid(bands.JoinWeights(), time.Time{}), nil
	}))
	_, _ = l.await(l.ctx, entry) // After a failure it is read from the store.
}

// Delete removes a grid, and all that was made from it.
func (c *Catalog) Delete(ctx context.Context, id string) error {
	err := c.config.Store.Delete(ctx, id)
	if err == nil || errors.Is(err, store.ErrNotFound) {
		c.cache.Drop(id, store.ErrNotFound)
		c.discardIndexes(ctx, store.GridOwner(id))
	}
	return err
}

// storedGrid keeps a grid's cells in memory until the lease ends.
func (l *Lease) storedGrid(id string) (*storedGrid, error) {
	c := l.catalog
	value, err := l.await(l.ctx, c.cache.Get(cellsKey(id), nil, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		asked := time.Now()
		g, err := c.config.Store.Get(ctx, meter.WithoutTurns(), id)
		return newStoredGrid(g, asked), err
	})))
	if err != nil {
		return nil, err
	}
	l.meter.Account().Pin(value.Bytes())
	return value.(*storedGrid), nil
}

// openID finds a stored grid, and the entry that its compiled maps depend on.
func (l *Lease) openID(id string) (pathfind.Outline, *cache.Entry, error) {
	outline, entry, err := l.confirmedGrid(id)
	if errors.Is(err, store.ErrNotFound) {
		// The look-up that this call joined may be older than a PutGrid.
		return l.confirmedGrid(id)
	}
	return outline, entry, err
}

func (l *Lease) confirmedGrid(id string) (pathfind.Outline, *cache.Entry, error) {
	c := l.catalog
	entry := c.cache.Get(cache.Key{Grid: id, Kind: "grid"}, nil, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		lease := c.Lease(ctx, meter)
		defer lease.Release()
		g, err := lease.storedGrid(id)
		if err != nil {
			return nil, err
		}
		return g.presence, nil
	}))
	value, err := l.await(l.ctx, entry)
	if err != nil {
		return pathfind.Outline{}, nil, err
	}
	p := value.(*presence)
	return p.outline, entry, l.confirm(id, p)
}

// confirm fails if another replica deleted the grid over DeleteLag ago. It asks
// the store ahead of time, so calls on a busy grid never wait for the answer.
// While the store does not answer, the grid is taken to be there.
func (l *Lease) confirm(id string, g *presence) error {
	age := time.Since(*g.confirmed.Load())
	if age < l.catalog.config.DeleteLag/2 {
		return nil
	}
	check := l.catalog.cache.Share(cache.Key{Grid: id, Kind: "check"}, nil, l.catalog.load(func(ctx context.Context, _ *fair.Meter) (cache.Value, error) {
		asked := time.Now()
		if exists, err := l.catalog.config.Store.Exists(ctx, id); err != nil {
			asked = time.Now()
		} else if !exists {
			l.catalog.cache.Drop(id, store.ErrNotFound)
			return nil, store.ErrNotFound
		}
		g.confirmed.Store(&asked)
		return nil, nil
	}))
	check.Detach()
	if age < l.catalog.config.DeleteLag {
		check.Release()
		return nil
	}
	ctx, cancel := context.WithTimeout(l.ctx, confirmWait)
	defer cancel()
	_, err := l.await(ctx, check)
	if errors.Is(err, context.DeadlineExceeded) && l.ctx.Err() == nil {
		g.confirmed.Store(new(time.Now()))
		return nil
	}
	return err
}
