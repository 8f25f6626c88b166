package fair

import (
	"context"
	"errors"
	"runtime"
	"time"

	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/work"
)

// A Meter is the [work.Meter] of one goroutine of a job.
type Meter struct {
	ctx     context.Context
	job     *job
	owner   bool // the job ends with this meter
	held    int64
	claimed bool
	hasTurn bool
	since   time.Time // when the current turn, or stretch without one, began
}

// Fork returns a meter for another goroutine of a job that has been admitted.
// It must be closed before m is.
func (m *Meter) Fork(ctx context.Context) *Meter {
	return &Meter{ctx: ctx, job: m.job, since: time.Now().Add(-turnLength)} // due for a turn at its first Check
}

// Continue puts a meter under another context, when its call changes hands.
func (m *Meter) Continue(ctx context.Context) { m.ctx = ctx }

// Account returns the account that the job's memory comes from.
func (m *Meter) Account() *budget.Account { return m.job.account }

// Close gives back the meter's memory and its turn.
func (m *Meter) Close() {
	m.Release(m.held)
	m.EndClaim()
	m.EndTurn()
	if m.owner {
		m.job.leaveSeat()
	}
}

// Reserve takes memory from the job's account, waiting briefly if need be.
func (m *Meter) Reserve(bytes int64) error {
	err := m.job.account.TryReserve(bytes)
	if errors.Is(err, budget.ErrBusy) {
		err = m.awaitMemory(m.job.account.Reserve, bytes)
	}
	if err == nil {
		m.held += bytes
	}
	return err
}

func (m *Meter) awaitMemory(take func(context.Context, int64) error, bytes int64) error {
	m.EndTurn()
	began := time.Now()
	err := take(m.ctx, bytes)
	m.since = m.since.Add(time.Since(began))
	if errors.Is(err, budget.ErrBusy) {
		m.job.ranOutOfMemory()
	}
	return err
}

// Release gives back memory that this meter reserved.
func (m *Meter) Release(bytes int64) {
	bytes = min(bytes, m.held)
	if bytes > 0 {
		m.held -= bytes
		m.job.account.Release(bytes)
	}
}

// Check fails if the job should stop, and otherwise returns when it may go on.
func (m *Meter) Check() error {
	if err := m.ctx.Err(); err != nil {
		return err
	}
	allowed := grace
	if m.job.admitted {
		allowed = turnLength
	}
	if time.Since(m.since) >= allowed {
		return m.Queue()
	}
	m.yield()
	return nil
}

// Queue waits for a turn, and for a seat first if the job never had one. Work
// that looks long calls it up front, so that shedding it wastes nothing.
func (m *Meter) Queue() error {
	m.EndTurn()
	m.job.spend(time.Since(m.since))
	if err := m.job.admit(m.ctx); err != nil {
		return err
	}
	if err := m.job.awaitTurn(m.ctx); err != nil {
		return err
	}
	m.hasTurn = true
	m.yield()
	m.since = time.Now()
	return nil
}

// WithoutTurns returns a view of m for work that mixes computing with waiting for
// a disk or a network, and so must not hold a core's turn.
func (m *Meter) WithoutTurns() work.Host { return turnless{m} }

type turnless struct{ *Meter }

func (t turnless) Check() error {
	t.yield()
	return t.ctx.Err()
}

// Idle lets others have the core while wait blocks.
func (m *Meter) Idle(wait func() error) error {
	m.EndTurn()
	if left := m.job.spend(0); left > 0 {
		defer time.AfterFunc(left, m.job.leaveSeat).Stop()
	}
	began := time.Now()
	err := wait()
	waited := time.Since(began)
	m.job.spend(waited)
	m.since = m.since.Add(waited)
	return err
}

// yield lets goroutines that need no turn run, when no core is free for them.
func (m *Meter) yield() {
	if len(m.job.turns) == cap(m.job.turns) {
		runtime.Gosched()
	}
}

// EndTurn lets others have the core. A later Check queues for it again.
func (m *Meter) EndTurn() {
	if m.hasTurn {
		m.hasTurn = false
		<-m.job.turns
	}
}
