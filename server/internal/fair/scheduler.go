// Package fair shares the cores between calls, through the [work.Meter] that
// every long computation reports to.
//
// A job that finishes within a few milliseconds never queues. Longer ones take
// turns, one to a core, so the Go runtime's own queue stays short and small
// calls and health checks run at once. Before its first turn a job needs one of
// a few seats, and is shed if none comes free. So an overloaded server refuses
// work before doing it and finishes what it starts. A job leaves its seat after
// a while, so long ones cannot keep newcomers out.
package fair

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"example.com/gridpath/server/internal/budget"
)

const (
	// Wait is how long a job waits for a seat.
	Wait = time.Second
	// grace is how long a job may run before it needs a seat and a turn.
	grace = 5 * time.Millisecond
	// turnLength is how long a goroutine keeps a core while others wait.
	turnLength = 2 * time.Millisecond
	// seatTime is how long a job keeps its seat, not counting waits for a turn.
	seatTime     = 250 * time.Millisecond
	seatsPerCore = 4
)

// ErrBusy means that a job was shed.
var ErrBusy = errors.New("the server is busy with other searches")

// A Scheduler hands out seats and turns, each first come, first served.
type Scheduler struct {
	seats, turns chan struct{}
	queued       atomic.Int64
}

// NewScheduler returns a scheduler for a number of cores.
func NewScheduler(cores int) *Scheduler {
	return &Scheduler{seats: make(chan struct{}, cores*seatsPerCore), turns: make(chan struct{}, cores)}
}

// Cores returns how many goroutines can hold a turn at once.
func (s *Scheduler) Cores() int { return cap(s.turns) }

// Queued returns how many goroutines are waiting for a seat or a turn.
func (s *Scheduler) Queued() int64 { return s.queued.Load() }

// Start begins a call's job, and returns the meter of its first goroutine.
func (s *Scheduler) Start(ctx context.Context, account *budget.Account) *Meter {
	return &Meter{ctx: ctx, job: &job{Scheduler: s, account: account}, owner: true, since: time.Now()}
}

// StartAdmitted begins a job that takes turns but is never shed, for work on
// behalf of calls that were let in already.
func (s *Scheduler) StartAdmitted(ctx context.Context, account *budget.Account) *Meter {
	meter := s.Start(ctx, account)
	meter.job.admitted = true
	return meter
}

// enter takes a place in seats or turns. A nil timeout never fires.
func (s *Scheduler) enter(ctx context.Context, places chan struct{}, timeout <-chan time.Time) error {
	s.queued.Add(1)
	defer s.queued.Add(-1)
	select {
	case places <- struct{}{}:
		return nil
	case <-timeout:
		return ErrBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A job is what the goroutines of one call share.
type job struct {
	*Scheduler
	account  *budget.Account
	admitted bool

	mu       sync.Mutex
	seatLeft time.Duration // positive while seated
}

func (j *job) admit(ctx context.Context) error {
	if j.admitted {
		return nil
	}
	wait := Wait
	if deadline, ok := ctx.Deadline(); ok {
		// A job let in at the last moment would only waste its turns.
		wait = min(wait, time.Until(deadline)/2)
	}
	select {
	case j.seats <- struct{}{}:
	default:
		if err := j.enter(ctx, j.seats, time.After(wait)); err != nil {
			return err
		}
	}
	j.admitted, j.seatLeft = true, seatTime
	return nil
}

// spend uses up seat time, and returns what is left.
func (j *job) spend(used time.Duration) time.Duration {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.seatLeft > 0 {
		if j.seatLeft -= used; j.seatLeft <= 0 {
			<-j.seats
		}
	}
	return j.seatLeft
}

func (j *job) leaveSeat() { j.spend(seatTime) }
