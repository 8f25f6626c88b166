package store

import (
	"context"
	"errors"
	"net/http"
	"syscall"
)

// The errors that a Store returns, besides those of the caller's context and
// meter. They name no path or host, so they can be shown to anyone.
var (
	ErrBadID       = errors.New("a grid id is 64 hexadecimal digits in lower case")
	ErrBadToken    = errors.New("the page token did not come from an earlier page")
	ErrNotFound    = errors.New("no stored grid has this id")
	ErrDamaged     = errors.New("the stored grid is damaged")
	ErrUnavailable = errors.New("the grid store cannot be reached")
	ErrFull        = errors.New("the grid store is out of space")
)

// report logs a failure in full, and returns what a caller may see of it.
func (s *Store) report(ctx context.Context, action, id string, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.Logger.ErrorContext(ctx, "store failed", "action", action, "id", id, "error", cause)
	switch {
	case errors.Is(cause, ErrDamaged):
		return ErrDamaged
	case outOfSpace(cause):
		return ErrFull
	default:
		return ErrUnavailable
	}
}

func outOfSpace(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) ||
		httpStatus(err) == http.StatusInsufficientStorage
}

// httpStatus returns the status that an S3 server failed a request with, or 0.
func httpStatus(err error) int {
	var response interface{ HTTPStatusCode() int }
	if errors.As(err, &response) {
		return response.HTTPStatusCode()
	}
	return 0
}
