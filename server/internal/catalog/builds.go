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

// buildRetryDelay is the pause after a background build finds the server busy.
const buildRetryDelay = time.Minute

// A built describes a finished build. The map holds the index itself, and is charged for it.
type built struct{ index pathfind.Index }

func (built) Bytes() int64 { return 0 }

// Prepare returns once an open problem's stored grid has its index.
func (l *Lease) Prepare(p *Problem) (pathfind.Index, error) {
	if _, err := l.compileStored(p); err != nil {
		return pathfind.Index{}, err
	}
	value, err := l.await(l.ctx, l.catalog.build(p))
	if err != nil {
		return pathfind.Index{}, err
	}
	return value.(built).index, nil
}

// build starts to build a compiled problem's index, or joins the build under way.
func (c *Catalog) build(p *Problem) *cache.Entry {
	key, cached := p.mapKey, p.cached
	key.Kind = "build"
	return c.cache.Share(key, p.mapEntry, c.load(func(ctx context.Context, _ *fair.Meter) (cache.Value, error) {
		index, err := cached.Prepare(ctx)
		if index.Name != "" && !cached.indexed.Swap(true) {
			c.builds.Add(1)
		}
		return built{index}, err
	}))
}

// PrepareIfWorthwhile starts a background build once the searches on a compiled problem's
// stored grid have cost enough to repay it.
func (c *Catalog) PrepareIfWorthwhile(p *Problem) {
	cached, id := p.cached, p.ID
	if cached == nil || !cached.WorthPreparing() || time.Now().Unix() < cached.nextBuild.Load() || c.building.Swap(true) {
		return
	}
	build := c.build(p)
	go func() {
		defer c.building.Store(false)
		defer build.Release()
		_, err := build.Wait(context.Background())
		if errors.Is(err, budget.ErrBusy) || errors.Is(err, fair.ErrBusy) {
			cached.nextBuild.Store(time.Now().Add(buildRetryDelay).Unix())
		} else {
			cached.nextBuild.Store(math.MaxInt64)
		}
		if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, store.ErrNotFound) {
			c.config.Logger.Warn("index build failed", "id", id, "error", err)
		}
	}()
}
