package client_test

import (
	"bytes"
	"context"
	"errors"
	"log"
	"math"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/testserver"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
)

// The examples, and tests that need no server of their own, share these.
var (
	ctx     = context.Background()
	address string
	c       *client.Client
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(withSharedServer{m}) }

type withSharedServer struct{ *testing.M }

func (m withSharedServer) Run() int {
	var stop func()
	var err error
	address, stop, err = testserver.Run(server.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer stop()
	c, err = client.New(address)
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()
	return m.M.Run()
}

func connect(t *testing.T, address string, options ...client.Option) *client.Client {
	t.Helper()
	c, err := client.New(address, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

// scripted is a server that fails on cue, and counts what reaches it.
type scripted struct {
	pb.UnimplementedGridPathServiceServer
	address   string
	stop      func()
	failures  int32
	calls     atomic.Int32
	abandoned chan struct{}
}

func startScripted(t *testing.T, failures int32) *scripted {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	grpcServer := grpc.NewServer()
	s := &scripted{address: listener.Addr().String(), stop: grpcServer.Stop, failures: failures, abandoned: make(chan struct{})}
	pb.RegisterGridPathServiceServer(grpcServer, s)
	go func() { _ = grpcServer.Serve(listener) }()
	t.Cleanup(s.stop)
	return s
}

func (s *scripted) GetLimits(context.Context, *pb.GetLimitsRequest) (*pb.GetLimitsResponse, error) {
	if s.calls.Add(1) > s.failures {
		return &pb.GetLimitsResponse{}, nil
	}
	busy, _ := status.New(codes.Unavailable, "busy").WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(3 * time.Second)})
	return nil, busy.Err()
}

func (s *scripted) Solve(ctx context.Context, _ *pb.SolveRequest) (*pb.SolveResponse, error) {
	if err := grpc.SendHeader(ctx, nil); err != nil || s.calls.Add(1) <= s.failures {
		return nil, status.Error(codes.Unavailable, "lost after the headers")
	}
	return &pb.SolveResponse{}, nil
}

func (s *scripted) Trace(_ *pb.TraceRequest, stream pb.GridPathService_TraceServer) error {
	batch := &pb.ExpansionBatch{Expansions: []*pb.Expansion{{Step: 1}, {Step: 2}}}
	err := stream.Send(&pb.TraceResponse{Event: &pb.TraceResponse_Batch{Batch: batch}})
	if s.calls.Add(1) <= s.failures {
		return status.Error(codes.Unavailable, "lost")
	}
	<-stream.Context().Done()
	close(s.abandoned)
	return err
}

func TestLeavingALoopCancelsTheCall(t *testing.T) {
	s := startScripted(t, 0)
	for e, err := range client.Expansions(connect(t, s.address).Trace(t.Context(), &pb.TraceRequest{})) {
		if err != nil {
			t.Fatal(err)
		}
		if e.GetStep() == 1 {
			break
		}
	}
	select {
	case <-s.abandoned:
	case <-time.After(30 * time.Second):
		t.Fatal("the server is still tracing")
	}
}

func TestABrokenStreamEndsInItsErrorAndRepeatsNothing(t *testing.T) {
	var steps []uint32
	var last error
	for e, err := range client.Expansions(connect(t, startScripted(t, 9).address).Trace(t.Context(), &pb.TraceRequest{})) {
		steps, last = append(steps, e.GetStep()), err
	}
	if !slices.Equal(steps, []uint32{1, 2, 0}) || status.Code(last) != codes.Unavailable {
		t.Fatalf("got steps %v, then %v", steps, last)
	}
}

func TestBusyCallsAreTriedFiveTimes(t *testing.T) {
	if _, err := connect(t, startScripted(t, 2).address).Limits(t.Context()); err != nil {
		t.Errorf("after two refusals: %v", err)
	}
	s := startScripted(t, 99)
	_, err := connect(t, s.address).Limits(t.Context())
	failure, ok := errors.AsType[*client.Error](err)
	if !ok || failure.Code != codes.Unavailable || failure.Message != "busy" || failure.RetryAfter != 3*time.Second || s.calls.Load() != 5 {
		t.Errorf("got %#v after %d calls", err, s.calls.Load())
	}
}

func TestAReplyCutOffAfterItsHeadersIsAskedForTwiceMore(t *testing.T) {
	for failures, want := range map[int32]codes.Code{2: codes.OK, 3: codes.Unavailable} {
		s := startScripted(t, failures)
		if _, err := connect(t, s.address).Solve(t.Context(), &pb.SolveRequest{}); status.Code(err) != want || s.calls.Load() != 3 {
			t.Errorf("%d failures: got %v after %d calls", failures, err, s.calls.Load())
		}
	}
}

func TestReplicasShareCallsAndCoverForEachOther(t *testing.T) {
	first, second := startScripted(t, 0), startScripted(t, 0)
	c := connect(t, first.address+", "+second.address)
	call := func() {
		if _, err := c.Limits(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	for min(first.calls.Load(), second.calls.Load()) < 5 {
		call()
		if first.calls.Load()+second.calls.Load() > 10_000 {
			t.Fatal("one replica gets every call")
		}
	}
	first.stop()
	for range 10 {
		call()
	}
}

func TestErrorsMatchTheContexts(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Limits(cancelled); !errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("cancelled: got %v", err)
	}
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := c.Limits(late); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("late: got %v", err)
	}
}

func TestAHugeRowDoesNotWrapOntoTheGrid(t *testing.T) {
	_, err := c.Solve(t.Context(), &pb.SolveRequest{Grid: client.Board(2, 2), Query: client.Between(client.Cell(math.MinInt, 0), client.Cell(1, 1))})
	if status.Code(err) != codes.InvalidArgument {
		t.Fatalf("got %v", err)
	}
}

func TestAPathOverFourMiB(t *testing.T) {
	const width, height = 30_000, 41
	var rows []string
	for row := range height {
		wall := strings.Repeat("#", width-1)
		rows = append(rows, []string{strings.Repeat(".", width), wall + ".", strings.Repeat(".", width), "." + wall}[row%4])
	}
	result, err := c.Solve(t.Context(), &pb.SolveRequest{Grid: client.Rows(rows...), Query: client.Between(client.Cell(0, 0), client.Cell(height-1, width-1))})
	if want := 21*width + 20; err != nil || len(result.GetPath()) != want || proto.Size(result) <= 4<<20 {
		t.Fatalf("got %d cells in %d bytes, %v; want %d", len(result.GetPath()), proto.Size(result), err, want)
	}
}

func TestAGridLargerThanARequestGoesInBands(t *testing.T) {
	const width, height = 5_000, 4_300
	values := bytes.Repeat([]byte{1}, width*height)
	for row := range height {
		values[row*width+row] = 0
	}
	grid := client.Cells(width, height, values)
	id, err := c.PutGrid(t.Context(), grid)
	if err != nil {
		t.Fatal(err)
	}
	if back, err := c.GetGrid(t.Context(), id); err != nil || !proto.Equal(back, grid) {
		t.Fatalf("the grid came back changed, or %v", err)
	}
	if err := c.DeleteGrid(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	if _, err := c.GetGrid(t.Context(), id); status.Code(err) != codes.NotFound {
		t.Fatalf("after deletion, got %v", err)
	}
}

func TestEveryBandOfTextCarriesTheLegend(t *testing.T) {
	text := client.Rows(slices.Repeat([]string{strings.Repeat("~", 1_100)}, 1_000)...)
	text.Legend = map[string]int32{"~": 1}
	banded, err := c.PutGrid(t.Context(), text)
	whole, wholeErr := c.PutGrid(t.Context(), client.Board(1_100, 1_000))
	if bands := len(slices.Collect(client.Bands(text))); err != nil || wholeErr != nil || banded != whole || bands != 2 {
		t.Fatalf("%d bands gave %q, %v; the same board gave %q, %v", bands, banded, err, whole, wholeErr)
	}
}

func TestFailedUploadsStoreNothing(t *testing.T) {
	c := connect(t, testserver.Start(t, server.Config{}))
	if _, err := c.PutGrid(t.Context(), client.Cells(2, 2, []byte{1, 1})); status.Code(err) != codes.InvalidArgument {
		t.Errorf("too few cells: got %v", err)
	}
	ragged := slices.Repeat([]*pb.Grid{client.Rows(".."), client.Rows("...")}, 10_000)
	if _, err := c.PutBands(t.Context(), slices.Values(ragged)); status.Code(err) != codes.InvalidArgument {
		t.Errorf("ragged bands: got %v", err)
	}
	for range 20 {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := c.PutBands(ctx, func(yield func(*pb.Grid) bool) {
			yield(client.Rows(".."))
			cancel()
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: got %v", err)
		}
	}
	for grid, err := range c.ListGrids(t.Context()) {
		t.Errorf("the store has %v, %v", grid, err)
	}
}

func TestListGridsCrossesPages(t *testing.T) {
	c := connect(t, testserver.Start(t, server.Config{}))
	var stored, listed []string
	for width := 1; width <= 130; width++ {
		id, err := c.PutGrid(t.Context(), client.Board(width, 1))
		if err != nil {
			t.Fatal(err)
		}
		stored = append(stored, id)
	}
	for grid, err := range c.ListGrids(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		listed = append(listed, grid.GetId())
	}
	slices.Sort(stored)
	if !slices.Equal(listed, stored) {
		t.Fatalf("listed %d of %d grids, or out of order", len(listed), len(stored))
	}
}
