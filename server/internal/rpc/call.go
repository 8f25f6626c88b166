package rpc

import (
	"context"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/peer"

	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/work"
)

// callBytes allows for what gRPC holds for any call: its goroutine and headers.
const callBytes = 16 << 10

// A call is one RPC in progress. All that it holds is given back when it ends.
type call struct {
	*Service
	ctx       context.Context
	meter     *fair.Meter
	transport rawStream
	relay     *relay // nil unless the call came through [Service.Relay]
	peer      string
	stream    grpc.ServerStream // nil in a unary call
	lease     catalog.Lease
	// dropped is why the call was ended while it waited for its caller.
	dropped atomic.Pointer[error]
	over    bool // guarded by stalls.mu
}

func (s *Service) run(ctx context.Context, handle func(*call) error) error {
	return s.status(ctx, work.Safely(func() error {
		transport, err := rawStreamOf(ctx)
		if err != nil {
			return err
		}
		c := &call{Service: s, ctx: ctx, transport: transport, relay: relayOf(ctx), peer: peerName(ctx)}
		if err := s.calls.enter(c.peer); err != nil {
			s.stalls.dropOne(func(stalled *call) bool { return stalled.peer == c.peer || s.calls.full() })
			return err
		}
		defer s.stalls.ended(c)
		defer s.calls.leave(c.peer)

		if _, hasDeadline := ctx.Deadline(); !hasDeadline {
			var cancel context.CancelFunc
			c.ctx, cancel = context.WithTimeout(ctx, s.config.DefaultDeadline)
			defer cancel()
		}
		c.startMeter()
		defer c.close()
		if err := c.meter.Reserve(callBytes + streamWindow); err != nil {
			return err
		}
		err = handle(c)
		if reason := c.dropped.Load(); reason != nil {
			return *reason
		}
		return err
	}))
}

// startMeter carries on with the seat and memory of a relayed call.
func (c *call) startMeter() {
	if c.relay != nil {
		c.meter = c.relay.meter.Swap(nil)
	}
	if c.meter == nil {
		c.meter = c.scheduler.Start(c.ctx, c.budget.Account())
	}
	c.meter.Continue(c.ctx)
	c.ctx = work.WithHost(c.ctx, c.meter)
	c.lease = c.catalog.Lease(c.ctx, c.meter)
}

func (c *call) close() {
	c.meter.Close()
	c.lease.Release()
}

func peerName(ctx context.Context) string {
	if p, ok := peer.FromContext(ctx); ok && p.Addr != nil {
		return p.Addr.String()
	}
	return ""
}

// callCount bounds the calls in progress. Unlike gRPC's MaxConcurrentStreams, it
// spans connections and does not hold up health checks.
type callCount struct {
	limit int

	mu     sync.Mutex
	total  int
	byPeer map[string]int
}

func (n *callCount) peerLimit() int { return (n.limit + 3) / 4 }

func (n *callCount) enter(peer string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.total >= n.limit || n.byPeer[peer] >= n.peerLimit() {
		return errTooManyCalls
	}
	n.total++
	n.byPeer[peer]++
	return nil
}

func (n *callCount) leave(peer string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.total--
	n.byPeer[peer]--
	if n.byPeer[peer] == 0 {
		delete(n.byPeer, peer)
	}
}

func (n *callCount) full() bool { return n.current() >= n.limit }

func (n *callCount) current() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.total
}
