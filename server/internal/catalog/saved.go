package catalog

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/internal/work"
)

// buildPerLoad is about how many times as long as loading an index it takes to build.
const buildPerLoad = 10

func (m *compiled) owner(key cache.Key) store.IndexOwner {
	if m.named != nil {
		return store.MapOwner(m.named.name)
	}
	return store.GridOwner(key.Grid)
}

// patiencePerQuery is about the least that an index saves on a map whose own is slow to load.
const patiencePerQuery = 200 * time.Microsecond

// restoreOnFirstUse starts to load a saved index. A call waits for it only as long as its queries
// could gain, and then goes on without.
func (l *Lease) restoreOnFirstUse(p *Problem) {
	m := p.compiled
	if !l.catalog.config.SaveIndexes || m.soughtIndex.Load() {
		return
	}
	task := l.catalog.restore(m, p.mapEntry)
	task.Detach()
	defer task.Release()
	if p.Queries > 1 {
		l.outlasts(task, time.Duration(p.Queries)*patiencePerQuery)
	}
}

// restore starts to load the saved index of a compiled map, or joins the load under way. If
// there is none that suits, the map stays as it is.
func (c *Catalog) restore(m *compiled, entry *cache.Entry) *cache.Entry {
	key := taskOn(entry, "restore")
	return c.cache.Share(key, entry, c.task(func(l *Lease) error {
		defer m.soughtIndex.Store(true)
		v, began := m.current.Load(), time.Now()
		if v.isFresh() {
			return nil
		}
		l.use(m, v)
		err := c.config.Store.ReadIndex(l.ctx, m.owner(key), key.Rules, func(r io.Reader) error {
			_, err := v.ReadIndex(l.withoutTurns(), r)
			return err
		})
		switch {
		case err == nil:
			c.loads.Add(1)
			c.noteIndex(m, key.Rules, buildPerLoad*time.Since(began))
		case l.ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist):
			// A map's is usually just out of date.
			c.config.Logger.Debug("saved index not used", "id", key.Grid, "error", err)
		}
		return l.ctx.Err()
	}))
}

// save keeps the index that was built for a version, unless the map has moved on. A failure
// costs only a later build.
func (l *Lease) save(m *compiled, v *version, key cache.Key) {
	c := l.catalog
	if !c.config.SaveIndexes || m.named != nil && m.named.head.Load().Revision() != v.revision {
		return
	}
	err := l.meter.Reserve(store.WriteBytes)
	if err == nil {
		err = c.config.Store.SaveIndex(l.ctx, m.owner(key), key.Rules, func(w io.Writer) error { return v.WriteIndex(l.withoutTurns(), w) })
	}
	if err != nil && l.ctx.Err() == nil {
		c.config.Logger.Warn("index not saved", "id", key.Grid, "error", err)
	}
	// A delete may have looked for indexes just before this one was there.
	if ctx := context.WithoutCancel(l.ctx); c.isDeleted(ctx, m, key) {
		c.discardIndexes(ctx, m.owner(key))
	}
}

// isDeleted asks the store, and is false if that does not answer.
func (c *Catalog) isDeleted(ctx context.Context, m *compiled, key cache.Key) bool {
	if m.named == nil {
		exists, err := c.config.Store.Exists(ctx, key.Grid)
		return err == nil && !exists
	}
	head, err := c.config.Store.Advance(ctx, work.HostOf(ctx), m.named.head.Load())
	return err == nil && !head.Exists()
}

// discardIndexes follows a delete, even one that found nothing: that may be the repeat of
// one that was cut off.
func (c *Catalog) discardIndexes(ctx context.Context, owner store.IndexOwner) {
	if err := c.config.Store.DiscardIndexes(context.WithoutCancel(ctx), owner); err != nil {
		c.config.Logger.Warn("saved indexes not removed", "id", owner, "error", err)
	}
}

// withoutTurns returns a context for work that waits for the store as it goes.
func (l *Lease) withoutTurns() context.Context {
	l.meter.EndTurn()
	return work.WithHost(l.ctx, l.meter.WithoutTurns())
}
