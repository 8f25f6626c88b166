package rpc_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

const world = "world"

func named(revision uint64) *pb.Grid { return &pb.Grid{Name: world, Revision: revision} }

func (h *harness) putMap(g *pb.Grid) uint64 {
	return must(h.PutMap(h.ctx, &pb.PutMapRequest{Name: world, Grid: g})).Revision
}

func (h *harness) editMap(edits ...*pb.Edit) uint64 {
	return must(h.EditMap(h.ctx, &pb.EditMapRequest{Name: world, Edits: edits})).Revision
}

// wantCrossing checks the cost along a map of one row of three.
func (h *harness) wantCrossing(least, revision uint64, cost float64) {
	h.tb.Helper()
	if got := h.solve(&pb.SolveRequest{Grid: named(least), Query: between(0, 0, 0, 2)}); got.GetCost() != cost || got.GetRevision() != revision {
		h.tb.Fatalf("got %v, want cost %v at revision %d", got, cost, revision)
	}
}

func TestAMapsLife(t *testing.T) {
	for name, url := range map[string]string{"memory": "mem://", "folder": "file://" + t.TempDir()} {
		t.Run(name, func(t *testing.T) {
			h := start(t, rpc.Config{Store: openStore(t, url)})
			_, err := h.EditMap(h.ctx, &pb.EditMapRequest{Name: world, Edits: []*pb.Edit{set(0, 1, 5)}})
			wantCode(t, err, codes.NotFound)
			source := h.put(board(3, 1))
			first := h.putMap(source)
			must(h.DeleteGrid(h.ctx, &pb.DeleteGridRequest{Id: source.Id}))
			h.wantCrossing(0, first, 2)
			second := h.editMap(set(0, 1, 5))
			h.wantCrossing(first, second, 6)

			_, err = h.EditMap(h.ctx, &pb.EditMapRequest{Name: world, Edits: []*pb.Edit{set(0, 1, 7)}, IfRevision: &first})
			wantCode(t, err, codes.Aborted)
			_, err = h.PutMap(h.ctx, &pb.PutMapRequest{Name: world, Grid: board(3, 1), IfRevision: new(uint64(0))})
			wantCode(t, err, codes.Aborted)
			_, err = h.EditMap(h.ctx, &pb.EditMapRequest{Name: world, Edits: []*pb.Edit{set(0, 1, 7), set(1, 0, 7)}})
			wantInvalid(t, err, "edits[1].at")
			_, err = h.Solve(h.ctx, &pb.SolveRequest{Grid: named(second + 1), Query: between(0, 0, 0, 2)})
			wantCode(t, err, codes.FailedPrecondition)
			h.wantCrossing(0, second, 6)
			if listed := must(h.ListMaps(h.ctx, &pb.ListMapsRequest{})).Maps; len(listed) != 1 || listed[0].Revision != second || listed[0].Width != 3 {
				t.Errorf("listed %v", listed)
			}

			deleted := must(h.DeleteMap(h.ctx, &pb.DeleteMapRequest{Name: world})).Revision
			_, err = h.Solve(h.ctx, &pb.SolveRequest{Grid: named(0), Query: between(0, 0, 0, 2)})
			wantCode(t, err, codes.NotFound)
			again := h.putMap(board(3, 1))
			h.wantCrossing(0, again, 2)
			if first >= second || second >= deleted || deleted >= again {
				t.Errorf("the revisions went %d, %d, %d, %d", first, second, deleted, again)
			}
		})
	}
}

func TestInvalidNames(t *testing.T) {
	h := start(t, rpc.Config{})
	for _, name := range []string{"", "World", ".hidden", "a/b", "../a", "a!map", string(bytes.Repeat([]byte{'a'}, 129))} {
		_, err := h.PutMap(h.ctx, &pb.PutMapRequest{Name: name, Grid: board(1, 1)})
		wantInvalid(t, err, "name")
	}
}

func TestAnotherReplicaSeesAWriteAndDoesNotRepeatIt(t *testing.T) {
	dir := "file://" + t.TempDir()
	one := start(t, rpc.Config{Store: openStore(t, dir)})
	other := start(t, rpc.Config{Store: openStore(t, dir), DeleteLag: time.Hour})
	prompt := start(t, rpc.Config{Store: openStore(t, dir), DeleteLag: time.Nanosecond})
	first := one.putMap(board(3, 1))
	other.wantCrossing(0, first, 2)
	prompt.wantCrossing(0, first, 2)

	write := &pb.EditMapRequest{Name: world, Edits: []*pb.Edit{set(0, 1, 5)}, RequestId: "once"}
	made, last := must(one.EditMap(one.ctx, write)).Revision, one.editMap(set(0, 1, 3))
	prompt.wantCrossing(0, last, 4)
	other.wantCrossing(last, last, 4)
	if repeated := must(other.EditMap(other.ctx, write)).Revision; repeated != made {
		t.Errorf("the repeat gave revision %d, want %d", repeated, made)
	}
	write.RequestId = ""
	_, err := other.EditMap(metadata.AppendToOutgoingContext(other.ctx, "grpc-previous-rpc-attempts", "1"), write)
	wantCode(t, err, codes.FailedPrecondition)
	prompt.wantCrossing(0, last, 4)
}

func TestAStreamKeepsItsRevisionAndHoldsUpNoWriter(t *testing.T) {
	const side = 512
	h := start(t, rpc.Config{})
	first := h.putMap(board(side, side))
	req := traceOf(flood(side), 0)
	req.Grid = named(0)
	stream := must(h.Trace(h.ctx, req))
	must(stream.Recv())
	h.editMap(set(side-1, side-1, 0))
	must(h.DeleteMap(h.ctx, &pb.DeleteMapRequest{Name: world}))
	rest := must(readAll(stream, nil))
	if got := rest[len(rest)-1].GetResult(); got.GetCost() != 2*(side-1) || got.GetRevision() != first {
		t.Errorf("got %v", got)
	}
}

func TestAPreparedMapStaysExactAndRegainsItsIndex(t *testing.T) {
	const side = 128
	h, rng, model := start(t, rpc.Config{}), rand.New(rand.NewPCG(1, 0)), rooms(side, 1)
	h.putMap(model)
	must(h.PrepareGrid(h.ctx, &pb.PrepareGridRequest{Grid: named(0), Rules: octile}))
	far := &pb.SolveRequest{Grid: named(0), Rules: octile, Query: between(1, 1, side-1, side-1)}
	fresh := h.solve(far).Stats.Engine
	for range 30 {
		// Opening a wall leaves the hierarchy unusable.
		row, col := rng.IntN(side), rng.IntN(side)
		for model.Cells[row*side+col] != 0 {
			row, col = rng.IntN(side), rng.IntN(side)
		}
		model.Cells[row*side+col] = 1
		revision, query := h.editMap(set(row, col, 1)), acrossRooms(rng, side)
		want := h.solve(&pb.SolveRequest{Grid: model, Rules: octile, Query: query, Options: &pb.Options{Algorithm: pb.Algorithm_ALGORITHM_DIJKSTRA}})
		if got := h.solve(&pb.SolveRequest{Grid: named(0), Rules: octile, Query: query}); got.GetRevision() != revision || math.Abs(got.GetCost()-want.GetCost()) > 1e-9 {
			t.Fatalf("got %v, want %v at revision %d", got, want, revision)
		}
	}
	builds := h.service.Stats().IndexBuilds
	h.editMap(&pb.Edit{At: cell(0, 0), Width: new(int32(side)), Value: new(int32(1))})
	h.await("a build that no call asked for", func(s rpc.Stats) bool { return s.IndexBuilds > builds })
	h.await("the engine of a fresh index", func(rpc.Stats) bool { return h.solve(far).Stats.Engine == fresh })
}

// BenchmarkTick times a small edit of a map in a folder, and a short search that sees it.
func BenchmarkTick(b *testing.B) {
	for _, side := range []int{512, 8192} {
		b.Run(strconv.Itoa(side), func(b *testing.B) {
			h, rng := start(b, rpc.Config{Store: openStore(b, "file://"+b.TempDir())}), rand.New(rand.NewPCG(1, 0))
			h.putMap(h.put(slices.Repeat([]*pb.Grid{{Width: int32(side), Height: int32(512 * 512 / side), Cells: rooms(512, 1).Cells}}, side*side/512/512)...))
			near := &pb.SolveRequest{Grid: named(0), Rules: octile, Query: between(1, 1, 2, 2)}
			h.solve(near)
			var edits, solves []time.Duration
			for b.Loop() {
				edit := &pb.Edit{At: cell(4+rng.IntN(side-8), rng.IntN(side-4)), Height: new(int32(4)), Width: new(int32(4)), Value: new(rng.Int32N(2))}
				edits, solves = append(edits, timed(func() { h.editMap(edit) })), append(solves, timed(func() { h.solve(near) }))
			}
			b.ReportMetric(median(edits)*1e6, "edit-µs")
			b.ReportMetric(median(solves)*1e6, "solve-µs")
		})
	}
}
