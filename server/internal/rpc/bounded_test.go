package rpc_test

import (
	"bytes"
	"context"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
	"example.com/gridpath/server/internal/rpc/request"
)

// nest encodes content inside a path of field numbers.
func nest(content []byte, path ...protowire.Number) []byte {
	for i := len(path) - 1; i >= 0; i-- {
		content = protowire.AppendBytes(protowire.AppendTag(nil, path[i], protowire.BytesType), content)
	}
	return content
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMillionsOfEmptyMessagesAreRefusedBeforeDecoding(t *testing.T) {
	fill := func(unit []byte) []byte { return bytes.Repeat(unit, (8<<20)/len(unit)) }
	cases := []struct {
		method, field string
		data          []byte
	}{
		{"SolveBatch", "queries", fill(nest(nil, 3))},
		{"SolveBatch", "queries[500].goals[0]", fill(nest(bytes.Repeat(nest(nil, 3), 1000), 3))},
		{"SolveMatrix", "sources", fill(nest(nil, 3))},
		{"SolveField", "origins", fill(nest(nil, 3))},
		{"PutGrid", "grid.rows", nest(fill(nest(nil, 3)), 1)},
		{"Solve", "grid.legend", nest(fill(nest(nil, 4)), 1)},
		{"Solve", "rules", fill(nest(nil, 2))},
		// A message sent many times over is merged, and so are its lists.
		{"Solve", "rules.blocked", fill(nest(nil, 2, 7))},
		{"Trace", "grid.rows", fill(nest(nil, 1, 3))},
	}
	h := start(t, rpc.Config{})
	for _, c := range cases {
		var err error
		if bytes := allocatedBy(func() { err = h.callRaw(h.ctx, c.method, c.data) }); bytes > 5*uint64(len(c.data)) {
			t.Errorf("%s: client and server allocated %d MiB", c.field, bytes>>20)
		}
		wantInvalid(t, err, c.field)
	}
}

func TestFaultsOfTheWholeRequest(t *testing.T) {
	h := start(t, rpc.Config{})
	valid := must(proto.Marshal(flood(2)))
	for _, requests := range [][][]byte{{}, {valid, valid}, {valid[:len(valid)-1]}, {make([]byte, request.MaxBytes+1)}} {
		wantInvalid(t, h.callRaw(h.ctx, "Solve", requests...), "")
	}
	wantInvalid(t, h.callRaw(h.ctx, "Solve", nest([]byte{0xff}, 1, 3)), "grid.rows[0]")
}

func TestTheLargestInlineGridAndGoalListAreAccepted(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveRequest{Grid: rooms(4096, 1), Query: &pb.Query{Start: cell(1, 1)}}
	for i := range request.MaxCellList {
		req.Query.Goals = append(req.Query.Goals, cell(4+i/4096, i%4096))
	}
	if got := h.solve(req); got.GetCost() != 3 {
		t.Errorf("got %v, want cost 3", got)
	}
}

func TestCompressedRequestsHaveTheSameLimits(t *testing.T) {
	h, gzipped := start(t, rpc.Config{}), grpc.UseCompressor(gzip.Name)
	if got := must(h.Solve(h.ctx, flood(3), gzipped)).Result; got.GetCost() != 4 {
		t.Errorf("got %v, want cost 4", got)
	}
	_, err := h.Solve(h.ctx, &pb.SolveRequest{Grid: &pb.Grid{Cells: make([]byte, request.MaxBytes)}}, gzipped)
	wantInvalid(t, err, "")
}

func TestInterceptorsRunBeforeTheRequestIsRead(t *testing.T) {
	h := start(t, rpc.Config{}, grpc.UnaryInterceptor(func(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) {
		return nil, status.Error(codes.Unauthenticated, "no token")
	}))
	wantCode(t, h.open(h.ctx, "Solve").RecvMsg(&pb.SolveResponse{}), codes.Unauthenticated)
}

func TestWorkThatCanNeverFitIsResourceExhausted(t *testing.T) {
	shared := openStore(t, "mem://")
	stored := start(t, rpc.Config{Store: shared}).put(rooms(2048, 1))
	h := start(t, rpc.Config{Store: shared, MemoryBudget: 4 << 20})
	_, searchErr := h.Solve(h.ctx, flood(4000))
	_, uploadErr := h.tryPut(rooms(1024, 1), rooms(1024, 2), rooms(1024, 3))
	for _, err := range []error{searchErr, uploadErr, h.probe(rooms(2048, 1)), h.probe(stored)} {
		wantCode(t, err, codes.ResourceExhausted)
		if !strings.Contains(err.Error(), "can never fit") {
			t.Errorf("%v does not say why", err)
		}
	}
	h.solve(flood(10))
}

func TestLargeWorkWaitsForMemoryWhileSmallWorkGoesOn(t *testing.T) {
	t.Parallel()
	h := start(t, rpc.Config{MemoryBudget: 64 << 20})
	release := h.occupy(60 << 20)
	h.solve(flood(10))

	var trailer metadata.MD
	_, err := h.Solve(h.ctx, flood(600), grpc.Trailer(&trailer))
	wantCode(t, err, codes.Unavailable)
	if delay := detail[errdetails.RetryInfo](t, err).RetryDelay.AsDuration(); delay.String() != trailer.Get("grpc-retry-pushback-ms")[0]+"ms" {
		t.Errorf("RetryInfo says %v, and the trailer %v", delay, trailer)
	}
	if shed := h.service.Stats().Shed; shed != 1 {
		t.Errorf("%d calls were shed, want 1", shed)
	}

	time.AfterFunc(50*time.Millisecond, release)
	h.solve(flood(600))
}

func TestCallsWithNoDeadlineGetOne(t *testing.T) {
	h := start(t, rpc.Config{DefaultDeadline: 20 * time.Millisecond})
	_, err := h.Solve(h.ctx, flood(16384))
	wantCode(t, err, codes.DeadlineExceeded)

	unread := must(h.Trace(h.ctx, traceOf(flood(16384), 0)))
	time.Sleep(20 * time.Millisecond)
	h.awaitIdle()
	_, err = readAll(unread, nil)
	wantCode(t, err, codes.DeadlineExceeded)

	// A deadline of the caller's own may be later.
	ctx, cancel := context.WithTimeout(h.ctx, time.Minute)
	defer cancel()
	must(h.Solve(ctx, flood(1200)))
}

func TestOneConnectionCannotTakeEveryCall(t *testing.T) {
	h := start(t, rpc.Config{MaxCalls: 8})
	h.open(h.ctx, "PutGrid")
	h.open(h.ctx, "PutGrid")
	h.await("two calls", func(s rpc.Stats) bool { return s.Calls == 2 })
	wantCode(t, h.probe(board(1, 1)), codes.Unavailable)
	limits := must(pb.NewGridPathServiceClient(h.dial()).GetLimits(h.ctx, &pb.GetLimitsRequest{}))
	if limits.MaxCalls != 8 || limits.MaxCallsPerConnection != 2 {
		t.Errorf("got %v", limits)
	}
}

func TestGetLimitsGivesEveryLimit(t *testing.T) {
	h := start(t, rpc.Config{})
	limits := must(h.GetLimits(h.ctx, &pb.GetLimitsRequest{})).ProtoReflect()
	for fields, i := limits.Descriptor().Fields(), 0; i < fields.Len(); i++ {
		if !limits.Has(fields.Get(i)) {
			t.Errorf("%s is not set", fields.Get(i).Name())
		}
	}
}

func TestSmallSolvesAreAnsweredWhileEndlessWorkFillsEveryCore(t *testing.T) {
	h := start(t, rpc.Config{})
	long := flood(300)
	endless := &pb.SolveBatchRequest{Grid: long.Grid, Options: long.Options}
	for range 20_000 {
		endless.Queries = append(endless.Queries, long.Query)
	}
	ctx, cancel := context.WithCancel(h.ctx)
	defer cancel()
	var heavy errgroup.Group
	for range 3 {
		heavy.Go(func() error { _, err := readAll(h.SolveBatch(ctx, endless)); return err })
	}
	h.await("a queue", func(s rpc.Stats) bool { return s.Queued > 0 })
	for _, side := range []int{5, 200} {
		if got := h.solve(flood(side)); got.GetCost() != float64(2*side-2) {
			t.Errorf("got %v", got)
		}
	}
	cancel()
	wantCode(t, heavy.Wait(), codes.Canceled)
}

type panickingStream struct{ grpc.ServerStream }

func (panickingStream) SendMsg(any) error { panic("a secret") }

func TestAPanicInAWorkerFailsOnlyItsCall(t *testing.T) {
	var log bytes.Buffer
	h := start(t, rpc.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))},
		grpc.StreamInterceptor(func(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			return handle(server, panickingStream{stream})
		}))
	_, err := readAll(h.SolveBatch(h.ctx, &pb.SolveBatchRequest{Grid: board(2, 2), Queries: []*pb.Query{between(0, 0, 1, 1), between(1, 1, 0, 0)}}))
	wantCode(t, err, codes.Internal)
	if strings.Contains(err.Error(), "secret") || !strings.Contains(log.String(), "a secret") {
		t.Errorf("the caller got %q, and the log %q", err, &log)
	}
	h.solve(flood(3))
}
