// Package cache keeps what is worked out from stored grids, within a share of
// the memory budget. An entry in use stays charged and is never evicted; of the
// rest, the least recently used goes first.
package cache

import (
	"container/list"
	"context"
	"sync"

	"example.com/gridpath/server/internal/limits/budget"
)

// A Key names an entry: a stored grid, and what was derived from it.
type Key struct {
	Grid, Kind, Rules string
	// Of ties a task to one entry, and not to a later one under the same key.
	Of *Entry
}

// A Value knows its size, which may grow.
type Value interface{ Bytes() int64 }

// A Load makes a value, on a goroutine of its own. It reserves working memory
// from the account and gives all of it back; the cache then charges the value.
type Load func(ctx context.Context, account *budget.Account) (Value, error)

// Stats counts a cache's entries, and its events since it was made.
type Stats struct{ Entries, Hits, Misses, Evictions int64 }

// A Cache is safe for many goroutines.
type Cache struct {
	budget *budget.Budget
	ctx    context.Context
	stop   context.CancelFunc
	loads  sync.WaitGroup

	mu      sync.Mutex
	entries map[Key]*Entry
	unused  list.List // of *Entry, the least recently used first
	stats   Stats
}

// New returns an empty cache. The budget should call [Cache.Evict] when short.
func New(b *budget.Budget) *Cache {
	ctx, stop := context.WithCancel(context.Background())
	return &Cache{budget: b, ctx: ctx, stop: stop, entries: map[Key]*Entry{}}
}

// Get returns the entry for a key, and starts to load it if there is none. The
// caller waits for the entry and then releases it. A load is cancelled once all
// its callers have left, and a failed one is not kept.
//
// An entry keeps its parent, which may be nil, in use for as long as it lives.
func (c *Cache) Get(key Key, parent *Entry, load Load) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		c.stats.Hits++
		return e.retain()
	}
	c.stats.Misses++
	return c.start(key, parent, load, true)
}

// Peek returns a key's value if it is loaded, or else nil. It is no use of the entry.
func (c *Cache) Peek(key Key) Value {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		return e.value
	}
	return nil
}

// Hold returns a key's entry, in use, if it is loaded and the cache is open, or else nil.
func (c *Cache) Hold(key Key) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil && e.value != nil && c.ctx.Err() == nil {
		return e.retain()
	}
	return nil
}

// Share is like Get for a task that callers do together, but whose result is
// not kept for those who come later.
func (c *Cache) Share(key Key, parent *Entry, task Load) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		return e.retain()
	}
	return c.start(key, parent, task, false)
}

func (c *Cache) start(key Key, parent *Entry, load Load, keep bool) *Entry {
	ctx, cancel := context.WithCancelCause(c.ctx)
	e := &Entry{cache: c, key: key, account: c.budget.CacheAccount(), cancel: cancel, done: make(chan struct{}), users: 1}
	e.err = c.ctx.Err()
	if e.err != nil {
		close(e.done)
		return e
	}
	if parent != nil {
		e.parent = parent.retain()
		e.account.Pin(parent.footprint())
	}
	c.entries[key] = e
	e.loading = true
	e.retain()
	c.loads.Go(func() {
		defer e.Release()
		value, err := load(ctx, e.account)
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		e.finish(value, err, keep)
	})
	return e
}

// Drop forgets every entry for a grid, and fails its loads with the given error.
// Entries in use stay valid until they are released.
func (c *Cache) Drop(grid string, cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, e := range c.entries {
		if key.Grid == grid {
			e.cancel(cause)
			e.forget()
		}
	}
}

// ForgetAll is like Drop, but lets loads finish for those who are waiting.
func (c *Cache) ForgetAll(grid string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, e := range c.entries {
		if key.Grid == grid {
			e.forget()
		}
	}
}

// Forget is like ForgetAll for one key.
func (c *Cache) Forget(key Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		e.forget()
	}
}

// Evict frees the least recently used entry, and reports whether there was one.
func (c *Cache) Evict() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.evict()
}

func (c *Cache) evict() bool {
	oldest := c.unused.Front()
	if oldest == nil {
		return false
	}
	c.stats.Evictions++
	oldest.Value.(*Entry).forget()
	return true
}

// Stats returns the counts so far.
func (c *Cache) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := c.stats
	stats.Entries = int64(len(c.entries))
	return stats
}

// Close cancels all loads and waits for them to end.
func (c *Cache) Close() {
	c.mu.Lock()
	c.stop()
	c.mu.Unlock()
	c.loads.Wait()
}
