package enginetest

import (
	"context"
	"errors"
	"testing"

	"example.com/gridpath/server/internal/work"
)

// A Meter counts what is reserved, and can fail on one call.
type Meter struct {
	Held int64
	// FailAt is which call of Reserve or Check fails, from 1; 0 for none.
	FailAt int
	calls  int
}

var errInjected = errors.New("injected failure")

// Reserve implements work.Meter.
func (m *Meter) Reserve(bytes int64) error {
	err := m.Check()
	if err == nil {
		m.Held += bytes
	}
	return err
}

// Release implements work.Meter.
func (m *Meter) Release(bytes int64) { m.Held -= bytes }

// Check implements work.Meter.
func (m *Meter) Check() error {
	m.calls++
	if m.calls == m.FailAt {
		return errInjected
	}
	return nil
}

// Team returns a team of one, which answers to a meter.
func Team(t testing.TB, meter work.Meter) *work.Team {
	return work.NewTeam(work.WithHost(t.Context(), oneCore{meter}))
}

type oneCore struct{ work.Meter }

func (oneCore) Cores() int { return 1 }

func (c oneCore) Lend(_ context.Context, job func(work.Host) error) error { return job(c) }

func (oneCore) Idle(wait func() error) error { return wait() }

// FailAtEachStep runs job with a meter that fails on its first call, then its
// second, and so on. Each time, job must return that error and hold no memory.
func FailAtEachStep(t *testing.T, job func(work.Meter) error) {
	t.Helper()
	for step := 1; ; step++ {
		meter := &Meter{FailAt: step}
		err := job(meter)
		if meter.Held != 0 {
			t.Fatalf("failing at step %d leaves %d bytes reserved", step, meter.Held)
		}
		if meter.calls < step && err == nil && step > 1 {
			return
		}
		if !errors.Is(err, errInjected) {
			t.Fatalf("failing at step %d gives error %v", step, err)
		}
	}
}
