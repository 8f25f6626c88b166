package rpc_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
	"example.com/gridpath/server/internal/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A harness is a service on a loopback port, and a client with default settings.
type harness struct {
	pb.GridPathServiceClient
	tb      testing.TB
	ctx     context.Context
	service *rpc.Service
	address string
	conn    *grpc.ClientConn
}

// start also checks, when the test ends, that every call gave its memory back.
func start(tb testing.TB, config rpc.Config, options ...grpc.ServerOption) *harness {
	tb.Helper()
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	if config.Store == nil {
		config.Store = openStore(tb, "mem://")
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	h := &harness{tb: tb, ctx: tb.Context(), service: rpc.New(config), address: listener.Addr().String()}
	server := grpc.NewServer(append(h.service.ServerOptions(), append(options, grpc.WaitForHandlers(true), grpc.NumStreamWorkers(8))...)...)
	h.service.Register(server)
	go server.Serve(listener) //nolint:errcheck // It fails only by being stopped.
	tb.Cleanup(func() {
		server.Stop()
		h.service.Close()
		h.awaitIdle()
	})
	h.conn = h.dial()
	h.GridPathServiceClient = pb.NewGridPathServiceClient(h.conn)
	return h
}

func openStore(tb testing.TB, url string) *store.Store {
	s := must(store.Open(tb.Context(), url))
	s.Logger = slog.New(slog.DiscardHandler)
	tb.Cleanup(func() { s.Close() })
	return s
}

func (h *harness) dial(options ...grpc.DialOption) *grpc.ClientConn {
	conn := must(grpc.NewClient(h.address, append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...))
	h.tb.Cleanup(func() { conn.Close() })
	return conn
}

// await polls the service's figures until they satisfy a condition.
func (h *harness) await(what string, holds func(rpc.Stats) bool) {
	h.tb.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(h.service.Stats()); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			h.tb.Fatalf("never saw %s: %+v", what, h.service.Stats())
		}
	}
}

func (h *harness) awaitIdle() {
	h.tb.Helper()
	h.await("an idle service", func(s rpc.Stats) bool { return s.Calls == 0 && s.Queued == 0 && s.MemoryUsed == s.CacheBytes })
}

func (h *harness) solve(req *pb.SolveRequest) *pb.Result {
	h.tb.Helper()
	response, err := h.Solve(h.ctx, req)
	if err != nil {
		h.tb.Fatal(err)
	}
	return response.Result
}

func (h *harness) tryPut(bands ...*pb.Grid) (*pb.PutGridResponse, error) {
	stream := must(h.PutGrid(h.ctx))
	for _, band := range bands {
		if stream.Send(&pb.PutGridRequest{Grid: band}) != nil {
			break
		}
	}
	return stream.CloseAndRecv()
}

func (h *harness) put(bands ...*pb.Grid) *pb.Grid { return &pb.Grid{Id: must(h.tryPut(bands...)).Id} }

// readAll returns a stream's messages, and how it ended.
func readAll[T any](stream grpc.ServerStreamingClient[T], err error) ([]*T, error) {
	var messages []*T
	for err == nil {
		var message *T
		message, err = stream.Recv()
		if err == nil {
			messages = append(messages, message)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return messages, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse[M proto.Message](message M, json string) M {
	return must(message, protojson.Unmarshal([]byte(json), message))
}

func cell(row, col int) *pb.Cell { return &pb.Cell{Row: int32(row), Col: int32(col)} }

func board(width, height int) *pb.Grid { return &pb.Grid{Width: int32(width), Height: int32(height)} }

func between(startRow, startCol, goalRow, goalCol int) *pb.Query {
	return &pb.Query{Start: cell(startRow, startCol), Goal: cell(goalRow, goalCol)}
}

func traceOf(req *pb.SolveRequest, batchSize int) *pb.TraceRequest {
	return &pb.TraceRequest{Grid: req.Grid, Rules: req.Rules, Query: req.Query, Options: req.Options, BatchSize: int32(batchSize)}
}

// flood is a search that expands every cell of an open board.
func flood(side int) *pb.SolveRequest {
	return &pb.SolveRequest{
		Grid:    board(side, side),
		Query:   between(0, 0, side-1, side-1),
		Options: &pb.Options{Algorithm: pb.Algorithm_ALGORITHM_DIJKSTRA, PathFormat: pb.PathFormat_PATH_FORMAT_NONE},
	}
}

func wantCode(tb testing.TB, err error, code codes.Code) {
	tb.Helper()
	if status.Code(err) != code {
		tb.Fatalf("got %v, want %v", err, code)
	}
}

func detail[D any](tb testing.TB, err error) *D {
	tb.Helper()
	for _, d := range status.Convert(err).Details() {
		if found, ok := d.(*D); ok {
			return found
		}
	}
	tb.Fatalf("%v has no %T", err, new(D))
	return nil
}

// wantInvalid also checks that the status is small enough for every client.
func wantInvalid(tb testing.TB, err error, field string) {
	tb.Helper()
	wantCode(tb, err, codes.InvalidArgument)
	if got := detail[errdetails.BadRequest](tb, err).FieldViolations[0]; got.Field != field || got.Description == "" {
		tb.Errorf("got a violation of %q, want one of %q: %v", got.Field, field, err)
	}
	if size := proto.Size(status.Convert(err).Proto()); size > 4000 {
		tb.Errorf("the status has %d bytes", size)
	}
}
