package rpc_test

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func savedIndexes(dir string) []string {
	return must(filepath.Glob(filepath.Join(dir, "indexes", "*")))
}

func (h *harness) wantPrepared(g *pb.Grid, builds, loads int64) {
	h.tb.Helper()
	messages := must(readAll(h.WatchPrepare(h.ctx, &pb.WatchPrepareRequest{Grid: g, Rules: octile})))
	if last, stats := messages[len(messages)-1], h.service.Stats(); last.Ready.GetIndex() == "" || stats.IndexBuilds != builds || stats.IndexLoads != loads {
		h.tb.Fatalf("got %v after %d builds and %d loads, want %d and %d", last, stats.IndexBuilds, stats.IndexLoads, builds, loads)
	}
}

func TestASavedIndexIsLoadedHealedAndRemoved(t *testing.T) {
	for _, kind := range []string{"grid", "map"} {
		t.Run(kind, func(t *testing.T) {
			dir := t.TempDir()
			replica := func() *harness { return start(t, rpc.Config{Store: openStore(t, "file://"+dir)}) }
			first := replica()
			g := first.put(rooms(64, 1))
			if kind == "map" {
				g = named(first.putMap(g))
			}
			first.wantPrepared(g, 1, 0)
			replica().wantPrepared(g, 0, 1)

			unasked, req := replica(), &pb.SolveRequest{Grid: g, Rules: octile, Query: between(1, 1, 63, 63)}
			unasked.solve(req)
			unasked.await("a load", func(s rpc.Stats) bool { return s.IndexLoads == 1 })
			if got, want := unasked.solve(req), first.solve(req); got.GetCost() != want.GetCost() || got.Stats.Engine != want.Stats.Engine {
				t.Errorf("got %v, want %v", got, want)
			}

			batch := &pb.SolveBatchRequest{Grid: g, Rules: octile, Queries: slices.Repeat([]*pb.Query{req.Query}, 10_000)}
			fresh := replica()
			if got := must(readAll(fresh.SolveBatch(fresh.ctx, batch)))[0].Results[0]; got.Stats.Engine != "subgoal-hierarchy" {
				t.Errorf("a long batch began without the saved index: %v", got.Stats)
			}

			file := savedIndexes(dir)[0]
			content := must(os.ReadFile(file))
			content[len(content)/2] ^= 1
			must(0, os.WriteFile(file, content, 0o600))
			replica().wantPrepared(g, 1, 0)
			replica().wantPrepared(g, 0, 1)

			if kind == "map" {
				first.putMap(rooms(64, 2))
				replica().wantPrepared(g, 1, 0)
				must(first.DeleteMap(first.ctx, &pb.DeleteMapRequest{Name: world}))
			} else {
				must(first.DeleteGrid(first.ctx, &pb.DeleteGridRequest{Id: g.Id}))
			}
			if left := savedIndexes(dir); len(left) > 0 {
				t.Errorf("%v outlived the %s", left, kind)
			}
		})
	}
}

func TestAnIndexIsNotSavedForAGridThatHasGone(t *testing.T) {
	dir := t.TempDir()
	h, deleter := start(t, rpc.Config{Store: openStore(t, "file://"+dir), DeleteLag: time.Hour}), start(t, rpc.Config{Store: openStore(t, "file://"+dir)})
	g := h.put(rooms(64, 1))
	h.solve(&pb.SolveRequest{Grid: g, Query: between(1, 1, 2, 2)})
	must(deleter.DeleteGrid(h.ctx, &pb.DeleteGridRequest{Id: g.Id}))
	h.wantPrepared(g, 1, 0)
	if left := savedIndexes(dir); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
}

func TestSavedIndexesAreBounded(t *testing.T) {
	for want, off := range map[int]bool{4: false, 0: true} {
		dir := t.TempDir()
		h := start(t, rpc.Config{Store: openStore(t, "file://"+dir), NoSavedIndexes: off})
		g := h.put(rooms(32, 1))
		for cost := range 6 {
			must(h.PrepareGrid(h.ctx, &pb.PrepareGridRequest{Grid: g, Rules: &pb.Rules{StepCost: new(float64(cost + 1))}}))
		}
		if got := savedIndexes(dir); len(got) != want {
			t.Errorf("saved %v, want %d", got, want)
		}
	}
}

func TestPreparingReportsProgress(t *testing.T) {
	h := start(t, rpc.Config{})
	ctx, cancel := context.WithCancel(h.ctx)
	defer cancel()
	weights := make([]byte, 1024*1024)
	_, _ = rand.NewChaCha8([32]byte{}).Read(weights)
	stream := must(h.WatchPrepare(ctx, &pb.WatchPrepareRequest{Grid: h.put(&pb.Grid{Width: 1024, Height: 1024, Cells: weights}), Rules: octile}))
	message := must(stream.Recv())
	for message.Done == 0 {
		message = must(stream.Recv())
	}
	if message.Done >= 1 || message.Ready != nil {
		t.Errorf("the first sign of progress was %v", message)
	}
}
