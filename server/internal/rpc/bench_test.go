package rpc_test

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

// Client and server share the process and its cores in all of these.

var octile = &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_OCTILE}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}

func BenchmarkTrace(b *testing.B) {
	h := start(b, rpc.Config{})
	req := &pb.TraceRequest{Grid: rooms(512, 1), Rules: octile, Query: between(1, 1, 511, 511)}
	expansions := 0
	for b.Loop() {
		stream := must(h.Trace(h.ctx, req))
		for message, err := stream.Recv(); err == nil; message, err = stream.Recv() {
			expansions += len(message.GetBatch().GetExpansions())
		}
	}
	b.ReportMetric(float64(expansions)/b.Elapsed().Seconds(), "expansions/s")
}

func BenchmarkThreeStepsOnTheLargestBoard(b *testing.B) {
	h := start(b, rpc.Config{})
	b.ReportAllocs()
	for b.Loop() {
		h.solve(&pb.SolveRequest{Grid: board(16384, 16384), Query: between(9000, 9000, 9001, 9002)})
	}
}

// BenchmarkCancel times from the client's cancel until the server is idle.
func BenchmarkCancel(b *testing.B) {
	h := start(b, rpc.Config{})
	var times []time.Duration
	for b.Loop() {
		ctx, cancel := context.WithCancel(h.ctx)
		go h.Solve(ctx, flood(16384)) //nolint:errcheck // It is about to be cancelled.
		time.Sleep(50 * time.Millisecond)
		times = append(times, timed(func() { cancel(); h.awaitIdle() }))
	}
	b.ReportMetric(median(times)*1e3, "median-ms")
	b.ReportMetric(slices.Max(times).Seconds()*1e3, "worst-ms")
}

func BenchmarkPreparedSolveAgainstGetLimits(b *testing.B) {
	h, rng := start(b, rpc.Config{}), rand.New(rand.NewPCG(1, 0))
	req := &pb.SolveRequest{Grid: h.put(rooms(512, 1)), Rules: octile, Options: &pb.Options{PathFormat: pb.PathFormat_PATH_FORMAT_WAYPOINTS}}
	must(h.PrepareGrid(h.ctx, &pb.PrepareGridRequest{Grid: req.Grid, Rules: octile}))
	var solves, limits []time.Duration
	for b.Loop() {
		req.Query = acrossRooms(rng, 512)
		solves = append(solves, timed(func() { must(h.Solve(h.ctx, req)) }))
		limits = append(limits, timed(func() { must(h.GetLimits(h.ctx, &pb.GetLimitsRequest{})) }))
	}
	b.ReportMetric(median(solves)*1e6, "solve-µs")
	b.ReportMetric(median(solves)/median(limits), "solve/limits")
}

func BenchmarkBatchOnTwoCoresAgainstOne(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rng := rand.New(rand.NewPCG(1, 0))
	req := &pb.SolveBatchRequest{Rules: octile, Options: &pb.Options{PathFormat: pb.PathFormat_PATH_FORMAT_NONE}}
	for range 20_000 {
		req.Queries = append(req.Queries, acrossRooms(rng, 512))
	}
	servers, times := map[int]*harness{}, map[int][]time.Duration{}
	for cores := 1; cores <= 2; cores++ {
		runtime.GOMAXPROCS(cores)
		h := start(b, rpc.Config{})
		servers[cores], req.Grid = h, h.put(rooms(512, 1))
		must(h.PrepareGrid(h.ctx, &pb.PrepareGridRequest{Grid: req.Grid, Rules: octile}))
	}
	for b.Loop() {
		for cores, h := range servers {
			runtime.GOMAXPROCS(cores)
			times[cores] = append(times[cores], timed(func() { must(readAll(h.SolveBatch(h.ctx, req))) }))
		}
	}
	b.ReportMetric(median(times[1])/median(times[2]), "speed-up")
}

// BenchmarkBatchOverhead has searches of no steps, which leaves what the service
// and the client spend on a query.
func BenchmarkBatchOverhead(b *testing.B) {
	h := start(b, rpc.Config{})
	req := &pb.SolveBatchRequest{Grid: board(512, 512), Options: &pb.Options{PathFormat: pb.PathFormat_PATH_FORMAT_NONE}}
	for i := range 2000 {
		req.Queries = append(req.Queries, between(i%512, 300, i%512, 300))
	}
	encoded := must(proto.Marshal(req))
	for b.Loop() {
		must(0, h.callRaw(h.ctx, "SolveBatch", encoded))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(req.Queries)), "ns/query")
}

// BenchmarkLargestUpload puts 16,384 × 16,384 cells in bands, and searches them.
func BenchmarkLargestUpload(b *testing.B) {
	h := start(b, rpc.Config{})
	band := &pb.Grid{Width: 16384, Height: 64, Cells: rooms(1024, 1).Cells}
	for b.Loop() {
		stored := h.put(slices.Repeat([]*pb.Grid{band}, 256)...)
		if got := h.solve(&pb.SolveRequest{Grid: stored, Query: between(16383, 16383, 16383, 16380)}); got.GetCost() != 3 {
			b.Fatalf("got %v, want cost 3", got)
		}
	}
}

func BenchmarkCroppedRangeAgainstGetLimits(b *testing.B) {
	h, rng := start(b, rpc.Config{}), rand.New(rand.NewPCG(1, 0))
	ground := &pb.Grid{Width: 1024, Height: 1024, Cells: make([]byte, 1024*1024)}
	for i := range ground.Cells {
		ground.Cells[i] = 1 + byte(rng.IntN(5)/4)
	}
	req := &pb.SolveFieldRequest{Grid: h.put(ground), Rules: octile, MaxCost: new(12.0), Crop: true}
	var ranges, empties []time.Duration
	for b.Loop() {
		req.Origins = []*pb.Cell{cell(rng.IntN(1024), rng.IntN(1024))}
		ranges = append(ranges, timed(func() { must(readAll(h.SolveField(h.ctx, req))) }))
		empties = append(empties, timed(func() { must(h.GetLimits(h.ctx, &pb.GetLimitsRequest{})) }))
	}
	b.ReportMetric(median(ranges)/median(empties), "times-GetLimits")
}
