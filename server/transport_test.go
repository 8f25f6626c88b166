package server

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/test/bufconn"
)

// reflectionVersions have the same messages on the wire.
var reflectionVersions = []string{"v1", "v1alpha"}

func describe(t *testing.T, conn *grpc.ClientConn, version, symbol string) error {
	t.Helper()
	question := &reflectionpb.ServerReflectionRequest{
		MessageRequest: &reflectionpb.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: symbol},
	}
	answer := &reflectionpb.ServerReflectionResponse{}
	err := conn.Invoke(t.Context(), "/grpc.reflection."+version+".ServerReflection/ServerReflectionInfo", question, answer)
	if err == nil && len(answer.GetFileDescriptorResponse().GetFileDescriptorProto()) == 0 {
		t.Errorf("%s has no file for %s: %v", version, symbol, answer)
	}
	return err
}

func TestBothVersionsOfReflectionAreServed(t *testing.T) {
	conn := newRig(t, Config{}).dial()
	for _, version := range reflectionVersions {
		wantCode(t, version, describe(t, conn, version, "gridpath.v1.GridPathService.Solve"), codes.OK)
	}
}

func TestHealthDoesNotQueueBehindStreams(t *testing.T) {
	r := newRig(t, Config{MaxCalls: 50})
	conn := r.dial()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range 1100 { // More than the usual limits on streams for one connection.
		if _, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true}, "/gridpath.v1.GridPathService/PutGrid"); err != nil {
			t.Fatal(err)
		}
	}
	_, err := healthpb.NewHealthClient(conn).Check(ctx, &healthpb.HealthCheckRequest{})
	wantCode(t, "Check", err, codes.OK)
}

func TestPanicIsLoggedAndKeptFromTheCaller(t *testing.T) {
	r := newRig(t, Config{}, func(s *Server) {
		s.grpc.RegisterService(&grpc.ServiceDesc{
			ServiceName: "Faulty",
			Methods: []grpc.MethodDesc{{
				MethodName: "Unary",
				Handler: func(_ any, ctx context.Context, _ func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
					return intercept(ctx, nil, &grpc.UnaryServerInfo{FullMethod: "/Faulty/Unary"},
						func(context.Context, any) (any, error) { panic("/private/path") })
				},
			}},
			Streams: []grpc.StreamDesc{{
				StreamName:    "Stream",
				ServerStreams: true,
				Handler:       func(any, grpc.ServerStream) error { panic("/private/path") },
			}},
		}, nil)
	})
	conn := r.dial()
	for _, method := range []string{"/Faulty/Unary", "/Faulty/Stream"} {
		err := callEmpty(t.Context(), conn, method)
		wantCode(t, method, err, codes.Internal)
		if text := err.Error(); strings.Contains(text, "private") || strings.Contains(text, ".go") {
			t.Errorf("the caller saw %q", text)
		}
	}
	if log := r.logged(); strings.Count(log, "cause=/private/path") != 2 || !strings.Contains(log, "transport_test.go") {
		t.Errorf("the log lacks a cause or a stack:\n%s", log)
	}
}

func TestTheMetricsPortAnswersOnlyToListedHosts(t *testing.T) {
	r := newRig(t, Config{AllowedHosts: []string{"paths.example"}, Debug: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})})
	for host, want := range map[string]int{"localhost:9090": 200, "paths.example": 200, "rebound.example:9090": 403} {
		for _, path := range []string{"/metrics", "/healthz", "/livez", "/debug/pprof/"} {
			request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+r.metricsAddr+path, nil))
			request.Host, request.Close = host, true
			response, err := http.DefaultTransport.RoundTrip(request)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			if response.StatusCode != want {
				t.Errorf("%s%s: got %s, want %d", host, path, response.Status, want)
			}
		}
	}
}

// idleConnection connects to a new server through memory, which lets a test use fake time.
func idleConnection(t *testing.T, config Config) (conn *grpc.ClientConn, dials *atomic.Int32) {
	t.Helper()
	config.StoreURL = "mem://"
	s, err := New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	listener := bufconn.Listen(1 << 16)
	go func() { _ = s.Serve(listener) }()
	dials = new(atomic.Int32)
	conn, err = grpc.NewClient("passthrough:///memory",
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, PermitWithoutStream: true}),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			dials.Add(1)
			return listener.DialContext(ctx)
		}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		conn.Close()
		_ = s.Shutdown(t.Context())
	})
	conn.Connect()
	return conn, dials
}

func TestClientsMayPingOften(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, dials := idleConnection(t, Config{})
		time.Sleep(10 * time.Minute)
		if state := conn.GetState(); state != connectivity.Ready || dials.Load() != 1 {
			t.Errorf("the connection is %v after %d dials", state, dials.Load())
		}
	})
}

func TestOldConnectionsAreRetired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, dials := idleConnection(t, Config{MaxConnectionAge: time.Minute})
		time.Sleep(2 * time.Minute)
		_, err := healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{})
		if err != nil || dials.Load() != 2 {
			t.Errorf("after %d dials: %v", dials.Load(), err)
		}
	})
}
