//go:build load

package loadtest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// probe times small solves and health checks until the context ends.
func (d *daemon) probe(ctx context.Context) {
	conn := d.dial()
	client, health := pb.NewGridPathServiceClient(conn), healthpb.NewHealthClient(conn)
	small, cost := flood(32)
	var solves, checks []time.Duration
	repeat(ctx, 5*time.Millisecond, func() {
		began := time.Now()
		if response, err := client.Solve(d.t.Context(), small); response.GetResult().GetCost() != cost {
			d.t.Errorf("a small solve got %v, %v", response, err)
		}
		solves, began = append(solves, time.Since(began)), time.Now()
		if _, err := health.Check(d.t.Context(), &healthpb.HealthCheckRequest{}); err != nil {
			d.t.Errorf("a health check got %v", err)
		}
		checks = append(checks, time.Since(began))
	})
	d.t.Logf("%d small solves: median %v, p99 %v; health checks: p99 %v", len(solves), percentile(solves, 50), percentile(solves, 99), percentile(checks, 99))
	if percentile(solves, 99) > 50*time.Millisecond {
		d.t.Error("the p99 of small solves is over 50 ms")
	}
}

func TestFairness(t *testing.T) {
	d := startDaemon(t, "--memory-budget", "4GiB")
	terrain := &pb.Grid{Width: 512, Height: 512, Cells: make([]byte, 512*512)}
	for i := range terrain.Cells {
		terrain.Cells[i] = byte(rand.N(5))
	}
	stored := must(d.put(t.Context(), terrain))
	search, _ := flood(2048)
	each, _ := flood(256)
	batch := &pb.SolveBatchRequest{Grid: each.Grid, Options: each.Options, Queries: slices.Repeat([]*pb.Query{each.Query}, 10_000)}

	ctx := lasting(t)
	var load sync.WaitGroup
	for _, heavy := range slices.Repeat([]func() error{
		func() error { _, err := d.Solve(ctx, search); return err },
		func() error { _, err := readAll(d.SolveBatch(ctx, batch)); return err },
		func() error { // New rules each time need a new index.
			_, err := d.PrepareGrid(ctx, &pb.PrepareGridRequest{Grid: stored, Rules: &pb.Rules{StepCost: new(float64(1 + rand.N(1000)))}})
			return err
		},
	}, runtime.NumCPU()) {
		load.Go(func() {
			repeat(ctx, 0, func() {
				if err := heavy(); err != nil && ctx.Err() == nil && status.Code(err) != codes.Unavailable {
					t.Errorf("heavy work failed: %v", err)
				}
			})
		})
	}
	d.probe(ctx)
	load.Wait()
	t.Logf("the server used %.1f of %d cores", d.metrics()["process_cpu_seconds_total"]/duration.Seconds(), runtime.NumCPU())
}

// A port makes a request ready to be sent many times.
type port func(*daemon, *pb.SolveRequest) (solve func(context.Context) (*pb.SolveResponse, error))

// overGRPC encodes the request once, since the load shares its cores with the server.
func overGRPC(d *daemon, req *pb.SolveRequest) func(context.Context) (*pb.SolveResponse, error) {
	conn, codec := d.dial(), grpc.ForceCodecV2(encodedOnce{encoding.GetCodecV2("proto"), must(proto.Marshal(req))})
	return func(ctx context.Context) (*pb.SolveResponse, error) {
		return pb.NewGridPathServiceClient(conn).Solve(ctx, req, codec)
	}
}

type encodedOnce struct {
	encoding.CodecV2
	request mem.SliceBuffer
}

func (c encodedOnce) Marshal(any) (mem.BufferSlice, error) { return mem.BufferSlice{c.request}, nil }

func overHTTP(d *daemon, req *pb.SolveRequest) func(context.Context) (*pb.SolveResponse, error) {
	body, client := must(protojson.Marshal(req)), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000, DialContext: dialWithSmallBuffer}}
	d.t.Cleanup(client.CloseIdleConnections)
	d.t.Logf("the JSON has %.1f MB", float64(len(body))/1e6)
	return func(ctx context.Context) (*pb.SolveResponse, error) {
		request := must(http.NewRequestWithContext(ctx, http.MethodPost, "http://"+d.addresses["web"]+pb.GridPathService_Solve_FullMethodName, bytes.NewReader(body)))
		request.Header.Set("Content-Type", "application/json")
		reply, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		defer reply.Body.Close()
		text, err := io.ReadAll(reply.Body)
		switch {
		case err != nil:
			return nil, err
		case reply.StatusCode == http.StatusServiceUnavailable:
			return nil, status.Error(codes.Unavailable, string(text))
		case reply.StatusCode != http.StatusOK:
			return nil, errors.New(string(text))
		}
		response := new(pb.SolveResponse)
		return response, protojson.Unmarshal(text, response)
	}
}

// dialWithSmallBuffer keeps the load from spending the server's cores on copying
// whole bodies into its own socket buffers, for calls that are then shed.
func dialWithSmallBuffer(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return conn, conn.(*net.TCPConn).SetWriteBuffer(128 << 10)
}

// inline is a flood whose cells are all sent.
func inline(side int32) (*pb.SolveRequest, float64) {
	req, cost := flood(side)
	req.Grid.Cells = bytes.Repeat([]byte{1}, int(side*side))
	return req, cost
}

// crowded is a flood with many cells blocked, which take far more memory decoded than sent.
func crowded(side int32) (*pb.SolveRequest, float64) {
	req, cost := flood(side)
	req.Rules = new(pb.Rules)
	for i := range int32(90_000) {
		req.Rules.Blocked = append(req.Rules.Blocked, &pb.Cell{Row: 100 + i/300, Col: 100 + i%300})
	}
	return req, cost
}

func TestOverload(t *testing.T) {
	for _, load := range []struct {
		name    string
		port    port
		request func(side int32) (*pb.SolveRequest, float64)
		side    int32
		budget  string
	}{
		{"short of cores", overGRPC, flood, 512, "256MiB"},
		{"short of memory", overGRPC, flood, 1024, "64MiB"},
		{"gRPC, medium grids", overGRPC, inline, 512, "64MiB"},
		{"gRPC, large grids", overGRPC, inline, 1200, "64MiB"},
		{"HTTP, large grids", overHTTP, inline, 1200, "64MiB"},
		{"HTTP, long lists", overHTTP, crowded, 512, "64MiB"},
	} {
		t.Run(load.name, func(t *testing.T) {
			d := startDaemon(t, "--memory-budget", load.budget)
			req, cost := load.request(load.side)
			overload(t, d, load.port(d, req), cost)
		})
	}
}

// overload finds the rate that the server can sustain. Then it tries ten times the
// callers, who come straight back when shed, and ten times the rate, offered whether
// or not earlier calls have been answered.
func overload(t *testing.T, d *daemon, solve func(context.Context) (*pb.SolveResponse, error), cost float64) {
	var answered, shed atomic.Int64
	call := func(during context.Context) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		switch response, err := solve(ctx); {
		case status.Code(err) == codes.Unavailable:
			shed.Add(1)
		case response.GetResult().GetCost() != cost:
			t.Errorf("got %v, %v", response, err)
		case during.Err() == nil:
			answered.Add(1)
		}
	}

	var load sync.WaitGroup
	// measure runs a load, and returns its answers a second.
	measure := func(name string, offer func(context.Context)) float64 {
		answered.Store(0)
		shed.Store(0)
		ctx, before := lasting(t), d.metrics()
		var peakUsed, peakResident float64
		load.Go(func() { offer(ctx) })
		repeat(ctx, 200*time.Millisecond, func() {
			now := d.metrics()
			peakUsed, peakResident = max(peakUsed, now["gridpath_memory_used_bytes"]), max(peakResident, now["process_resident_memory_bytes"])
		})
		after, answers := d.metrics(), float64(answered.Load())
		perAnswer := func(metric string) float64 { return (after[metric] - before[metric]) / answers }
		load.Wait()
		t.Logf("%s: %.1f answers a second, each for %.1f ms of the server's CPU and %.0f expansions; %d shed; peak %.0f MiB of the budget, %.0f MiB resident",
			name, answers/duration.Seconds(), 1e3*perAnswer("process_cpu_seconds_total"), perAnswer("gridpath_expansions_total"), shed.Load(), peakUsed/mebibyte, peakResident/mebibyte)
		if peakUsed > before["gridpath_memory_budget_bytes"] {
			t.Error("the server overran its budget")
		}
		return answers / duration.Seconds()
	}
	callers := func(count int) func(context.Context) {
		return func(ctx context.Context) {
			for range count {
				load.Go(func() { repeat(ctx, 0, func() { call(ctx) }) })
			}
		}
	}

	best := measure("a caller for each core", callers(runtime.NumCPU()))
	crowd := measure("ten times the callers", callers(10*runtime.NumCPU()))
	storm := measure("ten times the rate", func(ctx context.Context) {
		load.Go(func() { d.probe(ctx) })
		began, offered := time.Now(), 0.0
		repeat(ctx, time.Millisecond, func() {
			for ; offered < 10*best*time.Since(began).Seconds(); offered++ {
				load.Go(func() { call(ctx) })
			}
		})
	})
	t.Logf("it kept %.0f%% and %.0f%% of its throughput", 100*crowd/best, 100*storm/best)
	if min(crowd, storm) < 0.8*best || shed.Load() == 0 {
		t.Error("the server must shed load, and keep 80% of its throughput")
	}
}
