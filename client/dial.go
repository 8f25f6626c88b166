package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
)

// A server that sends nothing for pingAfter during a call is pinged, and taken out
// of rotation if it has not answered in pingTimeout. gRPC allows no shorter pingAfter,
// and on a slow link the ping waits behind the request.
const pingAfter, pingTimeout = 10 * time.Second, 10 * time.Second

// An Option changes how [New] connects.
type Option func(*settings)

type settings struct {
	transport credentials.TransportCredentials // nil: decided by the address
	token     string
	extra     []grpc.DialOption
}

// WithTLS uses TLS whatever the address. A nil config trusts the system's
// certificate authorities; [LoadTLS] makes one from files.
func WithTLS(config *tls.Config) Option {
	return func(s *settings) { s.transport = credentials.NewTLS(config) }
}

// WithPlaintext uses no TLS whatever the address, so anyone on the way can read
// the calls and the token.
func WithPlaintext() Option {
	return func(s *settings) { s.transport = insecure.NewCredentials() }
}

// WithToken sends a bearer token with every call. An empty one is not sent.
func WithToken(token string) Option {
	return func(s *settings) { s.token = token }
}

// WithDialOptions passes options to gRPC. They override this package's own.
func WithDialOptions(options ...grpc.DialOption) Option {
	return func(s *settings) { s.extra = append(s.extra, options...) }
}

// LoadTLS reads PEM files for [WithTLS]. caFile holds the authorities to trust
// in place of the system's. certFile and keyFile identify this client, for mutual
// TLS; they are read again for each connection, so they can be renewed in place.
// Leave empty those that do not apply.
func LoadTLS(caFile, certFile, keyFile string) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile != "" {
		authorities, err := os.ReadFile(caFile)
		if err != nil {
			return nil, fmt.Errorf("reading the certificate authority: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
		}
	}
	if certFile == "" && keyFile == "" {
		return config, nil
	}
	if certFile == "" || keyFile == "" {
		return nil, errors.New("mutual TLS needs both a certificate and its key")
	}
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
		return &certificate, err
	}
	if _, err := config.GetClientCertificate(nil); err != nil {
		return nil, fmt.Errorf("reading the client certificate: %w", err)
	}
	return config, nil
}

func (s *settings) dial(address string) (*grpc.ClientConn, error) {
	replicas, err := splitReplicas(address)
	if err != nil {
		return nil, err
	}
	transport := s.transport
	if transport == nil {
		transport = defaultTransport(replicas)
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultServiceConfig(ServiceConfig),
		grpc.WithDisableServiceConfig(), // no DNS query for another one
		grpc.WithChainUnaryInterceptor(resendCutOff),
		grpc.WithDefaultCallOptions(grpc.MaxRetryRPCBufferSize(retryBufferBytes)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingAfter, Timeout: pingTimeout}),
		// A path can have millions of cells, and gRPC's default stops at 4 MiB.
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	}
	if s.token != "" {
		if strings.ContainsFunc(s.token, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return nil, errors.New("a token may hold only printable ASCII characters, and no spaces")
		}
		options = append(options, grpc.WithPerRPCCredentials(bearerToken(s.token)))
	}
	target := replicas[0]
	if len(replicas) > 1 {
		list := fixedList(replicas)
		options = append(options, grpc.WithResolvers(list))
		target = list.Scheme() + ":///" + replicas[0]
	}
	return grpc.NewClient(target, append(options, s.extra...)...)
}

func splitReplicas(address string) ([]string, error) {
	replicas := strings.Split(address, ",")
	for i := range replicas {
		replica := strings.TrimSpace(replicas[i])
		replicas[i] = replica
		if strings.HasPrefix(replica, "http://") || strings.HasPrefix(replica, "https://") {
			return nil, fmt.Errorf("address %q is a URL: give HOST:PORT alone", replica)
		}
		if _, _, err := net.SplitHostPort(replica); !strings.Contains(replica, ":") || err != nil && len(replicas) > 1 {
			return nil, fmt.Errorf("address %q is not HOST:PORT", replica)
		}
	}
	return replicas, nil
}

func fixedList(replicas []string) resolver.Builder {
	var state resolver.State
	for _, replica := range replicas {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: replica, ServerName: replica})
	}
	list := manual.NewBuilderWithScheme("replicas")
	list.InitialState(state)
	return list
}

// defaultTransport picks clear text only if nothing would leave this machine.
func defaultTransport(replicas []string) credentials.TransportCredentials {
	for _, replica := range replicas {
		if !isLocal(replica) {
			return credentials.NewTLS(nil)
		}
	}
	return insecure.NewCredentials()
}

func isLocal(target string) bool {
	if strings.HasPrefix(target, "unix:/") {
		return true
	}
	host, _, err := net.SplitHostPort(strings.TrimPrefix(target, "dns:///"))
	// gRPC reads ":50051" as localhost.
	return err == nil && (host == "" || host == "localhost" || net.ParseIP(host).IsLoopback())
}

type bearerToken string

func (t bearerToken) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(t)}, nil
}

// RequireTransportSecurity is false because dial has already seen to it: a
// connection is in the clear only on this machine, or when the caller asked.
func (bearerToken) RequireTransportSecurity() bool { return false }
