package service

import (
	"context"
	"math"
	"time"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/cache"
	"example.com/gridpath/server/internal/fair"
	"example.com/gridpath/server/internal/request"
	"example.com/gridpath/server/internal/store"
)

// buildRetryDelay is the pause after a background build finds the server busy.
const buildRetryDelay = time.Minute

// An index describes a finished build. The solver holds the index itself, and is
// charged for it.
type index struct {
	name string
	size int64
}

func (index) Bytes() int64 { return 0 }

func (c *call) prepareGrid(req *pb.PrepareGridRequest) (*pb.PrepareGridResponse, error) {
	if req.Grid.GetId() == "" {
		return nil, request.Invalid("grid.id", "is required, since only a stored grid can be prepared; store it with PutGrid first")
	}
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return nil, err
	}
	p.blocked = nil
	if _, err := c.compile(p, false); err != nil {
		return nil, err
	}
	value, err := c.await(c.ctx, c.build(p))
	if err != nil {
		return nil, err
	}
	built := value.(index)
	return &pb.PrepareGridResponse{Index: built.name, SizeKib: uint32((built.size + 1023) >> 10)}, nil
}

// build starts to build a stored problem's index, or joins the build under way.
func (s *Service) build(p *problem) *cache.Entry {
	key, solver := p.solverKey, p.solver
	key.Kind = "build"
	return s.cache.Share(key, p.solverEntry, s.load(func(_ context.Context, meter *fair.Meter) (cache.Value, error) {
		name, size, err := solver.Prepare(meter)
		if name != "" && !solver.indexed.Swap(true) {
			s.counters.indexBuilds.Add(1)
		}
		return index{name, size}, err
	}))
}

// prepareIfWorthwhile starts a background build once a stored problem's searches
// have cost enough to repay it.
func (s *Service) prepareIfWorthwhile(p *problem) {
	solver, id := p.solver, p.id
	if solver == nil || !solver.WorthPreparing() || time.Now().Unix() < solver.nextBuild.Load() || s.building.Swap(true) {
		return
	}
	build := s.build(p)
	go func() {
		defer s.building.Store(false)
		defer build.Release()
		_, err := build.Wait(context.Background())
		if isShed(err) {
			solver.nextBuild.Store(time.Now().Add(buildRetryDelay).Unix())
		} else {
			solver.nextBuild.Store(math.MaxInt64)
		}
		if err != nil && !isAny(err, context.Canceled, store.ErrNotFound) {
			s.config.Logger.Warn("index build failed", "id", id, "error", err)
		}
	}()
}
