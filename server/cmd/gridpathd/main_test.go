//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/testing/testcert"
)

// beServer makes the test binary act as gridpathd.
const beServer = "BE_GRIDPATHD"

func TestMain(m *testing.M) {
	if os.Getenv(beServer) != "" {
		main()
		return
	}
	goleak.VerifyTestMain(m)
}

// A daemon is gridpathd in a process of its own.
type daemon struct {
	*exec.Cmd
	addresses map[string]string // By "grpc", "web" and "metrics".
	log       io.Reader         // What follows the start.
}

func gridpathd(t *testing.T, environment []string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env = append([]string{beServer + "=1"}, environment...)
	return command
}

func start(t *testing.T, environment []string, args ...string) daemon {
	t.Helper()
	ports := []string{"--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0"}
	args = append(append(ports, "--store", "mem://", "--log-format", "json", "--drain-delay", "0"), args...)
	d := daemon{Cmd: gridpathd(t, environment, args...), addresses: map[string]string{}}
	log, err := d.StderrPipe()
	must(t, err)
	d.log = log
	must(t, d.Start())
	t.Cleanup(func() { _ = d.Wait() }) // The test's context kills it.
	for lines := bufio.NewScanner(log); len(d.addresses) < 3 && lines.Scan(); {
		var entry struct{ Msg, For, Address string }
		if err := json.Unmarshal(lines.Bytes(), &entry); err != nil {
			t.Fatalf("not JSON: %s", lines.Text())
		}
		if entry.Msg == "listening" {
			d.addresses[entry.For] = entry.Address
		}
	}
	return d
}

func (d daemon) connect(t *testing.T, options ...client.Option) *client.Client {
	t.Helper()
	c, err := client.New(d.addresses["grpc"], options...)
	must(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVersion(t *testing.T) {
	output, err := gridpathd(t, nil, "--version").Output()
	if want := "gridpathd version " + buildVersion() + "\n"; string(output) != want || err != nil {
		t.Errorf("got %q, %v; want %q", output, err, want)
	}
}

func TestSIGTERMExitsCleanlyDespiteAStalledStream(t *testing.T) {
	d := start(t, nil, "--drain-timeout", "200ms")
	conn, err := grpc.NewClient(d.addresses["grpc"], grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	defer conn.Close()
	_, err = pb.NewGridPathServiceClient(conn).PutGrid(t.Context()) // It never sends.
	must(t, err)
	watch, err := healthpb.NewHealthClient(conn).Watch(t.Context(), &healthpb.HealthCheckRequest{})
	must(t, err)
	_, err = watch.Recv()
	must(t, err)

	must(t, d.Process.Signal(syscall.SIGTERM))
	if news, err := watch.Recv(); news.GetStatus() != healthpb.HealthCheckResponse_NOT_SERVING {
		t.Errorf("health: %v, %v", news, err)
	}
	must(t, d.Wait())
}

func TestStoredGridSurvivesSIGKILL(t *testing.T) {
	store := "file://" + t.TempDir()
	first := start(t, nil, "--store", store)
	id, err := first.connect(t).PutGrid(t.Context(), client.Rows(".#", ".."))
	must(t, err)
	must(t, first.Process.Kill())

	got, err := start(t, nil, "--store", store).connect(t).GetGrid(t.Context(), id)
	if string(got.GetCells()) != "\x01\x00\x01\x01" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSecurityFlagsAndProfiles(t *testing.T) {
	own, caller := testcert.New(t), testcert.New(t)
	d := start(t, nil, "--tls-cert", own.Cert, "--tls-key", own.Key, "--tls-client-ca", caller.Cert,
		"--token-file", tempFile(t, "operator write"), "--pprof")
	config, err := client.LoadTLS(own.Cert, caller.Cert, caller.Key)
	must(t, err)
	_, err = d.connect(t, client.WithTLS(config), client.WithToken("operator")).Limits(t.Context())
	must(t, err)

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+d.addresses["metrics"]+"/debug/pprof/goroutine?debug=1", nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer operator")
	response, err := (&http.Transport{TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	if profile, err := io.ReadAll(response.Body); !strings.HasPrefix(string(profile), "goroutine profile") {
		t.Errorf("got %q, %v", profile, err)
	}
}

func TestSpansReachTheCollectorBeforeExit(t *testing.T) {
	exported := make(chan []byte, 16)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		exported <- body
	}))
	defer collector.Close()
	d := start(t, []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL, "OTEL_SERVICE_NAME=paths-east"})
	_, err := d.connect(t).Limits(t.Context())
	must(t, err)
	must(t, d.Process.Signal(syscall.SIGTERM))
	must(t, d.Wait())

	var spans []byte
	for len(exported) > 0 {
		spans = append(spans, <-exported...)
	}
	for _, want := range []string{"GridPathService/GetLimits", "paths-east"} {
		if !strings.Contains(string(spans), want) {
			t.Errorf("the collector got no %s in %q", want, spans)
		}
	}
}
