package rpc

import (
	"context"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/status"

	"example.com/gridpath/server/internal/limits/fair"
)

// A RelayedCall comes in another protocol, and is translated before the service sees it.
type RelayedCall interface {
	// Read takes in the request and translates it.
	Read(*fair.Meter) error
	// Serve passes the request to the service under ctx, and writes the reply.
	Serve(ctx context.Context)
	// SetWriteDeadline sets when the reply is cut off, even in the middle of a write.
	SetWriteDeadline(time.Time)
}

// A relay travels in a call's context. Whoever takes the meter out closes it.
type relay struct {
	RelayedCall
	meter atomic.Pointer[fair.Meter]
}

type relayKey struct{}

func relayOf(ctx context.Context) *relay {
	r, _ := ctx.Value(relayKey{}).(*relay)
	return r
}

// Relay reads and serves a call as one job, so that it queues once, before any work
// is spent on it. An error is a gRPC status, and means that nothing was served.
func (s *Service) Relay(ctx context.Context, call RelayedCall) error {
	r, meter := &relay{RelayedCall: call}, s.scheduler.Start(ctx, s.budget.Account())
	r.meter.Store(meter)
	defer func() {
		if unused := r.meter.Swap(nil); unused != nil {
			unused.Close()
		}
	}()
	err := meter.Reserve(callBytes)
	if err == nil {
		err = call.Read(meter)
	}
	if _, isStatus := status.FromError(err); !isStatus {
		return s.status(ctx, err)
	} else if err != nil {
		return err
	}
	meter.Release(callBytes) // The call reserves it again.
	meter.EndTurn()
	call.Serve(context.WithValue(ctx, relayKey{}, r))
	return nil
}
