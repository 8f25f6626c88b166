package rpc_test

import (
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

const stallTimeout = 100 * time.Millisecond

func (h *harness) smallWindowClient() pb.GridPathServiceClient {
	return pb.NewGridPathServiceClient(h.dial(grpc.WithStaticStreamWindowSize(64 << 10)))
}

// solveOnceAdmitted repeats a call while it is shed.
func (h *harness) solveOnceAdmitted(client pb.GridPathServiceClient, req *pb.SolveRequest) {
	h.tb.Helper()
	h.await("room for a call", func(rpc.Stats) bool {
		_, err := client.Solve(h.ctx, req)
		if status.Code(err) != codes.Unavailable {
			wantCode(h.tb, err, codes.OK)
		}
		return err == nil
	})
}

func TestSilentSendersAreDroppedAndTheirMemoryFreed(t *testing.T) {
	h := start(t, rpc.Config{StallTimeout: stallTimeout})
	upload, silent := must(h.PutGrid(h.ctx)), h.open(h.ctx, "Solve")
	must(0, upload.Send(&pb.PutGridRequest{Grid: rooms(256, 1)}))
	h.await("two stalls", func(s rpc.Stats) bool { return s.Stalled == 2 })
	h.awaitIdle()
	wantCode(t, upload.RecvMsg(&pb.PutGridResponse{}), codes.DeadlineExceeded)
	wantCode(t, silent.RecvMsg(&pb.SolveResponse{}), codes.DeadlineExceeded)
}

func TestStoppedReadersAreDroppedWhenTheirMemoryIsNeeded(t *testing.T) {
	h := start(t, rpc.Config{StallTimeout: stallTimeout, MemoryBudget: 64 << 20})
	client := h.smallWindowClient()
	long := &pb.SolveBatchRequest{Grid: board(5000, 1)}
	for range 500 {
		long.Queries = append(long.Queries, between(0, 0, 0, 4999))
	}
	trace, batch := must(client.Trace(h.ctx, traceOf(flood(2000), 0))), must(client.SolveBatch(h.ctx, long))
	must(trace.Recv())
	must(batch.Recv())

	// It fits only once both have gone.
	all := occupant{bytes: 60 << 20, holding: make(chan struct{}), letGo: make(chan struct{})}
	close(all.letGo)
	h.await("room for it", func(rpc.Stats) bool { return h.service.Relay(h.ctx, all) == nil })
	h.awaitIdle()
	_, traceErr := readAll(trace, nil)
	_, batchErr := readAll(batch, nil)
	wantCode(t, traceErr, codes.DeadlineExceeded)
	wantCode(t, batchErr, codes.DeadlineExceeded)
	if stalled := h.service.Stats().Stalled; stalled != 2 {
		t.Errorf("%d calls were counted as stalled, want 2", stalled)
	}
}

func TestAStoppedReaderMakesWayOnlyForACallThatNeedsItsPlace(t *testing.T) {
	h := start(t, rpc.Config{StallTimeout: stallTimeout, MaxCalls: 4})
	bystander, crowded := h.smallWindowClient(), h.smallWindowClient()
	spared := must(bystander.Trace(h.ctx, traceOf(flood(200), 0)))
	must(spared.Recv())
	time.Sleep(2 * stallTimeout)
	dropped := must(crowded.Trace(h.ctx, traceOf(flood(200), 0)))
	must(dropped.Recv())

	h.solveOnceAdmitted(crowded, flood(3))
	_, err := readAll(dropped, nil)
	wantCode(t, err, codes.DeadlineExceeded)
	_, err = readAll(spared, nil)
	wantCode(t, err, codes.OK)
}
