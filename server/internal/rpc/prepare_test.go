package rpc_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func TestAPreparedIndexIsUsedChargedAndBuiltOnce(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveRequest{Grid: h.put(rooms(128, 1)), Query: between(1, 1, 127, 127)}
	cold, coldBytes := h.solve(req), h.service.Stats().CacheBytes
	for range 2 {
		built := must(h.PrepareGrid(h.ctx, &pb.PrepareGridRequest{Grid: req.Grid}))
		if stats := h.service.Stats(); built.Index == "" || stats.IndexBuilds != 1 || stats.CacheBytes-coldBytes < int64(built.SizeKib-1)<<10 {
			t.Fatalf("built %v, and the cache went from %d bytes to %+v", built, coldBytes, stats)
		}
	}
	if prepared := h.solve(req); prepared.GetCost() != cold.GetCost() || prepared.Stats.Engine == cold.Stats.Engine {
		t.Errorf("got %v when prepared, and %v when cold", prepared, cold)
	}
}

func TestAGridThatIsUsedEnoughGetsAnIndexByItself(t *testing.T) {
	h := start(t, rpc.Config{})
	stored, rng := h.put(rooms(64, 1)), rand.New(rand.NewPCG(1, 0))
	h.await("a background build", func(s rpc.Stats) bool {
		req := &pb.SolveBatchRequest{Grid: stored, Rules: &pb.Rules{Turns: &pb.Turns{CostPer90: 1}}}
		for range 100 {
			req.Queries = append(req.Queries, acrossRooms(rng, 64))
		}
		must(readAll(h.SolveBatch(h.ctx, req)))
		return s.IndexBuilds == 1
	})
}

func TestABuildEndsWithItsCallerOrItsGrid(t *testing.T) {
	for want, end := range map[codes.Code]func(*harness, *pb.Grid, context.CancelFunc){
		codes.Canceled: func(_ *harness, _ *pb.Grid, cancel context.CancelFunc) { cancel() },
		codes.NotFound: func(h *harness, g *pb.Grid, _ context.CancelFunc) {
			must(h.DeleteGrid(h.ctx, &pb.DeleteGridRequest{Id: g.Id}))
		},
	} {
		h := start(t, rpc.Config{})
		req := &pb.PrepareGridRequest{Grid: h.put(rooms(1024, 1)), Rules: &pb.Rules{Turns: &pb.Turns{Cost: 5}}}
		ctx, cancel := context.WithCancel(h.ctx)
		var caller errgroup.Group
		caller.Go(func() error { _, err := h.PrepareGrid(ctx, req); return err })
		h.await("an outline, cells, a solver and a build", func(s rpc.Stats) bool { return s.CacheEntries == 4 })
		h.solve(&pb.SolveRequest{Grid: req.Grid, Rules: req.Rules, Query: between(1, 1, 2, 2)})
		end(h, req.Grid, cancel)
		if err := caller.Wait(); status.Code(err) != want {
			t.Errorf("got %v, want %v", err, want)
		}
		cancel()
		h.await("the build's end", func(s rpc.Stats) bool { return s.CacheEntries < 4 && s.IndexBuilds == 0 })
	}
}
