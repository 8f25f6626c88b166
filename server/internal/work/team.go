package work

import (
	"context"
	"sync"
	"sync/atomic"
)

// A Team is a Meter for a build, which can share out tasks among a host's cores.
type Team struct {
	Account
	ctx  context.Context
	host Host
	// Report, if set, is told what share of the build is done.
	Report func(share float64)
	done   float64
}

// NewTeam returns a team of a context's host.
func NewTeam(ctx context.Context) *Team {
	host := HostOf(ctx)
	return &Team{Account: Account{Meter: host}, ctx: ctx, host: host}
}

// A Task does one numbered part of a job, and returns the memory that its result holds.
type Task func(i int) (bytes int64, err error)

// Each runs count tasks, which are some share of the whole build. Every goroutine gets its Task
// from start, with a meter of its own. The bytes that it returns stay reserved, even after an error.
func (t *Team) Each(count int, share float64, start func(Meter) Task) (reserved int64, err error) {
	ctx, fail := context.WithCancelCause(t.ctx)
	defer fail(nil)
	var next, held atomic.Int64
	take := func(meter Meter, after func() error) error {
		scratch := &Account{Meter: meter}
		defer scratch.Close()
		for task := start(scratch); ctx.Err() == nil; {
			i := int(next.Add(1) - 1)
			if i >= count {
				break
			}
			bytes, err := task(i)
			if held.Add(bytes); err == nil {
				err = after()
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	// Only the caller's goroutine may use the team's account, so that one reserves for all.
	catchUp := func() error {
		t.report(t.done + share*float64(min(int(next.Load()), count))/float64(max(count, 1)))
		more := held.Load() - reserved
		err := t.Reserve(more)
		if err == nil {
			reserved += more
		}
		return err
	}
	var helpers sync.WaitGroup
	for range min(t.host.Cores(), count) - 1 {
		helpers.Go(func() {
			lent := func(host Host) error { return take(host, func() error { return nil }) }
			if err := Safely(func() error { return t.host.Lend(ctx, lent) }); err != nil {
				fail(err)
			}
		})
	}
	if err := Safely(func() error { return take(t.host, catchUp) }); err != nil {
		fail(err)
	}
	_ = t.host.Idle(func() error { helpers.Wait(); return nil })
	if ctx.Err() != nil {
		return reserved, context.Cause(ctx)
	}
	err = catchUp()
	t.done += share
	return reserved, err
}

func (t *Team) report(share float64) {
	if t.Report != nil {
		t.Report(share)
	}
}
