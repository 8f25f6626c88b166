package client

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const maxResends = 2

// resendCutOff repeats a unary call whose server died in mid-reply. gRPC's own
// retries stop once the reply's headers have arrived.
func resendCutOff(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	for resends := 0; ; resends++ {
		var header metadata.MD
		err := invoke(ctx, method, request, reply, conn, append(slices.Clip(options), grpc.Header(&header))...)
		if err == nil || len(header) == 0 || !isCutOff(status.Convert(err)) || resends == maxResends {
			return err
		}
	}
}

// isCutOff recognises a lost connection, directly or as a proxy reports it.
func isCutOff(s *status.Status) bool {
	return s.Code() == codes.Unavailable || s.Code() == codes.Internal && strings.Contains(s.Message(), "RST_STREAM")
}
