// Package fair shares the cores between calls, through the [work.Meter] that
// every long computation reports to.
//
// A job that finishes within a few milliseconds never queues. Longer ones take
// turns, one to a core, so the Go runtime's own queue stays short and small
// calls and health checks run at once. Before its first turn a job needs one of
// a few seats, and is shed if none comes free. So an overloaded server refuses
// work before doing it and finishes what it starts. A job leaves its seat after
// a while, so long ones cannot keep newcomers out.
//
// Jobs that take turns all hold memory at once. When one runs out of it, its seat
// stays empty for a while, so the seats in use settle at as many as fit.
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
	turnLength = 4 * time.Millisecond
	// seatTime is how long a job keeps its seat, not counting waits for a turn.
	seatTime     = 250 * time.Millisecond
	seatsPerCore = 2
	// A seat stays empty for emptyFactor times the work that was lost on it, which
	// bounds the share of such work, up to maxEmpty.
	emptyFactor = 64
	maxEmpty    = 10 * time.Second
)

// ErrBusy means that a job was shed.
var ErrBusy = errors.New("the server is busy with other searches")

// A Scheduler hands out seats and turns, each first come, first served.
type Scheduler struct {
	seats, turns chan struct{}
	queued       atomic.Int64
	// shortages counts the jobs that lately ran out of memory.
	shortages atomic.Int64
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
	refusal  error // why it was not, which is final

	mu     sync.Mutex
	seated bool
	spent  time.Duration // running or idle, but not waiting for a turn or for memory
}

func (j *job) admit(ctx context.Context) error {
	if j.admitted || j.refusal != nil {
		return j.refusal
	}
	wait := Wait
	if deadline, ok := ctx.Deadline(); ok {
		// A job let in at the last moment would only waste its turns.
		wait = min(wait, time.Until(deadline)/2)
	}
	select {
	case j.seats <- struct{}{}:
	default:
		if j.refusal = j.enter(ctx, j.seats, time.After(wait)); j.refusal != nil {
			return j.refusal
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.admitted, j.seated, j.spent = true, true, 0
	return nil
}

// spend counts the job's own time, and returns how long it may keep its seat.
func (j *job) spend(used time.Duration) time.Duration {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.spent += used
	// While memory is short, letting in more jobs would only fail more.
	if j.seated && j.spent >= seatTime && j.shortages.Load() == 0 {
		j.seated = false
		<-j.seats
	}
	if !j.seated {
		return 0
	}
	return max(seatTime-j.spent, turnLength)
}

func (j *job) leaveSeat() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.seated {
		j.seated = false
		<-j.seats
	}
}

// ranOutOfMemory keeps the job's seat empty, unless that would leave cores idle.
func (j *job) ranOutOfMemory() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.admitted {
		return
	}
	if j.shortages.Add(1) > int64(cap(j.seats)-j.Cores()) {
		j.shortages.Add(-1)
		return
	}
	hadSeat := j.seated
	j.seated = false
	time.AfterFunc(min(emptyFactor*j.spent, maxEmpty), func() {
		if j.shortages.Add(-1); hadSeat {
			<-j.seats
		}
	})
}
