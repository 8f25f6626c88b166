package store

import (
	"context"
	"errors"
	"io/fs"
	"syscall"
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

func kindOf(cause error) error {
	if known, ok := errors.AsType[outage](cause); ok {
		return known
	}
	switch {
	case errors.Is(cause, ErrDamaged):
		return ErrDamaged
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
