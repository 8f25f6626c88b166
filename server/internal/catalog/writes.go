package catalog

import (
	"context"
	"errors"
	"time"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/store"
)

const (
	// compactionRetryDelay is the pause after a compaction fails.
	compactionRetryDelay = 5 * time.Second
	// compactionGrace is how long a catalog that is closing waits for compactions. Without
	// it, programs that each make one write and exit would never finish one.
	compactionGrace = 2 * time.Second
)

// Write makes a write to a named map, and returns its revision. Later calls see it.
func (l *Lease) Write(name string, write store.Write) (revision uint64, err error) {
	revision, err = l.write(name, write)
	if deletes := write.Grid == nil && len(write.Edits) == 0; deletes && (err == nil || errors.Is(err, store.ErrNoMap)) {
		l.catalog.discardIndexes(l.ctx, store.MapOwner(name))
	}
	return revision, err
}

func (l *Lease) write(name string, write store.Write) (revision uint64, err error) {
	m, entry, err := l.namedMap(name)
	if err == nil {
		defer l.catalog.compact(m, entry, write.Grid == nil && len(write.Edits) == 0)
		err = l.meter.Idle(func() (err error) {
			revision, err = l.writeInTurn(m, write)
			return err
		})
	}
	if errors.Is(err, store.ErrDamaged) && len(write.Edits) == 0 && write.IfRevision == nil {
		return l.heal(name, m, write)
	}
	return revision, err
}

func (l *Lease) writeInTurn(m *namedMap, write store.Write) (uint64, error) {
	if err := takeTurn(l.ctx, m.writing); err != nil {
		return 0, err
	}
	defer func() { <-m.writing }()
	began, from := time.Now(), m.head.Load()
	next, revision, err := l.catalog.config.Store.WriteMap(l.ctx, l.meter.WithoutTurns(), from, write)
	if next != from {
		l.catalog.publish(m, from, next)
		m.confirm(began)
	}
	return revision, err
}

func takeTurn(ctx context.Context, turn chan struct{}) error {
	select {
	case turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// heal replaces or deletes a map whose log is damaged. If it could not be opened, m is nil.
func (l *Lease) heal(name string, m *namedMap, write store.Write) (revision uint64, err error) {
	var head *store.Head
	err = l.meter.Idle(func() (err error) {
		head, revision, err = l.catalog.config.Store.HealMap(l.ctx, l.meter.WithoutTurns(), name, write)
		if err == nil {
			_ = l.catalog.config.Store.Clean(l.ctx, head) // It is logged, and the next compaction tries again.
		}
		return err
	})
	if err == nil && m != nil {
		l.catalog.publish(m, nil, head)
	}
	return revision, err
}

// compact starts to shorten a map's log in the background, if that is due or forced.
func (c *Catalog) compact(m *namedMap, entry *cache.Entry, force bool) {
	head := m.head.Load()
	due := head.NeedsCheckpoint() || force && head.Revision() > 0
	if !due || time.Now().Unix() < m.nextCompaction.Load() || m.compacting.Swap(true) {
		return
	}
	task := c.cache.Share(nameKey(m.name, "compact"), entry, c.task(func(l *Lease) error { return l.compact(m) }))
	c.compactions.Go(func() {
		defer task.Release()
		_, err := task.Wait(context.Background())
		if err != nil && !errors.Is(err, context.Canceled) {
			c.config.Logger.Warn("map compaction failed", "name", m.name, "error", err)
			m.nextCompaction.Store(time.Now().Add(compactionRetryDelay).Unix())
		}
		m.compacting.Store(false)
		if err == nil {
			c.compact(m, entry, false) // for the writes that came meanwhile
		}
	})
}

func (l *Lease) compact(m *namedMap) error {
	c, head := l.catalog, m.head.Load()
	if head.NeedsCheckpoint() {
		// A prepared map that nobody reads would lose its index once its edits were folded away.
		for _, entry := range c.preparedEntries(m) {
			if value, err := l.await(l.ctx, entry); err == nil {
				_, _ = l.catchUp(value.(*compiled), head.Revision()) // The next reader tries again.
			}
		}
		l.meter.EndTurn()
		next, err := c.config.Store.Checkpoint(l.ctx, l.meter.WithoutTurns(), head)
		if err != nil {
			return err
		}
		c.publish(m, head, next)
		head = next
	}
	return c.config.Store.Clean(l.ctx, head)
}

func (c *Catalog) awaitCompactions() {
	done := make(chan struct{})
	go func() {
		c.compactions.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(compactionGrace):
	}
}
