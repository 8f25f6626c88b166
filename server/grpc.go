package server

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc/filters"
	"go.opentelemetry.io/otel/propagation"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	_ "google.golang.org/grpc/encoding/gzip" // For callers that compress.
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"
)

// maxHeaderBytes limits the headers of a request on any port.
const maxHeaderBytes = 64 << 10

func (s *Server) newGRPCServer(options ...grpc.ServerOption) *grpc.Server {
	options = append(options,
		grpc.WaitForHandlers(true),
		// For health and reflection. The service reads its own requests, within its budget.
		grpc.MaxRecvMsgSize(16<<10),
	)
	server := grpc.NewServer(slices.Concat(options, s.middleware(), s.service.ServerOptions())...)
	s.service.Register(server)
	healthpb.RegisterHealthServer(server, s.health)
	reflection.Register(server) // Both v1 and v1alpha.
	s.metrics.calls.InitializeMetrics(server)
	return server
}

// transportOptions are for the gRPC port. On the web port, net/http has the connections.
func (s *Server) transportOptions() []grpc.ServerOption {
	options := []grpc.ServerOption{
		grpc.ConnectionTimeout(handshakeTimeout),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		// By default gRPC hangs up on clients that ping more than once in five minutes.
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second / 2, PermitWithoutStream: true}),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			Time:             time.Minute,
			Timeout:          20 * time.Second,
			MaxConnectionAge: s.config.MaxConnectionAge,
		}),
		// Workers keep their stacks, which a new goroutine would grow for every call.
		grpc.NumStreamWorkers(uint32(4 * runtime.GOMAXPROCS(0))),
	}
	if s.tls != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(s.tls)))
	}
	return options
}

// middleware puts metrics and logging first, so that they see panics and
// refused tokens too.
func (s *Server) middleware() []grpc.ServerOption {
	log, audit := callLog{s.config.Logger}, auditor{s.config.Logger}
	onPanic := recovery.WithRecoveryHandlerContext(s.reportPanic)
	options := []grpc.ServerOption{
		grpc.ChainUnaryInterceptor(
			s.metrics.calls.UnaryServerInterceptor(),
			log.unary,
			recovery.UnaryServerInterceptor(onPanic),
			auth.UnaryServerInterceptor(s.gate.authorize),
			audit.unary,
		),
		grpc.ChainStreamInterceptor(
			s.metrics.calls.StreamServerInterceptor(),
			log.stream,
			recovery.StreamServerInterceptor(onPanic),
			auth.StreamServerInterceptor(s.gate.authorize),
			s.gate.authorizeReflection,
			audit.stream,
		),
	}
	if s.config.TracerProvider != nil {
		options = append(options, grpc.StatsHandler(otelgrpc.NewServerHandler(
			otelgrpc.WithTracerProvider(s.config.TracerProvider),
			otelgrpc.WithPropagators(propagation.TraceContext{}),
			otelgrpc.WithFilter(filters.Not(filters.HealthCheck())),
		)))
	}
	return options
}

// reportPanic replaces the middleware's default, which sends the stack to the caller.
func (s *Server) reportPanic(ctx context.Context, cause any) error {
	method, _ := grpc.Method(ctx)
	s.config.Logger.ErrorContext(ctx, "panic", "method", method, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
	return status.Error(codes.Internal, "internal error; the server's log has the details")
}
