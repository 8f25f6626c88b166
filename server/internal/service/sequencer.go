package service

import (
	"context"
	"slices"
	"sync"
	"time"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fair"
	"example.com/gridpath/server/internal/reply"
)

const (
	// maxParkedBytes bounds the results that wait behind a slower query.
	maxParkedBytes = 1 << 20
	// sendInterval is how often a slow batch shows progress.
	sendInterval = 50 * time.Millisecond
)

// A piece holds the encoded results of the queries from first up to end.
type piece struct {
	first, end int
	encoded    []byte
}

// A sequencer streams a batch's results in order. It has no goroutine: the worker
// that brings the next piece does the sending.
type sequencer struct {
	call  *call
	ctx   context.Context // the workers', which ends when one of them fails
	total int

	mu          sync.Mutex
	advanced    sync.Cond
	parked      map[int]piece // by first
	parkedBytes int
	// message holds the results from sent up to next.
	message    []byte
	sent, next int
	lastSend   time.Time
}

func newSequencer(ctx context.Context, c *call, first, total int) *sequencer {
	s := &sequencer{call: c, ctx: ctx, total: total, parked: map[int]piece{}, sent: first, next: first, lastSend: time.Now()}
	s.advanced.L = &s.mu
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.advanced.Broadcast()
	})
	return s
}

// put takes a copy of a piece. It waits while the reader is behind, or while too
// much is parked.
func (s *sequencer) put(meter *fair.Meter, p piece) error {
	if !s.mu.TryLock() {
		_ = meter.Idle(func() error { s.mu.Lock(); return nil })
	}
	defer s.mu.Unlock()
	for p.first != s.next && s.parkedBytes+len(p.encoded) > maxParkedBytes && s.ctx.Err() == nil {
		_ = meter.Idle(func() error { s.advanced.Wait(); return nil })
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if p.first != s.next {
		p.encoded = slices.Clone(p.encoded)
		s.parked[p.first] = p
		s.parkedBytes += len(p.encoded)
		return nil
	}

	defer s.advanced.Broadcast()
	for ready := true; ready; p, ready = s.unpark() {
		if len(s.message)+len(p.encoded) > messageBytes {
			if err := s.flush(meter); err != nil {
				return err
			}
		}
		s.message, s.next = append(s.message, p.encoded...), p.end
	}
	if s.next == s.total || time.Since(s.lastSend) >= sendInterval {
		return s.flush(meter)
	}
	return nil
}

func (s *sequencer) unpark() (piece, bool) {
	p, ready := s.parked[s.next]
	delete(s.parked, s.next)
	s.parkedBytes -= len(p.encoded)
	return p, ready
}

func (s *sequencer) flush(meter *fair.Meter) error {
	if s.sent == s.next {
		return nil
	}
	if err := s.call.send(meter, reply.Wrap(&pb.SolveBatchResponse{FirstIndex: int32(s.sent)}, s.message)); err != nil {
		return err
	}
	s.message, s.sent, s.lastSend = s.message[:0], s.next, time.Now()
	return nil
}
