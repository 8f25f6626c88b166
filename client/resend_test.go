package client_test

import (
	"context"
	"errors"
	"io"
	"net"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/types/known/emptypb"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

type memoryListener interface {
	net.Listener
	DialContext(context.Context) (net.Conn, error)
}

// inMemory connects a client to replicas that are reached through memory.
func inMemory(t *testing.T, replicas map[string]memoryListener, handle grpc.StreamHandler) *client.Client {
	server := grpc.NewServer(grpc.UnknownServiceHandler(handle), grpc.MaxRecvMsgSize(20<<20))
	t.Cleanup(server.Stop)
	var addresses []string
	for address, listener := range replicas {
		addresses = append(addresses, address)
		go func() { _ = server.Serve(listener) }()
	}
	return connect(t, strings.Join(addresses, ","), client.WithDialOptions(grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		return replicas[address].DialContext(ctx)
	})))
}

func answer(_ any, stream grpc.ServerStream) error { return stream.SendMsg(&emptypb.Empty{}) }

// losingFirstCall returns a client whose first call is read to its end and then
// fails, and the count of calls that arrived.
func losingFirstCall(t *testing.T, afterHeaders bool) (*client.Client, *atomic.Int32) {
	calls := new(atomic.Int32)
	return inMemory(t, map[string]memoryListener{"127.0.0.1:1": bufconn.Listen(1 << 20)}, func(_ any, stream grpc.ServerStream) (err error) {
		for err == nil {
			err = stream.RecvMsg(&emptypb.Empty{})
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		if calls.Add(1) > 1 {
			return answer(nil, stream)
		}
		if afterHeaders {
			_ = stream.SendHeader(nil) // A failure shows in the call.
		}
		return status.Error(codes.Unavailable, "lost")
	}), calls
}

func blank(side int) *pb.Grid { return client.Cells(side, side, make([]byte, side*side)) }

func TestCallsOfEverySizeAreRepeated(t *testing.T) {
	solve := func(c *client.Client, g *pb.Grid) error {
		_, err := c.Solve(t.Context(), &pb.SolveRequest{Grid: g})
		return err
	}
	trace := func(c *client.Client, g *pb.Grid) (last error) {
		for _, last = range c.Trace(t.Context(), &pb.TraceRequest{Grid: g}) {
			continue
		}
		return last
	}
	put := func(c *client.Client, g *pb.Grid) error { _, err := c.PutGrid(t.Context(), g); return err }
	putBands := func(c *client.Client, g *pb.Grid) error {
		_, err := c.PutBands(t.Context(), client.Bands(g))
		return err
	}
	for name, test := range map[string]struct {
		call         func(*client.Client, *pb.Grid) error
		side         int
		afterHeaders bool
	}{
		"Solve":                    {solve, 512, false},
		"Solve, at the limit":      {solve, 4579, false},
		"Trace":                    {trace, 512, false},
		"PutBands":                 {putBands, 4096, false},
		"PutGrid, past the buffer": {put, 5000, false},
		"PutGrid, in mid-reply":    {put, 2, true},
	} {
		c, calls := losingFirstCall(t, test.afterHeaders)
		if err := test.call(c, blank(test.side)); err != nil || calls.Load() != 2 {
			t.Errorf("%s: got %v after %d calls", name, err, calls.Load())
		}
	}
}

func TestAMethodThatIsNotListedIsSentOnce(t *testing.T) {
	for _, afterHeaders := range []bool{false, true} {
		c, calls := losingFirstCall(t, afterHeaders)
		if err := c.DeleteGrid(t.Context(), "id"); status.Code(err) != codes.Unavailable || calls.Load() != 1 {
			t.Errorf("after headers %t: got %v after %d calls", afterHeaders, err, calls.Load())
		}
	}
}

// A freezer is a listener whose connections stay open, but go silent on cue.
type freezer struct {
	*bufconn.Listener
	frozen atomic.Bool
}

func (f *freezer) Accept() (net.Conn, error) {
	conn, err := f.Listener.Accept()
	return freezable{conn, &f.frozen}, err
}

type freezable struct {
	net.Conn
	frozen *atomic.Bool
}

func (c freezable) Read(p []byte) (int, error) {
	for {
		n, err := c.Conn.Read(p)
		if err != nil || !c.frozen.Load() {
			return n, err
		}
	}
}

func (c freezable) Write(p []byte) (int, error) {
	if c.frozen.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestAFrozenReplicaLeavesTheRotationAndItsCallsMove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replica := &freezer{Listener: bufconn.Listen(1 << 20)}
		c := inMemory(t, map[string]memoryListener{"127.0.0.1:1": replica, "127.0.0.1:2": bufconn.Listen(1 << 20)}, answer)
		// round makes more calls at once than there are replicas, and returns how long they took.
		round := func() time.Duration {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			began := time.Now()
			var calls sync.WaitGroup
			for range 4 {
				calls.Go(func() {
					if _, err := c.Solve(ctx, &pb.SolveRequest{Grid: blank(512)}); err != nil {
						t.Error(err)
					}
				})
			}
			calls.Wait()
			synctest.Wait()
			return time.Since(began)
		}
		round()
		replica.frozen.Store(true)
		if took := round(); took == 0 || took > 21*time.Second {
			t.Errorf("the calls that met the frozen replica took %v", took)
		}
		if took := round(); took != 0 {
			t.Errorf("later calls took %v", took)
		}
	})
}

func TestBandsKeptForARetryTakeMemoryInProportion(t *testing.T) {
	const width, rows = 40_000, 500
	var before, during runtime.MemStats
	measure := func(stats *runtime.MemStats) {
		runtime.GC()
		runtime.GC() // The second empties the pools.
		runtime.ReadMemStats(stats)
	}
	c, _ := losingFirstCall(t, false)
	measure(&before)
	_, err := c.PutBands(t.Context(), func(yield func(*pb.Grid) bool) {
		for row := 0; row < rows && yield(client.Cells(width, 1, make([]byte, width))); row++ {
			continue
		}
		measure(&during)
	})
	// gRPC keeps each band and its encoding.
	if kept := int64(during.HeapAlloc) - int64(before.HeapAlloc); err != nil || kept > 3*width*rows {
		t.Errorf("kept %d MiB, and got %v", kept>>20, err)
	}
}
