package server

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/encoding/protojson"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A tracer starts a trace on a new server, through memory so that time can be
// simulated. Next returns each message, and then io.EOF.
type tracer func(context.Context, *testing.T, *Server, *pb.TraceRequest) (next func() (*pb.TraceResponse, error))

var tracers = map[string]tracer{"gRPC": traceOverGRPC, "HTTP1": traceOverHTTP(false), "HTTP2": traceOverHTTP(true)}

func listenInMemory(serve func(net.Listener) error) *bufconn.Listener {
	listener := bufconn.Listen(256 << 10)
	go func() { _ = serve(listener) }() // A failure shows in the test's calls.
	return listener
}

func dialInMemory(t *testing.T, listener *bufconn.Listener) pb.GridPathServiceClient {
	conn := must(grpc.NewClient("passthrough:///memory", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(256<<10),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) })))
	t.Cleanup(func() { conn.Close() })
	return pb.NewGridPathServiceClient(conn)
}

func traceOverGRPC(ctx context.Context, t *testing.T, s *Server, req *pb.TraceRequest) func() (*pb.TraceResponse, error) {
	return must(dialInMemory(t, listenInMemory(s.Serve)).Trace(ctx, req)).Recv
}

func traceOverHTTP(http2 bool) tracer {
	return func(ctx context.Context, t *testing.T, s *Server, req *pb.TraceRequest) func() (*pb.TraceResponse, error) {
		listener := listenInMemory(s.ServeWeb)
		transport := &http.Transport{
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return listener.DialContext(ctx) },
			Protocols:   new(http.Protocols),
			HTTP2:       &http.HTTP2Config{MaxReceiveBufferPerStream: 256 << 10},
		}
		transport.Protocols.SetHTTP1(!http2)
		transport.Protocols.SetUnencryptedHTTP2(http2)
		message := must(protojson.Marshal(req))
		body := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
		request := must(http.NewRequestWithContext(ctx, http.MethodPost, "http://localhost"+pb.GridPathService_Trace_FullMethodName, bytes.NewReader(body)))
		request.Header.Set("Content-Type", "application/connect+json")
		request.Header.Set("Connect-Timeout-Ms", "3600000")
		response, err := transport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			response.Body.Close()
			transport.CloseIdleConnections()
		})
		return func() (*pb.TraceResponse, error) { return readEnvelope(response.Body) }
	}
}

func readEnvelope(body io.Reader) (*pb.TraceResponse, error) {
	var header struct {
		Flags  byte
		Length uint32
	}
	if binary.Read(body, binary.BigEndian, &header) != nil {
		return nil, io.ErrUnexpectedEOF
	}
	data := make([]byte, header.Length)
	switch _, err := io.ReadFull(body, data); {
	case err != nil:
		return nil, io.ErrUnexpectedEOF
	case header.Flags != 0 && bytes.Contains(data, []byte(`"error"`)):
		return nil, errors.New(string(data))
	case header.Flags != 0:
		return nil, io.EOF
	}
	message := new(pb.TraceResponse)
	return message, protojson.Unmarshal(data, message)
}

// onEachPort gives a test a trace of a board, on a server with default timeouts.
func onEachPort(t *testing.T, side int, test func(t *testing.T, s *Server, next func() (*pb.TraceResponse, error))) {
	for name, trace := range tracers {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := must(New(t.Context(), Config{StoreURL: "mem://", MemoryBudget: 16 << 20}))
				t.Cleanup(func() { _ = s.Shutdown(t.Context()) })
				ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
				defer cancel()
				req := longTrace()
				req.Grid, req.Query.Goal = client.Board(side, side), client.Cell(side-1, side-1)
				test(t, s, trace(ctx, t, s, req))
			})
		})
	}
}

func TestATraceReadAtTenExpansionsASecondIsNotAStall(t *testing.T) {
	const side = 130
	onEachPort(t, side, func(t *testing.T, _ *Server, next func() (*pb.TraceResponse, error)) {
		expansions := 0
		message, err := next()
		for ; err == nil; message, err = next() {
			count := len(message.GetBatch().GetExpansions())
			expansions += count
			time.Sleep(time.Duration(count) * time.Second / 10)
		}
		if !errors.Is(err, io.EOF) || expansions != side*side {
			t.Errorf("got %v after %d of %d expansions", err, expansions, side*side)
		}
	})
}

func TestAnUnreadTraceGivesWayToACallThatNeedsItsMemory(t *testing.T) {
	onEachPort(t, 900, func(t *testing.T, s *Server, next func() (*pb.TraceResponse, error)) {
		other := dialInMemory(t, listenInMemory(s.Serve))
		// Reading it takes twice its size, which is nearly all of the budget.
		large := smallSolve()
		large.Grid = client.Cells(2790, 2790, make([]byte, 2790*2790))
		time.Sleep(DefaultStallTimeout / 2)
		if _, err := other.Solve(t.Context(), large); err == nil {
			t.Fatal("the trace was dropped before the stall timeout, or is not in the way")
		}
		time.Sleep(DefaultStallTimeout)
		if _, err := other.Solve(t.Context(), large); err != nil {
			t.Fatal(err)
		}
		_, err := next()
		for err == nil {
			_, err = next()
		}
		if errors.Is(err, io.EOF) || s.service.Stats().Stalled != 1 {
			t.Errorf("the trace ended with %v, and the service has %+v", err, s.service.Stats())
		}
	})
}

// A slowListener's connections receive 2 KB a second.
type slowListener struct{ net.Listener }

func (l slowListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return slowConn{conn}, err
}

type slowConn struct{ net.Conn }

func (c slowConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p[:min(len(p), 1000)])
	time.Sleep(time.Duration(n) * time.Second / 2000)
	return n, err
}

func TestASlowButSteadySenderIsNotAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := must(New(t.Context(), Config{StoreURL: "mem://"}))
		t.Cleanup(func() {
			_ = s.Shutdown(t.Context())
			time.Sleep(time.Second) // for a read to finish
		})
		api := dialInMemory(t, listenInMemory(func(l net.Listener) error { return s.Serve(slowListener{l}) }))
		req := smallSolve()
		req.Grid = client.Cells(512, 512, make([]byte, 512*512))
		if _, err := api.Solve(t.Context(), req); err != nil {
			t.Error(err)
		}
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
