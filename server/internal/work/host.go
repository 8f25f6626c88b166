package work

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
)

// ErrNeverFits matches a reservation's failure that no waiting would cure.
var ErrNeverFits = errors.New("the work can never fit its memory")

// A Host is the meter of a call that may use several cores.
type Host interface {
	Meter
	// Cores returns how many goroutines can compute at once.
	Cores() int
	// Lend runs job for another goroutine of the call, with a host of its own. It
	// ends by releasing what the job still holds.
	Lend(ctx context.Context, job func(Host) error) error
	// Idle lets others have the core while wait blocks.
	Idle(wait func() error) error
}

type hostKey struct{}

// WithHost returns a context whose work answers to a host.
func WithHost(ctx context.Context, host Host) context.Context {
	return context.WithValue(ctx, hostKey{}, host)
}

// Hosted returns the host that a context carries, if any.
func Hosted(ctx context.Context) (Host, bool) {
	host, ok := ctx.Value(hostKey{}).(Host)
	return host, ok
}

// HostOf returns the host that a context carries, or else an unlimited one.
func HostOf(ctx context.Context) Host {
	if host, ok := Hosted(ctx); ok {
		return host
	}
	return &Unlimited{ctx}
}

// Unlimited is a host that allows any memory, and stops when its context does.
type Unlimited struct{ Context context.Context }

// Reserve implements Meter.
func (*Unlimited) Reserve(int64) error { return nil }

// Release implements Meter.
func (*Unlimited) Release(int64) {}

// Check implements Meter.
func (u *Unlimited) Check() error { return u.Context.Err() }

// Cores implements Host.
func (*Unlimited) Cores() int { return runtime.GOMAXPROCS(0) }

// Lend implements Host.
func (*Unlimited) Lend(ctx context.Context, job func(Host) error) error { return job(&Unlimited{ctx}) }

// Idle implements Host.
func (*Unlimited) Idle(wait func() error) error { return wait() }

// Safely turns a panic into an error. Every goroutine that works for a call runs
// under it, since the caller's own recover would not reach there.
func Safely(job func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return job()
}
