package server

import (
	"context"
	"strings"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/web"
)

// A role is what a caller may do. Each includes the ones before it.
type role int

const (
	anonymous role = iota
	reader
	writer
)

// openTo lists what needs less than leave to write. A new RPC is for writers alone until it is added.
var openTo = map[string]role{
	healthpb.Health_Check_FullMethodName: anonymous,
	healthpb.Health_List_FullMethodName:  anonymous,
	healthpb.Health_Watch_FullMethodName: anonymous,

	pb.GridPathService_Solve_FullMethodName:        reader,
	pb.GridPathService_Trace_FullMethodName:        reader,
	pb.GridPathService_SolveBatch_FullMethodName:   reader,
	pb.GridPathService_SolveMatrix_FullMethodName:  reader,
	pb.GridPathService_SolveField_FullMethodName:   reader,
	pb.GridPathService_GetGrid_FullMethodName:      reader,
	pb.GridPathService_ListGrids_FullMethodName:    reader,
	pb.GridPathService_ListMaps_FullMethodName:     reader,
	pb.GridPathService_PrepareGrid_FullMethodName:  reader,
	pb.GridPathService_WatchPrepare_FullMethodName: reader,
	pb.GridPathService_GetLimits_FullMethodName:    reader,

	web.ReadMapPath: reader,
}

func roleNeeded(fullMethod string) role {
	if needed, listed := openTo[fullMethod]; listed {
		return needed
	}
	if isReflection(fullMethod) {
		return reader
	}
	return writer
}

// A gate checks bearer tokens. With no token file it lets everyone in.
type gate struct{ tokens *reloader[grants] }

func newGate(config Config) (gate, error) {
	if config.TokenFile == "" {
		return gate{}, nil
	}
	tokens := &reloader[grants]{paths: []string{config.TokenFile}, parse: parseTokens, interval: reloadInterval, logger: config.Logger}
	if _, err := tokens.load(); err != nil {
		return gate{}, &ConfigError{"TokenFile", err}
	}
	return gate{tokens}, nil
}

// require checks the token in ctx's incoming metadata.
func (g gate) require(ctx context.Context, needed role) error {
	_, err := g.admit(ctx, needed)
	return err
}

// admit is like require, and names the token's holder if one was needed.
func (g gate) admit(ctx context.Context, needed role) (holder string, err error) {
	if g.tokens == nil || needed == anonymous {
		return "", nil
	}
	token, err := auth.AuthFromMD(ctx, "bearer")
	if err != nil {
		return "", status.Error(codes.Unauthenticated, `this server needs the header "authorization: Bearer TOKEN"`)
	}
	held := g.tokens.recent().of(strings.TrimSpace(token))
	switch {
	case held.role == anonymous:
		return "", status.Error(codes.Unauthenticated, "the bearer token is not valid")
	case held.role < needed:
		return "", status.Error(codes.PermissionDenied, "the bearer token is read-only")
	}
	return held.holder, nil
}

// holderKey is the context key of the name that stands for a call's token.
type holderKey struct{}

// authorize is the [auth.AuthFunc] for every call.
func (g gate) authorize(ctx context.Context) (context.Context, error) {
	method, _ := grpc.Method(ctx)
	if isReflection(method) {
		return ctx, nil // See authorizeReflection.
	}
	holder, err := g.admit(ctx, roleNeeded(method))
	if holder != "" {
		ctx = context.WithValue(ctx, holderKey{}, holder)
	}
	return ctx, err
}

func isReflection(fullMethod string) bool { return strings.HasPrefix(fullMethod, "/grpc.reflection.") }

// authorizeReflection judges each question by itself. Anyone may ask about the
// health service, because grpcurl must do so before it can check health.
func (g gate) authorizeReflection(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	if isReflection(info.FullMethod) {
		stream = reflectionStream{stream, g}
	}
	return handle(service, stream)
}

type reflectionStream struct {
	grpc.ServerStream
	gate gate
}

func (s reflectionStream) RecvMsg(question any) error {
	if err := s.ServerStream.RecvMsg(question); err != nil {
		return err
	}
	about, ok := question.(interface{ GetFileContainingSymbol() string })
	if ok && strings.HasPrefix(about.GetFileContainingSymbol(), healthpb.Health_ServiceDesc.ServiceName) {
		return nil
	}
	return s.gate.require(s.Context(), reader)
}
