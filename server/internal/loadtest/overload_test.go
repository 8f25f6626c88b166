//go:build load

package loadtest

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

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

func TestOverload(t *testing.T) {
	t.Run("short of cores", func(t *testing.T) { overload(t, 512, "256MiB") })
	t.Run("short of memory", func(t *testing.T) { overload(t, 1024, "64MiB") })
}

// overload finds the rate that the server can sustain, and then offers ten times
// that, whether or not earlier calls have been answered.
func overload(t *testing.T, side int32, budget string) {
	d := startDaemon(t, "--memory-budget", budget)
	req, cost := flood(side)
	var answered, shed atomic.Int64
	call := func(during context.Context) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		switch response, err := d.Solve(ctx, req); {
		case status.Code(err) == codes.Unavailable:
			shed.Add(1)
		case response.GetResult().GetCost() != cost:
			t.Errorf("got %v, %v", response, err)
		case during.Err() == nil:
			answered.Add(1)
		}
	}

	var load sync.WaitGroup
	calm := lasting(t)
	for range runtime.NumCPU() {
		load.Go(func() { repeat(calm, 0, func() { call(calm) }) })
	}
	load.Wait()
	calmAnswers, calmCPU := float64(answered.Swap(0)), d.metrics()["process_cpu_seconds_total"]
	best := calmAnswers / duration.Seconds()

	var peakUsed, peakResident float64
	storm, began, offered := lasting(t), time.Now(), 0.0
	load.Go(func() { d.probe(storm) })
	load.Go(func() {
		repeat(storm, 200*time.Millisecond, func() {
			now := d.metrics()
			peakUsed, peakResident = max(peakUsed, now["gridpath_memory_used_bytes"]), max(peakResident, now["process_resident_memory_bytes"])
		})
	})
	repeat(storm, time.Millisecond, func() {
		for ; offered < 10*best*time.Since(began).Seconds(); offered++ {
			load.Go(func() { call(storm) })
		}
	})
	stormCPU := d.metrics()["process_cpu_seconds_total"] - calmCPU
	load.Wait()

	kept := float64(answered.Load()) / duration.Seconds() / best
	t.Logf("capacity %.0f calls a second; at ten times that it kept %.0f%% and shed %d of %.0f calls", best, 100*kept, shed.Load(), offered)
	t.Logf("the server's CPU for each answer: %.1f ms, and %.1f ms under overload", 1e3*calmCPU/calmAnswers, 1e3*stormCPU/float64(answered.Load()))
	t.Logf("peak memory: %.0f MiB of a budget of %s, %.0f MiB resident", peakUsed/mebibyte, budget, peakResident/mebibyte)
	if kept < 0.8 || shed.Load() == 0 || peakUsed > d.metrics()["gridpath_memory_budget_bytes"] {
		t.Error("the server must shed load, keep 80% of its throughput and stay within its budget")
	}
}
