package client

import (
	"cmp"
	"context"
	"errors"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Error is a call that failed. Reach it with [errors.As]. It also works with
// [status.Code], and [errors.Is] matches it to [context.Canceled] and
// [context.DeadlineExceeded].
type Error struct {
	// Code is the kind of failure. GridPathService's comment lists them.
	Code codes.Code
	// Message says what is wrong, for people.
	Message string
	// Field is the path of the field at fault in an invalid request, such as
	// "rules.moves[2]".
	Field string
	// RetryAfter is how long a busy server asked to be left alone, or 0.
	RetryAfter time.Duration

	status *status.Status
}

// Error returns the code and the message.
func (e *Error) Error() string {
	return "gridpath: " + e.Code.String() + ": " + e.Message
}

// GRPCStatus returns the status as the server sent it, with all its details.
func (e *Error) GRPCStatus() *status.Status {
	return cmp.Or(e.status, status.New(e.Code, e.Message))
}

// Is reports whether target is the context error that stands for e's code.
func (e *Error) Is(target error) bool {
	return e.Code == codes.Canceled && target == context.Canceled ||
		e.Code == codes.DeadlineExceeded && target == context.DeadlineExceeded
}

type statusError interface {
	error
	GRPCStatus() *status.Status
}

func callError(err error) error {
	if err == nil {
		return nil
	}
	s := status.Convert(err)
	// After its last retry, gRPC wraps the server's status in words of its own.
	if sent, ok := errors.AsType[statusError](err); ok {
		s = sent.GRPCStatus()
	}
	failure := &Error{Code: s.Code(), Message: s.Message(), status: s}
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.BadRequest:
			if violations := detail.GetFieldViolations(); len(violations) > 0 {
				failure.Field = violations[0].GetField()
			}
		case *errdetails.RetryInfo:
			failure.RetryAfter = detail.GetRetryDelay().AsDuration()
		}
	}
	return failure
}
