package catalog

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

// confirmWait is how long a slow store can hold up a call on a cached grid.
const confirmWait = time.Second

// A storedGrid is a grid in the cache.
type storedGrid struct {
	pathfind.Grid
	// confirmed is when the store last had the grid, or failed to say.
	confirmed atomic.Pointer[time.Time]
}

func (g *storedGrid) Bytes() int64 { return int64(len(g.Cells)) }

// Cells returns a stored grid, or a named map with the revision that it is at. The cells stay
// in memory until the lease ends, and must not be changed.
func (l *Lease) Cells(source Source) (_ pathfind.Grid, revision uint64, _ error) {
	if source.Name == "" {
		g, _, err := l.storedGrid(source.ID)
		return g, 0, err
	}
	m, _, _, err := l.openName(source.Name, source.Revision)
	if err != nil {
		return pathfind.Grid{}, 0, err
	}
	return l.cells(m)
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

func (l *Lease) storedGrid(id string) (pathfind.Grid, *cache.Entry, error) {
	g, entry, err := l.confirmedGrid(id)
	if errors.Is(err, store.ErrNotFound) {
		// The look-up that this call joined may be older than a PutGrid.
		g, entry, err = l.confirmedGrid(id)
	}
	if err != nil {
		return pathfind.Grid{}, nil, err
	}
	l.meter.Account().Pin(g.Bytes())
	return g.Grid, entry, nil
}

func (l *Lease) confirmedGrid(id string) (*storedGrid, *cache.Entry, error) {
	entry := l.catalog.cache.Get(cache.Key{Grid: id, Kind: "grid"}, nil, l.catalog.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		loaded := new(storedGrid)
		loaded.confirmed.Store(new(time.Now()))
		var err error
		loaded.Grid, err = l.catalog.config.Store.Get(ctx, meter.WithoutTurns(), id)
		return loaded, err
	}))
	value, err := l.await(l.ctx, entry)
	if err != nil {
		return nil, nil, err
	}
	g := value.(*storedGrid)
	return g, entry, l.confirm(id, g)
}

// confirm fails if another replica deleted the grid over DeleteLag ago. It asks
// the store ahead of time, so calls on a busy grid never wait for the answer.
// While the store does not answer, the grid is taken to be there.
func (l *Lease) confirm(id string, g *storedGrid) error {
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
