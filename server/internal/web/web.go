// Package web serves a gRPC server to browsers and curl, as Connect and
// gRPC-Web, together with the playground.
//
// Every RPC ends in the gRPC server itself, so its interceptors and limits
// apply. What this package adds is a bound on the work done before that point:
// reading, inflating and decoding a body.
package web

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"path"
	"slices"
	"time"

	"connectrpc.com/vanguard"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"

	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/web/playground"
)

const (
	defaultStallTimeout = 30 * time.Second
	// maxReflectionBytes is ample for the names that one reflection stream asks about.
	maxReflectionBytes = 64 << 10
)

// Options configures a Handler. Only Admit is required.
type Options struct {
	// AllowedOrigins lists the other sites whose pages may call the service,
	// such as "https://game.example".
	AllowedOrigins []string
	// Hosts are the names that the handler answers to on a loopback address.
	Hosts Hosts
	// MaxRequestBytes limits the messages of one call, measured as protobuf.
	MaxRequestBytes int
	// StallTimeout is how long a caller may stop sending or reading.
	StallTimeout time.Duration
	// Admit authenticates calls, and gives them their share of memory and cores.
	Admit AdmitFunc
}

// An AdmitFunc runs a call that it lets in, whose headers are in ctx as incoming
// metadata. It returns a status error if it refuses the call, or Read fails.
type AdmitFunc func(ctx context.Context, fullMethod string, call Call) error

// A Call is a request whose body has yet to be read.
type Call interface {
	// Read takes in the body and turns it into gRPC messages.
	Read(*fair.Meter) error
	// Serve gives the messages to the gRPC server, under ctx, and writes its reply.
	Serve(ctx context.Context)
	// SetWriteDeadline sets when the reply is cut off, in place of the stall timeout.
	SetWriteDeadline(time.Time)
}

// Handler serves the services already registered with server, and the playground at "/".
func Handler(server *grpc.Server, options Options) (http.Handler, error) {
	policy, err := newOriginPolicy(options.AllowedOrigins)
	if err != nil {
		return nil, err
	}
	backend := &backend{
		server:   server,
		maxBytes: int64(cmp.Or(options.MaxRequestBytes, request.MaxBytes)),
		admit:    options.Admit,
		discards: rate.NewLimiter(discardRate, 2*discardRate),
	}

	mux := http.NewServeMux()
	mux.Handle("/", playground.Handler())
	mux.HandleFunc("POST "+ReadMapPath, backend.readMap)
	for name, service := range server.GetServiceInfo() {
		// Only reflection streams both ways. It takes plain gRPC, for grpcurl's sake.
		handler := http.MaxBytesHandler(server, maxReflectionBytes)
		if !slices.ContainsFunc(service.Methods, streamsBothWays) {
			handler, err = newTranscoder(name, service.Methods, backend)
			if err != nil {
				return nil, fmt.Errorf("serving %s to browsers: %w", name, err)
			}
		}
		mux.Handle("/"+name+"/", handler)
	}
	return dropStalled(options.Hosts.Guard(policy.enforce(mux)), cmp.Or(options.StallTimeout, defaultStallTimeout)), nil
}

func streamsBothWays(method grpc.MethodInfo) bool {
	return method.IsClientStream && method.IsServerStream
}

func isStream(methods []grpc.MethodInfo, name string) bool {
	return slices.ContainsFunc(methods, func(method grpc.MethodInfo) bool {
		return method.Name == name && (method.IsClientStream || method.IsServerStream)
	})
}

const streamAdvice = "this call is a stream: send Content-Type: application/connect+json, " +
	"with a zero byte and a four-byte big-endian length before each message"

// newTranscoder turns Connect and gRPC-Web calls to one service into gRPC calls to backend.
func newTranscoder(service string, methods []grpc.MethodInfo, backend *backend) (http.Handler, error) {
	transcoder, err := vanguard.NewTranscoder(
		[]*vanguard.Service{vanguard.NewService(service, backend,
			vanguard.WithTargetProtocols(vanguard.ProtocolGRPC),
			vanguard.WithTargetCodecs(vanguard.CodecProto),
			vanguard.WithNoTargetCompression(),
			vanguard.WithMaxMessageBufferBytes(uint32(backend.maxBodyBytes())),
		)},
		vanguard.WithCodec(newJSONCodec),
		vanguard.WithCodec(newReplyCodec),
	)
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		switch mediaType {
		case "application/json", "application/proto":
			if isStream(methods, path.Base(r.URL.Path)) {
				http.Error(w, streamAdvice, http.StatusUnsupportedMediaType)
				return
			}
			// Connect makes this header optional, but vanguard takes a call without it for REST.
			r.Header.Set("Connect-Protocol-Version", "1")
			r.Header.Set("Content-Type", mediaType)
		case "application/grpc-web-text", "application/grpc-web-text+proto":
			http.Error(w, "send gRPC-Web in binary (mode=grpcweb), as Content-Type: application/grpc-web+proto", http.StatusUnsupportedMediaType)
			return
		case "", "application/x-www-form-urlencoded", "multipart/form-data", "text/plain":
			http.Error(w, "send a POST with the header Content-Type: application/json", http.StatusUnsupportedMediaType)
			return
		}
		transcoder.ServeHTTP(beginCall(w, r, mediaType))
	}), nil
}
