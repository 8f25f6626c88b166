// Package testserver runs real servers on loopback, for tests of their callers.
package testserver

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"example.com/gridpath/server"
)

// Token is what a server with [Secured] settings accepts.
const Token = "a-token-that-only-tests-use"

// Run starts a server, whose store is in memory unless config names one.
func Run(config server.Config) (address string, stop func(), err error) {
	config.StoreURL = cmp.Or(config.StoreURL, "mem://")
	s, err := server.New(context.Background(), config)
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = s.Serve(listener) }) // a failure shows in the test's calls
	return listener.Addr().String(), func() {
		_ = s.Shutdown(context.Background())
		serving.Wait()
	}, nil
}

// Start is [Run] for the length of a test.
func Start(t *testing.T, config server.Config) (address string) {
	t.Helper()
	address, stop, err := Run(config)
	check(t, err)
	t.Cleanup(stop)
	return address
}

// Secured returns settings that require mutual TLS and [Token]. One self-signed
// certificate is the authority, the server's and the client's.
func Secured(t *testing.T) server.Config {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	check(t, err)
	template := &x509.Certificate{
		NotAfter:    time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	certFile := WriteFile(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	return server.Config{
		TLSCertFile:  certFile,
		TLSKeyFile:   WriteFile(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))),
		ClientCAFile: certFile,
		TokenFile:    WriteFile(t, "tokens", Token+" write\n"),
	}
}

// WriteFile makes a file in a folder of its own, and returns its path.
func WriteFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
