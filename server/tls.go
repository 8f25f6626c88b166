package server

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
)

// newTLSConfig returns nil if TLS is off. Otherwise each handshake uses what the
// files hold at that moment.
func newTLSConfig(config Config) (*tls.Config, error) {
	if config.TLSCertFile == "" {
		return nil, nil
	}
	pair := &reloader[tls.Certificate]{
		paths:  []string{config.TLSCertFile, config.TLSKeyFile},
		parse:  func(pem [][]byte) (tls.Certificate, error) { return tls.X509KeyPair(pem[0], pem[1]) },
		logger: config.Logger,
		// Halfway through a rotation, the new certificate lies beside the old key.
		keepLastGood: true,
	}
	if _, err := pair.load(); err != nil {
		// The key is at fault only if the certificate is sound by itself.
		if _, certErr := loadCertificates(config.TLSCertFile, config.Logger); certErr != nil {
			return nil, &ConfigError{"TLSCertFile", certErr}
		}
		return nil, &ConfigError{"TLSKeyFile", err}
	}
	var clientCAs *reloader[*x509.CertPool]
	if config.ClientCAFile != "" {
		var err error
		clientCAs, err = loadCertificates(config.ClientCAFile, config.Logger)
		if err != nil {
			return nil, &ConfigError{"ClientCAFile", err}
		}
	}

	return &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		current := &tls.Config{
			Certificates: []tls.Certificate{pair.current()},
			MinVersion:   tls.VersionTLS12,
			NextProtos:   []string{"h2", "http/1.1"},
			// A resumed session would skip the certificates that have since changed.
			SessionTicketsDisabled: true,
		}
		if clientCAs != nil {
			requireClientCertificate(current, hello.Conn, clientCAs)
		}
		return current, nil
	}}, nil
}

func loadCertificates(path string, logger *slog.Logger) (*reloader[*x509.CertPool], error) {
	pool := &reloader[*x509.CertPool]{paths: []string{path}, parse: parseCertificates, interval: reloadInterval, logger: logger}
	_, err := pool.load()
	return pool, err
}

// parseCertificates never returns a nil pool, which would trust the system's authorities.
func parseCertificates(pem [][]byte) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem[0]) {
		return pool, errors.New("the file holds no PEM certificate")
	}
	return pool, nil
}
