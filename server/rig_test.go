package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a server on three loopback ports, and its log.
type rig struct {
	*Server
	t                              *testing.T
	grpcAddr, webAddr, metricsAddr string
	clientTLS                      *tls.Config

	mu  sync.Mutex
	log strings.Builder
}

// newRig starts a server, after giving each of prepare a chance to change it.
func newRig(t *testing.T, config Config, prepare ...func(*Server)) *rig {
	t.Helper()
	r := &rig{t: t}
	config.StoreURL = cmp.Or(config.StoreURL, "mem://")
	config.Logger = slog.New(slog.NewTextHandler(r, nil))
	var err error
	r.Server, err = New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range prepare {
		change(r.Server)
	}
	var serving sync.WaitGroup
	start := func(serve func(net.Listener) error) string {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		serving.Go(func() {
			if err := serve(listener); err != nil {
				t.Error(err)
			}
		})
		return listener.Addr().String()
	}
	t.Cleanup(func() {
		_ = r.Shutdown(t.Context()) // It has ended, so nothing is waited for.
		serving.Wait()
	})
	r.grpcAddr, r.webAddr, r.metricsAddr = start(r.Serve), start(r.ServeWeb), start(r.ServeMetrics)
	return r
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *rig) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

func (r *rig) dial() *grpc.ClientConn {
	r.t.Helper()
	transport := insecure.NewCredentials()
	if r.clientTLS != nil {
		transport = credentials.NewTLS(r.clientTLS)
	}
	conn, err := grpc.NewClient(r.grpcAddr, grpc.WithTransportCredentials(transport))
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { conn.Close() })
	return conn
}

func (r *rig) api() pb.GridPathServiceClient { return pb.NewGridPathServiceClient(r.dial()) }

// fetch makes a GET, or a POST if there is a body. The status is 0 if it got no answer.
func (r *rig) fetch(address, token, body string) (status int, text string) {
	r.t.Helper()
	scheme, method := "http://", http.MethodGet
	if r.clientTLS != nil {
		scheme = "https://"
	}
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(r.t.Context(), method, scheme+address, strings.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	transport := &http.Transport{TLSClientConfig: r.clientTLS.Clone(), ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(content)
}

func withToken(ctx context.Context, token string) context.Context {
	if token == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
}

func smallSolve() *pb.SolveRequest {
	return &pb.SolveRequest{Grid: client.Rows("..", "#."), Query: client.Between(client.Cell(0, 0), client.Cell(1, 1))}
}

// longTrace sends more than a connection can hold, so it stalls unless it is read.
func longTrace() *pb.TraceRequest {
	return &pb.TraceRequest{
		Grid:    client.Board(900, 900),
		Query:   client.Between(client.Cell(0, 0), client.Cell(899, 899)),
		Options: &pb.Options{Algorithm: pb.Algorithm_ALGORITHM_DIJKSTRA},
	}
}

func wantCode(t *testing.T, what string, err error, want codes.Code) {
	t.Helper()
	if status.Code(err) != want {
		t.Errorf("%s: got %v, want %v", what, err, want)
	}
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if path == "" {
		path = filepath.Join(t.TempDir(), "file")
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
