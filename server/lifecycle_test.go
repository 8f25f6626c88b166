package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func (r *rig) shutDownInBackground(ctx context.Context) <-chan error {
	done := make(chan error, 1)
	go func() { done <- r.Shutdown(ctx) }()
	return done
}

func (r *rig) waitUntilClosed(address string) {
	r.t.Helper()
	eventually(r.t, "the port closes", func() bool {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
}

func TestShutdownTellsAHealthWatchAndEndsIt(t *testing.T) {
	r := newRig(t, Config{})
	watch, err := healthpb.NewHealthClient(r.dial()).Watch(t.Context(), &healthpb.HealthCheckRequest{Service: "gridpath.v1.GridPathService"})
	if err != nil {
		t.Fatal(err)
	}
	if first, err := watch.Recv(); first.GetStatus() != healthpb.HealthCheckResponse_SERVING {
		t.Fatalf("at first: %v, %v", first, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := r.Shutdown(ctx); err != nil {
		t.Errorf("the watch held up the shutdown: %v", err)
	}
	if last, err := watch.Recv(); last.GetStatus() != healthpb.HealthCheckResponse_NOT_SERVING {
		t.Errorf("at last: %v, %v", last, err)
	}
	_, err = watch.Recv()
	wantCode(t, "the end of the watch", err, codes.Unavailable)
}

func TestCallsAreTakenDuringTheDrainDelay(t *testing.T) {
	r := newRig(t, Config{DrainDelay: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	done := r.shutDownInBackground(ctx)
	health := healthpb.NewHealthClient(r.dial())
	eventually(t, "health turns", func() bool {
		response, _ := health.Check(t.Context(), &healthpb.HealthCheckRequest{})
		return response.GetStatus() == healthpb.HealthCheckResponse_NOT_SERVING
	})
	if status, text := r.fetch(r.metricsAddr+"/healthz", "", ""); status != http.StatusServiceUnavailable {
		t.Errorf("/healthz: %d %s", status, text)
	}
	_, err := r.api().Solve(t.Context(), smallSolve())
	wantCode(t, "Solve", err, codes.OK)
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("Shutdown: %v", err)
	}
}

// eachCallPort runs a test against the gRPC port and the web port, which takes gRPC too.
func eachCallPort(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("grpc", func(t *testing.T) { test(t, newRig(t, Config{})) })
	t.Run("web", func(t *testing.T) {
		r := newRig(t, Config{})
		r.grpcAddr = r.webAddr
		test(t, r)
	})
}

func (r *rig) startTrace(request *pb.TraceRequest) pb.GridPathService_TraceClient {
	r.t.Helper()
	trace, err := r.api().Trace(r.t.Context(), request)
	if err == nil {
		_, err = trace.Recv()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return trace
}

func readToResult(trace pb.GridPathService_TraceClient) (result *pb.Result, err error) {
	for {
		event, err := trace.Recv()
		if errors.Is(err, io.EOF) {
			return result, nil
		}
		if err != nil {
			return nil, err
		}
		result = event.GetResult()
	}
}

func TestShutdownLetsCallsFinish(t *testing.T) {
	eachCallPort(t, func(t *testing.T, r *rig) {
		request := longTrace()
		request.Query.Goal = client.Cell(200, 200)
		trace := r.startTrace(request)
		done := r.shutDownInBackground(t.Context())
		r.waitUntilClosed(r.grpcAddr)
		if result, err := readToResult(trace); result.GetCost() != 400 {
			t.Errorf("the trace ended with cost %v and error %v", result.GetCost(), err)
		}
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
}

func TestShutdownCutsOffAStalledStreamAndASilentConnection(t *testing.T) {
	eachCallPort(t, func(t *testing.T, r *rig) {
		silent, err := net.Dial("tcp", r.grpcAddr)
		if err != nil {
			t.Fatal(err)
		}
		defer silent.Close()
		trace := r.startTrace(longTrace())
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		if err := r.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Shutdown: %v", err)
		}
		if _, err := readToResult(trace); err == nil {
			t.Error("the trace that was cut off looks complete")
		}
		if used := r.service.Stats().MemoryUsed; used != 0 {
			t.Errorf("%d bytes are still reserved", used)
		}
	})
}

func TestServeAfterShutdownReturnsAtOnce(t *testing.T) {
	r := newRig(t, Config{})
	if err := r.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, serve := range []func(net.Listener) error{r.Serve, r.ServeWeb, r.ServeMetrics} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		if err := serve(listener); err != nil {
			t.Error(err)
		}
		if err := listener.Close(); !errors.Is(err, net.ErrClosed) {
			t.Error("the listener was left open")
		}
	}
}
