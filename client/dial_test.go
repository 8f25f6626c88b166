package client_test

import (
	"context"
	"go/build"
	"net"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/testserver"
)

func TestMutualTLSWithAToken(t *testing.T) {
	t.Parallel()
	config := testserver.Secured(t)
	address := testserver.Start(t, config)
	withTLS := func(caFile, certFile, keyFile string) client.Option {
		settings, err := client.LoadTLS(caFile, certFile, keyFile)
		if err != nil {
			t.Fatal(err)
		}
		return client.WithTLS(settings)
	}
	mutual := withTLS(config.TLSCertFile, config.TLSCertFile, config.TLSKeyFile)
	for name, c := range map[string]struct {
		address   string
		transport client.Option
		token     string
		want      codes.Code
	}{
		"everything":       {address, mutual, testserver.Token, codes.OK},
		"replicas":         {address + "," + testserver.Start(t, config), mutual, testserver.Token, codes.OK},
		"wrong token":      {address, mutual, "other", codes.Unauthenticated},
		"no certificate":   {address, withTLS(config.TLSCertFile, "", ""), testserver.Token, codes.Unavailable},
		"untrusted server": {address, withTLS("", config.TLSCertFile, config.TLSKeyFile), testserver.Token, codes.Unavailable},
	} {
		if _, err := connect(t, c.address, c.transport, client.WithToken(c.token)).Limits(t.Context()); status.Code(err) != c.want {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// Whatever the address says, the dialer here reaches only the test's own server,
// which speaks clear text: a call gets through only if the client does too.
func TestClearTextNeedsLoopbackOrConsent(t *testing.T) {
	t.Parallel()
	s := startScripted(t, 0)
	redirect := client.WithDialOptions(grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", s.address)
	}))
	arrives := func(address string, options ...client.Option) bool {
		_, err := connect(t, address, append(options, redirect, client.WithToken("secret"))...).Limits(t.Context())
		return err == nil
	}
	for address, want := range map[string]bool{
		"127.0.0.1:1":                     true,
		"[::1]:1,localhost:1":             true,
		"passthrough:///maps.example:1":   false,
		"127.0.0.1:1,localhost.example:1": false,
	} {
		if arrives(address) != want {
			t.Errorf("%s: in the clear is %v, want %v", address, !want, want)
		}
	}
	if !arrives("passthrough:///maps.example:1", client.WithPlaintext()) {
		t.Error("WithPlaintext did not use clear text")
	}
}

func TestBadSettingsFailAtOnce(t *testing.T) {
	for _, address := range []string{"", "http://localhost:1", "localhost:1,", "localhost:1,localhost"} {
		if _, err := client.New(address); err == nil {
			t.Errorf("address %q was accepted", address)
		}
	}
	if _, err := client.New(address, client.WithToken("secret\n")); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a token with a line end: got %v", err)
	}
	notPEM := testserver.WriteFile(t, "file", "text")
	for _, files := range [][3]string{{notPEM, "", ""}, {"", notPEM, ""}, {"", notPEM, notPEM}} {
		if _, err := client.LoadTLS(files[0], files[1], files[2]); err == nil {
			t.Errorf("LoadTLS accepted %q", files)
		}
	}
}

func TestTheClientDoesNotImportTheServer(t *testing.T) {
	source, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range source.Imports {
		if strings.HasPrefix(path, "example.com/gridpath/") && !strings.HasPrefix(path, "example.com/gridpath/gen/") {
			t.Errorf("it imports %s", path)
		}
	}
}
