package rpc

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

var (
	errTooManyCalls = errors.New("the server or this connection has too many calls in progress")
	errStalled      = errors.New("the caller stopped sending or reading for longer than the server's stall timeout")
	errDeadline     = errors.New("the call ran past its deadline, or the server's default one; set a later deadline")
	errDisconnected = errors.New("the connection to the caller broke")
)

// status turns an error into what the caller sees.
func (s *Service) status(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errDeadline
	}
	s.counters.countFailure(err)
	result := status.New(codeOf(err), err.Error())
	if invalid, ok := errors.AsType[*fault.Error](err); ok {
		violation := &errdetails.BadRequest_FieldViolation{Field: invalid.Field, Description: invalid.Problem}
		return withDetail(result, &errdetails.BadRequest{FieldViolations: []*errdetails.BadRequest_FieldViolation{violation}})
	}
	switch result.Code() {
	case codes.Unavailable:
		// Jitter keeps callers that were shed together from coming back together.
		delay := 100 + rand.N(200)
		// gRPC's built-in retries read this trailer, and not RetryInfo.
		_ = grpc.SetTrailer(ctx, metadata.Pairs("grpc-retry-pushback-ms", strconv.Itoa(delay)))
		return withDetail(result, &errdetails.RetryInfo{RetryDelay: durationpb.New(time.Duration(delay) * time.Millisecond)})
	case codes.Internal:
		s.config.Logger.ErrorContext(ctx, "call failed", "error", err)
		return status.Error(codes.Internal, "internal error; the server's log has the cause")
	default:
		return result.Err()
	}
}

func codeOf(err error) codes.Code {
	_, invalid := errors.AsType[*fault.Error](err)
	switch {
	case invalid:
		return codes.InvalidArgument
	case isAny(err, errInDoubt, store.ErrForgotten):
		return codes.Unknown
	case isAny(err, store.ErrNotFound, store.ErrNoMap):
		return codes.NotFound
	case isAny(err, store.ErrWrongRevision):
		return codes.Aborted
	case isAny(err, errUnsafeRetry, catalog.ErrFutureRevision, store.ErrUnconditional, store.ErrNewerFormat):
		return codes.FailedPrecondition
	case isAny(err, store.ErrDamaged):
		return codes.DataLoss
	case isAny(err, store.ErrDenied, store.ErrReadOnly):
		// Not PERMISSION_DENIED, which would blame the caller's token.
		return codes.FailedPrecondition
	case isAny(err, work.ErrNeverFits, store.ErrFull, pathfind.ErrTooManyStates):
		return codes.ResourceExhausted
	case isShed(err), isAny(err, store.ErrUnavailable, store.ErrSuperseded):
		return codes.Unavailable
	case isAny(err, errDeadline, errStalled):
		return codes.DeadlineExceeded
	case isAny(err, context.Canceled, errDisconnected):
		return codes.Canceled
	}
	return codes.Internal
}

func isShed(err error) bool { return isAny(err, budget.ErrBusy, fair.ErrBusy, errTooManyCalls) }

func isAny(err error, targets ...error) bool {
	for _, target := range targets {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

func withDetail(s *status.Status, detail protoadapt.MessageV1) error {
	if detailed, err := s.WithDetails(detail); err == nil {
		return detailed.Err()
	}
	return s.Err()
}
