package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"
)

// ErrExposed is why a server refuses an address that other machines can reach.
var ErrExposed = errors.New("listening beyond loopback needs TLS and either tokens or client certificates")

// CheckAddress fails with [ErrExposed] if a server with this configuration would
// refuse to serve on addr.
func (c Config) CheckAddress(addr net.Addr) error {
	secured := c.TLSCertFile != "" && (c.TokenFile != "" || c.ClientCAFile != "")
	if secured || c.Insecure || isLocal(addr) {
		return nil
	}
	return fmt.Errorf("%s: %w", addr, ErrExposed)
}

func isLocal(addr net.Addr) bool {
	switch addr.Network() {
	case "unix", "pipe", "bufconn":
		return true
	}
	tcp, ok := addr.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}

// handshakeTimeout is how long a new connection may take to introduce itself.
const handshakeTimeout = 5 * time.Second

// A cuttableListener closes its newest connections when cut ends. Even a forced
// stop of gRPC waits for those that are still in their handshake.
type cuttableListener struct {
	net.Listener
	cut context.Context
}

func (l cuttableListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		forget := context.AfterFunc(l.cut, func() { conn.Close() })
		time.AfterFunc(handshakeTimeout, func() { forget() })
	}
	return conn, err
}
