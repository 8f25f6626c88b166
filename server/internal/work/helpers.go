package work

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Helpers join in rounds of tasks that each take microseconds, whenever the host gives them a
// core. Unlike a Team, a round never waits for one that has none.
type Helpers struct {
	ctx     context.Context
	fail    context.CancelCauseFunc
	host    Host
	rounds  chan *round
	running sync.WaitGroup
}

// The caller works alone between rounds, so more cores would mostly spin.
const mostCoresInRound = 8

type round struct {
	task           func(i int)
	count          int64
	next, finished atomic.Int64
	unfinished     sync.WaitGroup
}

// NewHelpers returns those of a context's host, or nil if it has one core. They start at the first
// round. Close them when done.
func NewHelpers(ctx context.Context) *Helpers {
	if HostOf(ctx).Cores() == 1 {
		return nil
	}
	return &Helpers{ctx: ctx, host: HostOf(ctx)}
}

// Each returns once count tasks have run, on this goroutine or others.
func (h *Helpers) Each(count int, task func(i int)) error {
	if h.rounds == nil {
		h.start()
	}
	r := &round{task: task, count: int64(count)}
	r.unfinished.Add(count)
	for range min(cap(h.rounds)-len(h.rounds), count/4) {
		h.rounds <- r
	}
	h.join(r)
	spinUntil(func() bool { return r.finished.Load() == r.count })
	r.unfinished.Wait()
	return context.Cause(h.ctx)
}

func (h *Helpers) join(r *round) {
	for i := r.next.Add(1) - 1; i < r.count; i = r.next.Add(1) - 1 {
		if err := Safely(func() error { r.task(int(i)); return nil }); err != nil {
			h.fail(err)
		}
		r.finished.Add(1)
		r.unfinished.Done()
	}
}

func (h *Helpers) start() {
	h.ctx, h.fail = context.WithCancelCause(h.ctx)
	h.rounds = make(chan *round, min(h.host.Cores(), mostCoresInRound)-1)
	for range cap(h.rounds) {
		h.running.Go(func() { _ = h.host.Lend(h.ctx, h.help) }) // the caller can do without one that fails
	}
}

func (h *Helpers) help(host Host) error {
	for {
		spinUntil(func() bool { return len(h.rounds) > 0 })
		var r *round
		_ = host.Idle(func() error { r = <-h.rounds; return nil })
		if err := host.Check(); err != nil || r == nil {
			return err
		}
		h.join(r)
	}
}

// spinUntil comes before a wait that is usually shorter than waking from it would be.
func spinUntil(ready func() bool) {
	const longestSpin = 300 * time.Microsecond
	for began := time.Now(); time.Since(began) < longestSpin; {
		if ready() {
			return
		}
	}
}

// Close ends the helpers.
func (h *Helpers) Close() {
	if h != nil && h.rounds != nil {
		h.fail(nil)
		close(h.rounds)
		h.running.Wait()
	}
}
