package service

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"example.com/gridpath/server/internal/budget"
	"example.com/gridpath/server/internal/cache"
	"example.com/gridpath/server/internal/fair"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/store"
)

// confirmWait is how long a slow store can hold up a call on a cached grid.
const confirmWait = time.Second

// A storedGrid is a grid in the cache.
type storedGrid struct {
	*grid.Grid
	// confirmed is when the store last had the grid, or failed to say.
	confirmed atomic.Pointer[time.Time]
}

func (g *storedGrid) Bytes() int64 { return int64(len(g.Values)) }

// A storedSolver is a stored grid's solver in the cache.
type storedSolver struct {
	*solver.Solver
	indexed atomic.Bool
	// nextBuild is the Unix time before which no background build starts.
	nextBuild atomic.Int64
}

// storedGrid returns a grid that stays in memory until the call ends.
func (c *call) storedGrid(id string) (*grid.Grid, *cache.Entry, error) {
	g, entry, err := c.confirmedGrid(id)
	if errors.Is(err, store.ErrNotFound) {
		// The look-up that this call joined may be older than a PutGrid.
		g, entry, err = c.confirmedGrid(id)
	}
	if err != nil {
		return nil, nil, err
	}
	c.account.Pin(g.Bytes())
	return g.Grid, entry, nil
}

func (c *call) confirmedGrid(id string) (*storedGrid, *cache.Entry, error) {
	entry := c.cache.Get(cache.Key{Grid: id, Kind: "grid"}, nil, c.load(func(ctx context.Context, meter *fair.Meter) (cache.Value, error) {
		loaded := new(storedGrid)
		loaded.confirmed.Store(new(time.Now()))
		var err error
		loaded.Grid, err = c.config.Store.Get(ctx, meter.WithoutTurns(), id)
		return loaded, err
	}))
	value, err := c.await(c.ctx, entry)
	if err != nil {
		return nil, nil, err
	}
	g := value.(*storedGrid)
	return g, entry, c.confirm(id, g)
}

// confirm fails if another replica deleted the grid over DeleteLag ago. It asks
// the store ahead of time, so calls on a busy grid never wait for the answer.
// While the store does not answer, the grid is taken to be there.
func (c *call) confirm(id string, g *storedGrid) error {
	age := time.Since(*g.confirmed.Load())
	if age < c.config.DeleteLag/2 {
		return nil
	}
	check := c.cache.Share(cache.Key{Grid: id, Kind: "check"}, nil, c.load(func(ctx context.Context, _ *fair.Meter) (cache.Value, error) {
		asked := time.Now()
		if exists, err := c.config.Store.Exists(ctx, id); err != nil {
			asked = time.Now()
		} else if !exists {
			c.cache.Drop(id, store.ErrNotFound)
			return nil, store.ErrNotFound
		}
		g.confirmed.Store(&asked)
		return nil, nil
	}))
	check.Detach()
	if age < c.config.DeleteLag {
		check.Release()
		return nil
	}
	ctx, cancel := context.WithTimeout(c.ctx, confirmWait)
	defer cancel()
	_, err := c.await(ctx, check)
	if errors.Is(err, context.DeadlineExceeded) && c.ctx.Err() == nil {
		g.confirmed.Store(new(time.Now()))
		return nil
	}
	return err
}

func (c *call) compileStored(p *problem) (*solver.Solver, error) {
	p.solverEntry = c.cache.Get(p.solverKey, p.gridEntry, c.load(func(_ context.Context, meter *fair.Meter) (cache.Value, error) {
		s, err := solver.Compile(meter, p.grid, p.rules)
		return &storedSolver{Solver: s}, err
	}))
	value, err := c.await(c.ctx, p.solverEntry)
	if err != nil {
		return nil, err
	}
	p.solver = value.(*storedSolver)
	c.account.Pin(p.solver.Bytes())
	return p.solver.Solver, nil
}

// load gives the cache's work a meter of its own, since it may outlive the call
// that started it.
func (s *Service) load(work func(context.Context, *fair.Meter) (cache.Value, error)) cache.Load {
	return func(ctx context.Context, account *budget.Account) (value cache.Value, err error) {
		meter := s.scheduler.StartAdmitted(ctx, account)
		defer meter.Close()
		err = safely(func() (err error) {
			value, err = work(ctx, meter)
			return err
		})
		return value, err
	}
}
