package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// The errors that a Store returns, besides those of the caller's context and
// meter. They name no path or host, so they can be shown to anyone.
var (
	ErrBadID    = errors.New("a grid id is 64 hexadecimal digits in lower case")
	ErrBadToken = errors.New("the page token did not come from an earlier page")
	ErrNotFound = errors.New("no stored grid has this id")
	ErrDamaged  = errors.New("the stored grid is damaged")
	ErrFull     = errors.New("the grid store is out of space or over its quota")
	ErrDenied   = errors.New("the grid store's permissions do not let the server do this")
	ErrReadOnly = errors.New("the grid store is read-only")
	// ErrUnavailable is also what each more exact reason for being down matches.
	ErrUnavailable = errors.New("the grid store cannot be reached")
)

// The errors that concern maps alone.
var (
	ErrNoMap         = errors.New("no map has this name")
	ErrWrongRevision = errors.New("nothing was changed")
	ErrSuperseded    = errors.New("the map was replaced during the call")
	ErrNewerFormat   = errors.New("the map was written by a later release of the server")
	ErrUnconditional = errors.New("the grid store ignores conditional writes (If-None-Match), which maps need")
	// ErrUnsure comes together with the failure that caused it. It is safe to repeat the
	// write under the same id, which after ErrForgotten it is not.
	ErrUnsure    = errors.New("the write may or may not have been made")
	ErrForgotten = errors.New("the write was held up while the map changed too often to tell whether it was made")
)

// errTaken means that another writer has created an object, or is about to.
var errTaken = errors.New("the key is taken")

// An unsent is a failure to create an object that certainly left none.
type unsent struct{ error }

func (u unsent) Unwrap() error { return u.error }

// An unsure is a failure after a record may have been created.
type unsure struct{ error }

// A meterError is the caller's own, and no fault of the store.
type meterError struct{ error }

// A markingMeter fails with a [meterError].
type markingMeter struct{ work.Meter }

func (m markingMeter) Reserve(bytes int64) error { return marked(m.Meter.Reserve(bytes)) }
func (m markingMeter) Check() error              { return marked(m.Meter.Check()) }

func marked(err error) error {
	if err == nil {
		return nil
	}
	return meterError{err}
}

const (
	errGone        outage = "its folder or bucket is missing, or was replaced"
	errCredentials outage = "the server's credentials for it are wrong or have expired"
	errRegion      outage = "its bucket is not in the region that the server was given"
)

// An outage is a known reason for [ErrUnavailable].
type outage string

func (o outage) Error() string      { return "the grid store is down: " + string(o) }
func (outage) Is(target error) bool { return target == ErrUnavailable }

// report logs a failure in full, and returns what a caller may see of it.
func (s *Store) report(ctx context.Context, action, id string, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.Logger.ErrorContext(ctx, "store failed", "action", action, "id", id, "error", cause)
	s.checkSoon()
	return kindOf(cause)
}

// reportOnMap is like report, but passes on what is no failure of the store.
func (s *Store) reportOnMap(ctx context.Context, action, name string, err error) error {
	if doubt, ok := errors.AsType[unsure](err); ok {
		return fmt.Errorf("%w; %w", s.reportOnMap(ctx, action, name, doubt.error), ErrUnsure)
	}
	if refused, ok := errors.AsType[meterError](err); ok {
		return refused.error
	}
	_, invalid := errors.AsType[*pathfind.Error](err)
	invalid = invalid && !errors.Is(err, ErrDamaged)
	if err == nil || invalid || slices.ContainsFunc([]error{ErrNoMap, ErrWrongRevision, ErrSuperseded, ErrForgotten}, func(e error) bool { return errors.Is(err, e) }) {
		return err
	}
	return s.report(ctx, action, name, err)
}

func kindOf(cause error) error {
	if known, ok := errors.AsType[outage](cause); ok {
		return known
	}
	switch {
	case errors.Is(cause, ErrDamaged):
		return ErrDamaged
	case errors.Is(cause, ErrNewerFormat):
		return ErrNewerFormat
	case errors.Is(cause, ErrUnconditional):
		return ErrUnconditional
	case httpStatus(cause) != 0:
		return kindOfS3Refusal(cause)
	case errors.Is(cause, syscall.ENOSPC), errors.Is(cause, syscall.EDQUOT), errors.Is(cause, syscall.EFBIG):
		return ErrFull
	case errors.Is(cause, syscall.EROFS):
		return ErrReadOnly
	case errors.Is(cause, fs.ErrPermission):
		return ErrDenied
	}
	return ErrUnavailable
}
