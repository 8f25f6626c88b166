package catalog

import (
	"context"
	"errors"
	"math"
	"time"

	"example.com/gridpath/server/internal/catalog/cache"
	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

const (
	// buildRetryDelay is the pause after a background build finds the server busy.
	buildRetryDelay = time.Minute
	// A named map's index is built again once the map has been quiet for quietFactor times as
	// long as its last build took, and at least minQuiet. That bounds the share of such builds.
	quietFactor = 8
	minQuiet    = time.Second
)

// A built describes a finished build. The map holds the index itself, and is charged for it.
type built struct{ index pathfind.Index }

func (built) Bytes() int64 { return 0 }

// Prepare returns once an open problem's stored grid or named map has its index.
func (l *Lease) Prepare(p *Problem) (pathfind.Index, error) {
	for {
		if _, err := l.compileStored(p); err != nil {
			return pathfind.Index{}, err
		}
		value, err := l.await(l.ctx, l.catalog.build(p.compiled, p.mapEntry))
		if err == nil {
			return value.(built).index, nil
		} else if !errors.Is(err, errOutdated) {
			return pathfind.Index{}, err
		}
		p.mapEntry.Forget()
	}
}

// build starts to build the index of a compiled map, or joins the build under way.
func (c *Catalog) build(m *compiled, entry *cache.Entry) *cache.Entry {
	key := entry.Key()
	key.Kind, key.Of = "build", entry
	return c.cache.Share(key, entry, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		lease := c.Lease(ctx, meter)
		defer lease.Release()
		index, err := lease.prepare(m, key.Rules)
		if index.Name != "" {
			m.indexed.Store(true)
		}
		return built{index}, err
	}))
}

func (l *Lease) prepare(m *compiled, rules string) (pathfind.Index, error) {
	if m.named != nil {
		if _, err := l.catchUp(m, m.named.head.Load().Revision()); err != nil {
			return pathfind.Index{}, err
		}
	}
	v, _ := m.takeMissed(true)
	defer m.takeMissed(false)
	if index, prepared := v.Index(); prepared && !index.Stale {
		return index, nil
	}
	l.use(m, v)
	began := time.Now()
	index, err := v.Prepare(l.ctx)
	if err != nil {
		return index, err
	}
	if index.Name != "" {
		l.catalog.builds.Add(1)
	}
	if m.named == nil {
		return index, nil
	}
	took := time.Since(began)
	err = l.adopt(m, v.Map)
	m.named.keepPrepared(rules, took)
	l.catalog.awaitQuiet(m.named)
	return index, err
}

// PrepareIfWorthwhile starts a background build once the searches on a compiled problem's
// stored grid or named map have cost enough to repay it.
func (c *Catalog) PrepareIfWorthwhile(p *Problem) {
	if p.compiled != nil && p.compiled.current.Load().WorthPreparing() {
		c.buildInBackground(p.compiled, p.mapEntry)
	}
}

// buildInBackground does nothing if it is too soon, or another build is under way.
func (c *Catalog) buildInBackground(m *compiled, entry *cache.Entry) {
	if time.Now().Unix() < m.nextBuild.Load() || c.building.Swap(true) {
		return
	}
	build := c.build(m, entry)
	go func() {
		defer c.building.Store(false)
		defer build.Release()
		_, err := build.Wait(context.Background())
		switch {
		case errors.Is(err, errOutdated):
			entry.Forget()
			return
		case errors.Is(err, budget.ErrBusy), errors.Is(err, fair.ErrBusy):
			m.nextBuild.Store(time.Now().Add(buildRetryDelay).Unix())
		case err != nil || m.named == nil:
			m.nextBuild.Store(math.MaxInt64)
		}
		if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, store.ErrNotFound) {
			c.config.Logger.Warn("index build failed", "id", entry.Key().Grid, "error", err)
		}
	}()
}

func (m *namedMap) keepPrepared(rules string, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.prepared == nil {
		m.prepared = map[string]time.Duration{}
	}
	m.prepared[rules] = took
}

// awaitQuiet starts the wait anew after which a prepared map's indexes are brought up to date.
func (c *Catalog) awaitQuiet(m *namedMap) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.prepared) == 0 {
		return
	}
	wait := minQuiet
	for _, took := range m.prepared {
		wait = max(wait, quietFactor*took)
	}
	if m.quiet == nil {
		m.quiet = time.AfterFunc(wait, func() { c.rebuild(m) })
	} else {
		m.quiet.Reset(wait)
	}
}

// rebuild sees to the indexes of a quiet map, and comes back until all are up to date.
func (c *Catalog) rebuild(named *namedMap) {
	for _, entry := range c.preparedEntries(named) {
		value, _ := entry.Wait(context.Background())
		m := value.(*compiled)
		v := m.current.Load()
		index, prepared := v.Index()
		if (!prepared || index.Stale || v.revision < m.named.head.Load().Revision()) && m.nextBuild.Load() != math.MaxInt64 {
			c.buildInBackground(m, entry)
			c.awaitQuiet(named)
		}
		entry.Release()
	}
}

// preparedEntries returns, in use, those of a map's prepared forms that are in memory.
func (c *Catalog) preparedEntries(m *namedMap) (entries []*cache.Entry) {
	m.mu.Lock()
	keys := make([]cache.Key, 0, len(m.prepared))
	for rules := range m.prepared {
		keys = append(keys, madeFrom(m.name, "map", rules))
	}
	m.mu.Unlock()
	for _, key := range keys {
		if entry := c.cache.Hold(key); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}
