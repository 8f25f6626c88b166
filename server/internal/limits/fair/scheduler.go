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
// A large request waits before it is read ([Meter.Receive]), so the queue holds
// little memory, and it ends where that would add up.
//
// Jobs that take turns all hold memory at once. When one runs out of it, its seat
// stays empty for a while, so the seats in use settle at as many as fit.
package fair

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/gridpath/server/internal/limits/budget"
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
	// The jobs that wait to be let in may hold one part in queueShare of the budget.
	queueShare = 16
)

// ErrBusy means that a job was shed.
var ErrBusy = errors.New("the server is busy with other searches")

// A Scheduler hands out seats and turns, each first come, first served.
type Scheduler struct {
	seats, turns chan struct{}
	queued       atomic.Int64
	// The jobs that wait to be let in hold queuedBytes, of at most queueBytes.
	queuedBytes atomic.Int64
	queueBytes  int64
	// The lobby bounds the memory of the large requests that are read before they have a seat.
	lobby      *semaphore.Weighted
	lobbyBytes int64
	// shortages counts the jobs that lately ran out of memory.
	shortages atomic.Int64
}

// NewScheduler returns a scheduler for a number of cores, and a budget of a size.
func NewScheduler(cores int, budgetBytes int64) *Scheduler {
	lobbyBytes := min(budgetBytes/lobbyShare, int64(cores)*lobbyPerCore)
	return &Scheduler{
		seats:      make(chan struct{}, cores*seatsPerCore),
		turns:      make(chan struct{}, cores),
		queueBytes: budgetBytes / queueShare,
		lobby:      semaphore.NewWeighted(lobbyBytes),
		lobbyBytes: lobbyBytes,
	}
}

// Cores returns how many goroutines can hold a turn at once.
func (s *Scheduler) Cores() int { return cap(s.turns) }

// Queued returns how many goroutines are waiting to be let in, or for a turn.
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

// enter takes a place in seats or turns.
func enter(ctx context.Context, places chan struct{}) error {
	select {
	case places <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Scheduler) awaitTurn(ctx context.Context) error {
	s.queued.Add(1)
	defer s.queued.Add(-1)
	return enter(ctx, s.turns)
}

// A job is what the goroutines of one call share.
type job struct {
	*Scheduler
	account  *budget.Account
	admitted bool
	inLobby  bool
	refusal  error // why it was not, which is final

	mu     sync.Mutex
	seated bool
	spent  time.Duration // running or idle, but not waiting for a turn or for memory
}

func (j *job) admit(ctx context.Context) error {
	if j.admitted || j.refusal != nil {
		return j.refusal
	}
	select {
	case j.seats <- struct{}{}:
	default:
		j.refusal = j.queue(ctx, func(ctx context.Context) error { return enter(ctx, j.seats) })
		if j.refusal != nil {
			return j.refusal
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.admitted, j.seated, j.spent = true, true, 0
	return nil
}

// queue waits to be let in, and sheds the job if that takes too long or the queue is full.
func (j *job) queue(ctx context.Context, await func(context.Context) error) error {
	if !j.inLobby {
		held := j.account.Held()
		ahead := j.queuedBytes.Add(held) - held
		defer j.queuedBytes.Add(-held)
		if ahead > j.queueBytes {
			return ErrBusy
		}
	}
	j.queued.Add(1)
	defer j.queued.Add(-1)
	wait := Wait
	if deadline, ok := ctx.Deadline(); ok {
		// A job let in at the last moment would only waste its turns.
		wait = min(wait, time.Until(deadline)/2)
	}
	brief, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if await(brief) != nil {
		return cmp.Or(ctx.Err(), ErrBusy)
	}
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
		j.shortages.Add(-1)
		if hadSeat {
			<-j.seats
		}
	})
}
