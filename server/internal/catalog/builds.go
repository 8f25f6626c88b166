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
	quietFactor = 4
	minQuiet    = time.Second

	progressInterval = 200 * time.Millisecond
)

// A built describes a finished build. The map holds the index itself, and is charged for it.
type built struct{ index pathfind.Index }

func (built) Bytes() int64 { return 0 }

// Prepare returns once an open problem's stored grid or named map has its index. Meanwhile
// it tells report, unless that is nil, what share is done.
func (l *Lease) Prepare(p *Problem, report func(done float64) error) (pathfind.Index, error) {
	for {
		m, err := l.compileStored(p)
		if err != nil {
			return pathfind.Index{}, err
		}
		build := l.catalog.build(p.compiled, p.mapEntry)
		for report != nil && l.outlasts(build, progressInterval) {
			if err := report(m.Progress()); err != nil {
				build.Release()
				return pathfind.Index{}, err
			}
		}
		value, err := l.await(l.ctx, build)
		if err == nil {
			return value.(built).index, nil
		} else if !errors.Is(err, errOutdated) {
			return pathfind.Index{}, err
		}
		p.mapEntry.Forget()
	}
}

// outlasts waits for a task, and reports whether it and the call are still going after a time.
func (l *Lease) outlasts(task *cache.Entry, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(l.ctx, limit)
	defer cancel()
	_ = l.meter.Idle(func() error { _, err := task.Wait(ctx); return err })
	return ctx.Err() != nil && l.ctx.Err() == nil
}

// taskOn is the key of a task on one compiled map.
func taskOn(entry *cache.Entry, kind string) cache.Key {
	key := entry.Key()
	key.Kind, key.Of = kind, entry
	return key
}

// build starts to build the index of a compiled map, or joins the build under way.
func (c *Catalog) build(m *compiled, entry *cache.Entry) *cache.Entry {
	return c.cache.Share(taskOn(entry, "build"), entry, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		lease := c.Lease(ctx, meter)
		defer lease.Release()
		index, err := lease.prepare(m, entry)
		return built{index}, err
	}))
}

// prepare indexes the latest version. Those that edits make meanwhile take the index up by themselves.
func (l *Lease) prepare(m *compiled, entry *cache.Entry) (pathfind.Index, error) {
	c := l.catalog
	if m.named != nil {
		if _, err := l.catchUp(m, m.named.head.Load().Revision()); err != nil {
			return pathfind.Index{}, err
		}
	}
	if c.config.SaveIndexes {
		if _, err := l.await(l.ctx, c.restore(m, entry)); err != nil {
			return pathfind.Index{}, err
		}
	}
	v, began := m.current.Load(), time.Now()
	if v.isFresh() {
		index, _ := v.Index()
		return index, nil
	}
	l.use(m, v)
	index, err := v.Prepare(l.ctx)
	if err != nil {
		return index, err
	}
	c.noteIndex(m, entry.Key().Rules, time.Since(began))
	if index.Name != "" {
		c.builds.Add(1)
		// The map holds the index now, and saving it may take a while.
		entry.Recharge()
		l.save(m, v, entry.Key())
	}
	return index, nil
}

// noteIndex follows a build or a load. From then on a named map is kept prepared for those rules.
func (c *Catalog) noteIndex(m *compiled, rules string, buildTime time.Duration) {
	index, _ := m.current.Load().Index()
	m.indexed.Store(index.Name != "")
	if m.named != nil {
		m.named.keepPrepared(rules, buildTime)
		c.awaitQuiet(m.named)
	}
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
		if (!v.isFresh() || v.revision < m.named.head.Load().Revision()) && m.nextBuild.Load() != math.MaxInt64 {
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
