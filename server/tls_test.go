package server

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"os"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/testing/testcert"
)

func trusting(t *testing.T, server, identity testcert.Files) *tls.Config {
	t.Helper()
	config, err := client.LoadTLS(server.Cert, identity.Cert, identity.Key)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// wantPorts checks that a new connection to each port is served, or that none is.
func (r *rig) wantPorts(who string, config *tls.Config, served bool) {
	r.t.Helper()
	r.clientTLS = config
	if _, err := r.api().Solve(r.t.Context(), smallSolve()); (err == nil) != served {
		r.t.Errorf("%s, on the gRPC port: %v", who, err)
	}
	if status, text := r.fetch(r.webAddr+pb.GridPathService_GetLimits_FullMethodName, "", "{}"); (status == http.StatusOK) != served {
		r.t.Errorf("%s, on the web port: %d %s", who, status, text)
	}
	if status, _ := r.fetch(r.metricsAddr+"/metrics", "", ""); (status == http.StatusOK) != served {
		r.t.Errorf("%s, on the metrics port: %d", who, status)
	}
}

func copyFile(t *testing.T, from, to string) string {
	t.Helper()
	content, err := os.ReadFile(from)
	if err != nil {
		t.Fatal(err)
	}
	return writeFile(t, to, string(content))
}

func TestTLSFollowsItsFiles(t *testing.T) {
	first, second, nobody := testcert.New(t), testcert.New(t), testcert.Files{}
	cert, key := copyFile(t, first.Cert, ""), copyFile(t, first.Key, "")
	r := newRig(t, Config{TLSCertFile: cert, TLSKeyFile: key})
	r.wantPorts("clear text", nil, false)
	r.wantPorts("TLS", trusting(t, first, nobody), true)

	copyFile(t, second.Cert, cert)
	r.wantPorts("halfway through a rotation", trusting(t, first, nobody), true)
	copyFile(t, second.Key, key)
	r.wantPorts("trusting the new certificate", trusting(t, second, nobody), true)
	r.wantPorts("trusting the old one", trusting(t, first, nobody), false)
}

func TestMutualTLS(t *testing.T) {
	own, friend, stranger := testcert.New(t), testcert.New(t), testcert.New(t)
	authorities := copyFile(t, friend.Cert, "")
	r := newRig(t, Config{TLSCertFile: own.Cert, TLSKeyFile: own.Key, ClientCAFile: authorities})
	resuming := trusting(t, own, friend)
	resuming.ClientSessionCache = tls.NewLRUClientSessionCache(4)
	r.wantPorts("no certificate", trusting(t, own, testcert.Files{}), false)
	r.wantPorts("an unknown certificate", trusting(t, own, stranger), false)
	r.wantPorts("a known certificate", resuming, true)

	copyFile(t, stranger.Cert, authorities)
	r.wantPorts("a certificate that was withdrawn", resuming, false)
	r.wantPorts("a certificate that was added", trusting(t, own, stranger), true)
}

func TestClientAuthoritiesThatAreGoneLetNobodyIn(t *testing.T) {
	own, friend := testcert.New(t), testcert.New(t)
	authorities := copyFile(t, friend.Cert, "")
	r := newRig(t, Config{TLSCertFile: own.Cert, TLSKeyFile: own.Key, ClientCAFile: authorities})
	for name, spoil := range map[string]func() error{
		"emptied": func() error { return os.Truncate(authorities, 0) },
		"cut off": func() error { return os.Truncate(authorities, 100) },
		"deleted": func() error { return os.Remove(authorities) },
	} {
		if err := spoil(); err != nil {
			t.Fatal(err)
		}
		r.wantPorts("with the file "+name, trusting(t, own, friend), false)
		copyFile(t, friend.Cert, authorities)
		r.wantPorts("with the file restored", trusting(t, own, friend), true)
	}
}

func TestWithdrawingAnAuthorityClosesOnlyItsConnections(t *testing.T) {
	own, kept, withdrawn := testcert.New(t), testcert.New(t), testcert.New(t)
	keptPEM, keptErr := os.ReadFile(kept.Cert)
	withdrawnPEM, withdrawnErr := os.ReadFile(withdrawn.Cert)
	if err := errors.Join(keptErr, withdrawnErr); err != nil {
		t.Fatal(err)
	}
	authorities := writeFile(t, "", string(keptPEM)+string(withdrawnPEM))
	r := newRig(t, Config{TLSCertFile: own.Cert, TLSKeyFile: own.Key, ClientCAFile: authorities})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	r.clientTLS = trusting(t, own, kept)
	upload, err := r.api().PutGrid(ctx)
	if err != nil {
		t.Fatal(err)
	}
	r.clientTLS = trusting(t, own, withdrawn)
	var watches []healthpb.Health_WatchClient
	for _, r.grpcAddr = range []string{r.grpcAddr, r.webAddr} {
		watch, err := healthpb.NewHealthClient(r.dial()).Watch(ctx, &healthpb.HealthCheckRequest{})
		if err == nil {
			_, err = watch.Recv()
		}
		if err != nil {
			t.Fatal(err)
		}
		watches = append(watches, watch)
	}

	if err := os.Rename(copyFile(t, kept.Cert, ""), authorities); err != nil {
		t.Fatal(err)
	}
	for _, watch := range watches {
		_, err := watch.Recv()
		wantCode(t, "a stream of the withdrawn client", err, codes.Unavailable)
	}
	time.Sleep(reloadInterval)                                   // So that the other connection has been checked too.
	_ = upload.Send(&pb.PutGridRequest{Grid: client.Rows("..")}) // CloseAndRecv reports any failure.
	_, err = upload.CloseAndRecv()
	wantCode(t, "a stream of the other client", err, codes.OK)
}

func TestWhichAddressesNeedSecurity(t *testing.T) {
	for host, local := range map[string]bool{"127.0.0.1": true, "127.8.0.1": true, "::1": true, "": false, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		for _, c := range []struct {
			config Config
			enough bool
		}{
			{Config{}, false},
			{Config{TLSCertFile: "c"}, false},
			{Config{TokenFile: "t"}, false},
			{Config{TLSCertFile: "c", TokenFile: "t"}, true},
			{Config{TLSCertFile: "c", ClientCAFile: "a"}, true},
			{Config{Insecure: true}, true},
		} {
			if err := c.config.CheckAddress(&net.TCPAddr{IP: net.ParseIP(host)}); (err == nil) != (local || c.enough) {
				t.Errorf("%q with %+v: %v", host, c.config, err)
			}
		}
	}
}

// exposedListener claims to be on every interface, and has no socket.
type exposedListener struct {
	net.Listener
	closed bool
}

func (*exposedListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }
func (l *exposedListener) Close() error { l.closed = true; return nil }

func TestEveryPortRefusesAnExposedListener(t *testing.T) {
	r := newRig(t, Config{})
	for name, serve := range map[string]func(net.Listener) error{"gRPC": r.Serve, "web": r.ServeWeb, "metrics": r.ServeMetrics} {
		listener := &exposedListener{}
		if err := serve(listener); !errors.Is(err, ErrExposed) || !listener.closed {
			t.Errorf("%s: got %v, closed %v", name, err, listener.closed)
		}
	}
}
