package client

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// ServiceConfig is the gRPC service config that [New] uses: calls take turns
// among the replicas, and one that gets UNAVAILABLE is tried up to five times, if
// its method is listed as safe to repeat. DeleteGrid is not, since a repeat of one
// that took effect would report NOT_FOUND. A write to a map is, because of its
// request id: the server refuses the retry of one that could apply twice. A stream
// is never retried once it has delivered a message, so none arrives twice.
const ServiceConfig = `{
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [
      {"service": "gridpath.v1.GridPathService", "method": "Solve"},
      {"service": "gridpath.v1.GridPathService", "method": "Trace"},
      {"service": "gridpath.v1.GridPathService", "method": "SolveBatch"},
      {"service": "gridpath.v1.GridPathService", "method": "SolveMatrix"},
      {"service": "gridpath.v1.GridPathService", "method": "SolveField"},
      {"service": "gridpath.v1.GridPathService", "method": "PutGrid"},
      {"service": "gridpath.v1.GridPathService", "method": "GetGrid"},
      {"service": "gridpath.v1.GridPathService", "method": "ListGrids"},
      {"service": "gridpath.v1.GridPathService", "method": "PutMap"},
      {"service": "gridpath.v1.GridPathService", "method": "EditMap"},
      {"service": "gridpath.v1.GridPathService", "method": "ListMaps"},
      {"service": "gridpath.v1.GridPathService", "method": "DeleteMap"},
      {"service": "gridpath.v1.GridPathService", "method": "PrepareGrid"},
      {"service": "gridpath.v1.GridPathService", "method": "WatchPrepare"},
      {"service": "gridpath.v1.GridPathService", "method": "GetLimits"}
    ],
    "retryPolicy": {
      "maxAttempts": 5,
      "initialBackoff": "0.05s",
      "maxBackoff": "1s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE"]
    }
  }]
}`

const (
	// retryBufferBytes holds the largest request that a server takes. gRPC retries
	// only what fits, and by default that is 256 KiB.
	retryBufferBytes = 21 << 20
	maxResends       = 2
)

// repeatable holds the full names of the methods that [ServiceConfig] lists.
var repeatable = func() map[string]bool {
	var config struct {
		MethodConfig []struct {
			Name []struct{ Service, Method string }
		}
	}
	if err := json.Unmarshal([]byte(ServiceConfig), &config); err != nil {
		panic(err)
	}
	methods := map[string]bool{}
	for _, name := range config.MethodConfig[0].Name {
		methods["/"+name.Service+"/"+name.Method] = true
	}
	return methods
}()

// resend repeats a call that was cut off once committed, which is when gRPC's own
// retries stop: the reply's headers have arrived, or the requests outgrew the buffer.
func resend(method string, attempt func() (committed bool, err error)) error {
	for resends := 0; ; resends++ {
		committed, err := attempt()
		if err == nil || !committed || !repeatable[method] || !isCutOff(status.Convert(err)) || resends == maxResends {
			return err
		}
	}
}

// resendCutOff repeats a unary call whose server died in mid-reply.
func resendCutOff(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	return resend(method, func() (bool, error) {
		var header metadata.MD
		err := invoke(ctx, method, request, reply, conn, append(slices.Clip(options), grpc.Header(&header))...)
		return len(header) > 0, err
	})
}

// isCutOff recognises a lost connection, directly or as a proxy reports it.
func isCutOff(s *status.Status) bool {
	return s.Code() == codes.Unavailable || s.Code() == codes.Internal && strings.Contains(s.Message(), "RST_STREAM")
}
