// Package catalog finds the grids that calls give by id or by name. It keeps them and their
// compiled maps in memory, follows a named map's revisions, and builds an index for a map
// that is used enough.
package catalog

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/internal/work"
)

// Config sets up a Catalog. Every field is required.
type Config struct {
	Store     *store.Store
	Budget    *budget.Budget
	Scheduler *fair.Scheduler
	// DeleteLag is how long a cached grid is used before the store is asked whether another
	// replica has deleted or changed it.
	DeleteLag time.Duration
	// SaveIndexes keeps indexes in the store, and looks there before building one.
	SaveIndexes bool
	Logger      *slog.Logger
}

// A Catalog is safe for many goroutines.
type Catalog struct {
	config Config
	cache  *cache.Cache
	// building is set during a background build; there is one at a time.
	building      atomic.Bool
	builds, loads atomic.Int64
	compactions   sync.WaitGroup
	keys          keyMemo
}

// New returns a catalog with nothing in memory. The budget should call
// [Catalog.Evict] when short.
func New(config Config) *Catalog { return &Catalog{config: config, cache: cache.New(config.Budget)} }

// Close stops loads and index builds, and waits for them. The store stays open.
func (c *Catalog) Close() {
	c.awaitCompactions()
	c.cache.Close()
	c.compactions.Wait()
}

// Evict frees what was least recently used, and reports whether there was anything.
func (c *Catalog) Evict() bool { return c.cache.Evict() }

// Stats counts what is in memory, and events since the catalog was made.
type Stats struct {
	cache.Stats
	IndexBuilds, IndexLoads int64
}

// Stats returns the counts so far.
func (c *Catalog) Stats() Stats { return Stats{c.cache.Stats(), c.builds.Load(), c.loads.Load()} }

// load gives the cache's work a meter of its own, since it may outlive the call that
// started it.
func (c *Catalog) load(job func(context.Context, *fair.Meter) (cache.Value, error)) cache.Load {
	return func(ctx context.Context, account *budget.Account) (value cache.Value, err error) {
		meter := c.config.Scheduler.StartAdmitted(ctx, account)
		defer meter.Close()
		err = work.Safely(func() (err error) {
			value, err = job(work.WithHost(ctx, meter), meter)
			return err
		})
		return value, err
	}
}

// task is a load that makes no value, and has a lease of its own.
func (c *Catalog) task(job func(*Lease) error) cache.Load {
	return c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		lease := c.Lease(ctx, meter)
		defer lease.Release()
		return nil, job(&lease)
	})
}

// A Lease keeps what one call uses in memory, until it is released.
type Lease struct {
	catalog *Catalog
	ctx     context.Context
	meter   *fair.Meter
	entries []*cache.Entry
	uses    []use
}

// Lease begins a call's use of the catalog. The context must have the meter as its host.
func (c *Catalog) Lease(ctx context.Context, meter *fair.Meter) Lease {
	return Lease{catalog: c, ctx: ctx, meter: meter}
}

// Release ends the lease.
func (l *Lease) Release() {
	for _, u := range l.uses {
		u.end()
	}
	for _, entry := range l.entries {
		entry.Release()
	}
}

// await waits for a cache entry, and keeps it in use.
func (l *Lease) await(ctx context.Context, entry *cache.Entry) (value cache.Value, err error) {
	l.entries = append(l.entries, entry)
	if entry.IsLoaded() { // as nearly always, and then there is no wait to time
		l.meter.EndTurn()
		return entry.Wait(context.WithoutCancel(ctx))
	}
	err = l.meter.Idle(func() error {
		value, err = entry.Wait(ctx)
		return err
	})
	return value, err
}
