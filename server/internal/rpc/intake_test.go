package rpc_test

import (
	"bytes"
	"context"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/rpc"
)

// An occupant is a relayed call that holds memory until it is let go.
type occupant struct {
	bytes          int64
	holding, letGo chan struct{}
}

func (o occupant) Read(meter *fair.Meter) error { return meter.Reserve(o.bytes - 16<<10) }
func (o occupant) Serve(context.Context)        { close(o.holding); <-o.letGo }
func (occupant) SetWriteDeadline(time.Time)     {}

// occupy takes about this much of the budget.
func (h *harness) occupy(bytes int64) (release func()) {
	o := occupant{bytes, make(chan struct{}), make(chan struct{})}
	go func() { must(0, h.service.Relay(context.Background(), o)) }()
	<-o.holding
	release = sync.OnceFunc(func() { close(o.letGo) })
	h.tb.Cleanup(release)
	return release
}

// nextDoor sends every cell of a board, and asks for one step.
func nextDoor(side int) *pb.SolveRequest {
	g := board(side, side)
	g.Cells = bytes.Repeat([]byte{1}, side*side)
	return &pb.SolveRequest{Grid: g, Query: between(0, 0, 0, 1)}
}

func TestCallsWaitForMemoryWithoutHoldingAnyOfTheirRequests(t *testing.T) {
	const callers, occupied = 20, 57 << 20
	h := start(t, rpc.Config{MemoryBudget: 64 << 20})
	// There is room to read one request, but not to decode it.
	h.occupy(occupied)
	req := nextDoor(1400)
	var calls errgroup.Group
	for range callers {
		calls.Go(func() error { _, err := h.Solve(h.ctx, req); return err })
	}
	var peak int64
	h.await("every call shed", func(s rpc.Stats) bool {
		peak = max(peak, s.MemoryUsed-occupied)
		return s.Shed == callers
	})
	wantCode(t, calls.Wait(), codes.Unavailable)
	if perCall := peak / callers; perCall > 80<<10 {
		t.Errorf("each call held %d KiB, which is more than gRPC buffers for it", perCall>>10)
	}
}
