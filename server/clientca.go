package server

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"sync"
	"time"
)

// revocable lets the connections of a listener be closed when their client's
// authority is no longer listed. TLS itself checks only at the handshake, and a
// gRPC connection may last for months.
func (s *Server) revocable(listener net.Listener) net.Listener {
	if s.config.ClientCAFile == "" {
		return listener
	}
	return revocableListener{listener}
}

type revocableListener struct{ net.Listener }

func (l revocableListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	closed := make(chan struct{})
	return &revocableConn{conn, closed, sync.OnceFunc(func() { close(closed) })}, nil
}

type revocableConn struct {
	net.Conn
	closed     <-chan struct{}
	markClosed func()
}

func (c *revocableConn) Close() error {
	c.markClosed()
	return c.Conn.Close()
}

// requireClientCertificate sets up one handshake, and the checks that follow it.
func requireClientCertificate(config *tls.Config, conn net.Conn, authorities *reloader[*x509.CertPool]) {
	config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, authorities.current()
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if revocable, ok := conn.(*revocableConn); ok {
			go revocable.closeWhenUntrusted(state.PeerCertificates, config.ClientCAs, authorities)
		}
		return nil
	}
}

func (c *revocableConn) closeWhenUntrusted(chain []*x509.Certificate, trustedBy *x509.CertPool, authorities *reloader[*x509.CertPool]) {
	for {
		select {
		case <-c.closed:
			return
		case <-time.After(reloadInterval):
		}
		if authorities.recent() == trustedBy {
			continue
		}
		trustedBy = authorities.current()
		if err := verifyClient(chain, trustedBy); err != nil {
			authorities.logger.Warn("closed a connection whose certificate is no longer trusted",
				"subject", chain[0].Subject.String(), "address", c.RemoteAddr().String(), "error", err)
			c.Close()
		}
	}
}

func verifyClient(chain []*x509.Certificate, roots *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool(), KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, err := chain[0].Verify(options)
	return err
}
