package server

import (
	"context"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
)

// A callLog logs how each call ended. Unlike go-grpc-middleware's, whose field names it
// has, it formats nothing for a line that the log's level leaves out.
type callLog struct{ logger *slog.Logger }

func (l callLog) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	began := time.Now()
	response, err := handle(ctx, request)
	l.record(ctx, info.FullMethod, began, err)
	return response, err
}

func (l callLog) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	began := time.Now()
	err := handle(service, stream)
	l.record(stream.Context(), info.FullMethod, began, err)
	return err
}

func (l callLog) record(ctx context.Context, fullMethod string, began time.Time, outcome error) {
	code := status.Code(outcome)
	if !l.logger.Enabled(ctx, logLevel(code)) {
		return
	}
	service, method, _ := strings.Cut(strings.TrimPrefix(fullMethod, "/"), "/")
	fields := []any{"grpc.service", service, "grpc.method", method}
	if caller, ok := peer.FromContext(ctx); ok {
		fields = append(fields, "peer.address", caller.Addr.String())
	}
	fields = append(fields, "grpc.start_time", began.Format(time.RFC3339))
	if deadline, ok := ctx.Deadline(); ok {
		fields = append(fields, "grpc.request.deadline", deadline.Format(time.RFC3339))
	}
	fields = append(fields, "grpc.code", code.String())
	if outcome != nil {
		fields = append(fields, "grpc.error", outcome.Error())
	}
	milliseconds := strconv.FormatFloat(float64(time.Since(began).Microseconds())/1000, 'f', -1, 64)
	l.logger.Log(ctx, logLevel(code), "finished call", append(fields, "grpc.time_ms", milliseconds)...)
}

// logLevel keeps ordinary calls, and shed ones, out of the default log: a line
// costs as much as a small search, and the metrics count them.
func logLevel(code codes.Code) slog.Level {
	switch code {
	case codes.Unknown, codes.Internal, codes.DataLoss:
		return slog.LevelError
	case codes.Unauthenticated, codes.PermissionDenied:
		return slog.LevelWarn
	default:
		return slog.LevelDebug
	}
}
