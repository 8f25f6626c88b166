package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// A role is what a caller may do. Each includes the ones before it.
type role int

const (
	anonymous role = iota
	reader
	writer
)

var roleNames = map[string]role{"read": reader, "write": writer}

func roleNeeded(fullMethod string) role {
	switch {
	case strings.HasPrefix(fullMethod, "/"+healthpb.Health_ServiceDesc.ServiceName+"/"):
		return anonymous
	case fullMethod == pb.GridPathService_PutGrid_FullMethodName, fullMethod == pb.GridPathService_DeleteGrid_FullMethodName:
		return writer
	default:
		return reader
	}
}

// tokenRoles is keyed by hash, so the time that a look-up takes says nothing of a token.
type tokenRoles map[[sha256.Size]byte]role

// parseTokens reads lines of "TOKEN read" or "TOKEN write". Its errors quote
// nothing, since any word of a malformed line might be a token.
func parseTokens(contents [][]byte) (tokenRoles, error) {
	roles := tokenRoles{}
	for i, line := range strings.Split(string(contents[0]), "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		if strings.ContainsFunc(words[0], func(r rune) bool { return r < '!' || r > '~' }) {
			return nil, fmt.Errorf("line %d: a token must be printable ASCII, in a file saved as UTF-8", i+1)
		}
		if len(words) < 2 || roleNames[words[1]] == anonymous || len(words) > 2 && !strings.HasPrefix(words[2], "#") {
			return nil, fmt.Errorf(`line %d: want a token, a space, and then "read" or "write"`, i+1)
		}
		key := sha256.Sum256([]byte(words[0]))
		if roles[key] != anonymous {
			return nil, fmt.Errorf("line %d: this token is already listed", i+1)
		}
		roles[key] = roleNames[words[1]]
	}
	return roles, nil
}

// A gate checks bearer tokens. With no token file it lets everyone in.
type gate struct{ tokens *reloader[tokenRoles] }

func newGate(config Config) (gate, error) {
	if config.TokenFile == "" {
		return gate{}, nil
	}
	tokens := &reloader[tokenRoles]{paths: []string{config.TokenFile}, parse: parseTokens, interval: time.Second, logger: config.Logger}
	_, err := tokens.load()
	if err == nil && len(tokens.value) == 0 {
		// Only at start: emptying the file later is how the last token is revoked.
		err = errors.New("the file lists no token")
	}
	if err != nil {
		return gate{}, &ConfigError{"TokenFile", err}
	}
	return gate{tokens}, nil
}

// require checks the token in ctx's incoming metadata.
func (g gate) require(ctx context.Context, needed role) error {
	if g.tokens == nil || needed == anonymous {
		return nil
	}
	token, err := auth.AuthFromMD(ctx, "bearer")
	if err != nil {
		return status.Error(codes.Unauthenticated, `this server needs the header "authorization: Bearer TOKEN"`)
	}
	switch held := g.tokens.current()[sha256.Sum256([]byte(strings.TrimSpace(token)))]; {
	case held == anonymous:
		return status.Error(codes.Unauthenticated, "the bearer token is not valid")
	case held < needed:
		return status.Error(codes.PermissionDenied, "the bearer token is read-only")
	}
	return nil
}

// authorize is the [auth.AuthFunc] for every call.
func (g gate) authorize(ctx context.Context) (context.Context, error) {
	method, _ := grpc.Method(ctx)
	if isReflection(method) {
		return ctx, nil // See authorizeReflection.
	}
	return ctx, g.require(ctx, roleNeeded(method))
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
