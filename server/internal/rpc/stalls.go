package rpc

import (
	"errors"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc/status"
)

// untilDeadline is the patience for a stream's reader. One that is slow looks just
// like one that has stopped, for as long as it takes to work through its buffers,
// which may hold megabytes. So time alone is no reason to drop it.
const untilDeadline time.Duration = math.MaxInt64

// farewell is how long a relayed call's reader has to take the status that ends it.
const farewell = 250 * time.Millisecond

// awaitCaller runs a read or a write, and ends the call if the caller holds it up
// for longer than patience, or than the stall timeout when others need the room.
// A context alone interrupts neither.
func (c *call) awaitCaller(patience time.Duration, transfer func() error) error {
	reason := errStalled
	if deadline, _ := c.ctx.Deadline(); time.Until(deadline) < patience {
		patience, reason = time.Until(deadline), errDeadline
	}
	done := make(chan struct{})
	grace := min(patience, c.config.StallTimeout)
	watchdog := time.AfterFunc(grace, func() {
		if patience == grace {
			c.drop(reason)
			return
		}
		c.stalls.add(c)
		defer c.stalls.remove(c)
		select {
		case <-done:
		case <-time.After(patience - grace):
			c.drop(reason)
		}
	})
	err := c.meter.Idle(func() error {
		defer close(done) // after a panic too
		defer watchdog.Stop()
		return transfer()
	})
	switch dropped := c.dropped.Load(); {
	case dropped != nil:
		return *dropped
	case err != nil && c.ctx.Err() != nil:
		return c.ctx.Err()
	case err != nil && !errors.Is(err, io.EOF):
		return errDisconnected
	}
	return err
}

// drop ends a call that is waiting for its caller.
func (c *call) drop(reason error) {
	c.dropped.Store(&reason)
	if c.relay != nil {
		c.relay.SetWriteDeadline(time.Now().Add(farewell))
	}
	_ = c.transport.WriteStatus(status.New(codeOf(reason), reason.Error())) // It fails only if the call is over.
}

// letReaderLag leaves it to awaitCaller to judge a relayed stream's reader.
func (c *call) letReaderLag() {
	if deadline, _ := c.ctx.Deadline(); c.relay != nil {
		c.relay.SetWriteDeadline(deadline.Add(c.config.StallTimeout))
	}
}

// makeRoom is called when memory is short, and reports whether it freed any. A
// stalled call frees its memory a moment later, which wakes those that wait.
func (s *Service) makeRoom() bool {
	if s.catalog.Evict() {
		return true
	}
	s.stalls.dropOne(func(*call) bool { return true })
	return false
}

// stalls lists the calls whose callers have kept them waiting for the stall timeout.
type stalls struct {
	changed func() // is called when there may be another to drop

	mu    sync.Mutex
	calls []*call // the longest wait first
	// ending has been dropped. No other is until it ends, as that may be enough.
	ending *call
}

func (s *stalls) add(c *call) {
	s.mu.Lock()
	s.calls = append(s.calls, c)
	s.mu.Unlock()
	s.changed()
}

func (s *stalls) remove(c *call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.calls, c); i >= 0 {
		s.calls = slices.Delete(s.calls, i, i+1)
	}
}

// dropOne drops the call that has waited longest, of those that are in the way.
func (s *stalls) dropOne(inTheWay func(*call) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ending != nil {
		return
	}
	i := slices.IndexFunc(s.calls, func(c *call) bool { return !c.over && inTheWay(c) })
	if i >= 0 {
		s.ending = s.calls[i]
		go s.ending.drop(errStalled)
	}
}

// ended is told of each call that has given back all that it held.
func (s *stalls) ended(c *call) {
	s.mu.Lock()
	c.over = true
	wasEnding := s.ending == c
	if wasEnding {
		s.ending = nil
	}
	s.mu.Unlock()
	if wasEnding {
		s.changed()
	}
}
