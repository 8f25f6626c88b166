package catalog

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

// ErrFutureRevision means that a call asked for a revision that no write has made.
var ErrFutureRevision = errors.New("the map has not reached that revision")

// A namedMap is what this server knows of a name. Its cache entry is never dropped while in
// use, so every call finds the one that the last write went through.
type namedMap struct {
	name string
	head atomic.Pointer[store.Head]
	// confirmed is a time at which no answered write was missing from the head.
	confirmed atomic.Pointer[time.Time]
	// writing holds the one writer whose turn it is on this server.
	writing chan struct{}
	// compacting is set during a compaction, and none starts before the Unix time nextCompaction.
	compacting     atomic.Bool
	nextCompaction atomic.Int64

	mu sync.Mutex
	// prepared has the keys of the rules that the map is kept prepared for, with how long
	// each one's last build took.
	prepared map[string]time.Duration
	// quiet fires once the map has gone unchanged for a while.
	quiet *time.Timer
}

func (m *namedMap) Bytes() int64 {
	const keyBytes = 64
	m.mu.Lock()
	defer m.mu.Unlock()
	bytes := m.head.Load().Bytes()
	for rules := range m.prepared {
		bytes += keyBytes + int64(len(rules))
	}
	return bytes
}

// nameKey is the key of a name itself, or of a task on it.
func nameKey(name, kind string) cache.Key { return cache.Key{Grid: "name " + name, Kind: kind} }

// madeFrom is the key of what is made from a map's cells, and so ends when they are replaced.
func madeFrom(name, kind, detail string) cache.Key {
	return cache.Key{Grid: "cells of " + name, Kind: kind, Rules: detail}
}

func (l *Lease) namedMap(name string) (*namedMap, *cache.Entry, error) {
	c := l.catalog
	entry := c.cache.Get(nameKey(name, "head"), nil, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		m := &namedMap{name: name, writing: make(chan struct{}, 1)}
		m.confirmed.Store(new(time.Now()))
		head, err := c.config.Store.OpenMap(ctx, meter.WithoutTurns(), name)
		m.head.Store(head)
		return m, err
	}))
	value, err := l.await(l.ctx, entry)
	if err != nil {
		return nil, nil, err
	}
	return value.(*namedMap), entry, nil
}

// openName returns a map that exists, at a revision or a later one.
func (l *Lease) openName(name string, revision uint64) (*namedMap, *cache.Entry, *store.Head, error) {
	m, entry, err := l.namedMap(name)
	if err != nil {
		return nil, nil, nil, err
	}
	if head := m.head.Load(); head.Exists() && head.Revision() >= revision {
		err = l.limitLag(m, entry)
	} else {
		err = l.refresh(m)
	}
	switch head := m.head.Load(); {
	case err != nil:
		return nil, nil, nil, err
	case !head.Exists():
		return nil, nil, nil, store.ErrNoMap
	case head.Revision() < revision:
		return nil, nil, nil, fmt.Errorf("%w: it is at %d, not %d", ErrFutureRevision, head.Revision(), revision)
	default:
		return m, entry, head, nil
	}
}

// limitLag returns once a map has every write from over DeleteLag ago. It asks the store
// ahead of time, so calls on a busy map never wait for the answer.
func (l *Lease) limitLag(m *namedMap, entry *cache.Entry) error {
	c, now := l.catalog, time.Now()
	for {
		age := now.Sub(*m.confirmed.Load())
		if age < c.config.DeleteLag/2 {
			return nil
		}
		check := c.cache.Share(nameKey(m.name, "check"), entry, c.task(func(l *Lease) error { return l.refresh(m) }))
		check.Detach()
		if age < c.config.DeleteLag {
			check.Release()
			return nil
		}
		if _, err := l.await(l.ctx, check); err != nil {
			return err
		}
	}
}

// refresh reads the writes of other servers.
func (l *Lease) refresh(m *namedMap) error {
	return l.meter.Idle(func() error {
		asked, from := time.Now(), m.head.Load()
		next, err := l.catalog.config.Store.Advance(l.ctx, l.meter.WithoutTurns(), from)
		if err == nil {
			l.catalog.publish(m, from, next)
			m.confirm(asked)
		}
		return err
	})
}

func (m *namedMap) confirm(at time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if at.After(*m.confirmed.Load()) {
		m.confirmed.Store(&at)
	}
}

// publish lets calls see what the store made of the head from, and frees what that outdates.
func (c *Catalog) publish(m *namedMap, from, next *store.Head) {
	m.mu.Lock()
	before := m.head.Load()
	if before != from {
		next = before.Merge(next)
	}
	m.head.Store(next)
	if !next.Exists() {
		m.prepared = nil
	}
	m.mu.Unlock()

	switch {
	case !next.Continues(before):
		c.cache.ForgetAll(madeFrom(m.name, "", "").Grid)
	case !next.SharesBase(before):
		c.cache.Forget(madeFrom(m.name, "base", before.BaseID()))
	}
	if next.Revision() != before.Revision() {
		c.awaitQuiet(m)
	}
}

// cells makes a map's latest cells from its base and the edits since.
func (l *Lease) cells(m *namedMap) (_ pathfind.Grid, revision uint64, _ error) {
	g, head, err := l.base(m)
	if err != nil {
		return pathfind.Grid{}, 0, err
	}
	const decodedPerByte = 8
	if err := l.meter.Reserve(decodedPerByte * head.EditBytes()); err != nil {
		return pathfind.Grid{}, 0, err
	}
	g, err = l.Edited(g, head.Edits())
	return g, head.Revision(), err
}

func (l *Lease) base(m *namedMap) (pathfind.Grid, *store.Head, error) {
	for c := l.catalog; ; {
		head := m.head.Load()
		if !head.Exists() {
			return pathfind.Grid{}, nil, store.ErrNoMap
		}
		value, err := l.await(l.ctx, c.cache.Get(madeFrom(m.name, "base", head.BaseID()), nil, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
			g, err := c.config.Store.Base(ctx, meter.WithoutTurns(), head)
			return &storedGrid{Grid: g}, err
		})))
		if err == nil {
			l.meter.Account().Pin(value.Bytes())
			return value.(*storedGrid).Grid, head, nil
		}
		if errors.Is(err, store.ErrSuperseded) {
			err = l.refresh(m)
		}
		if err != nil {
			return pathfind.Grid{}, nil, err
		}
	}
}
