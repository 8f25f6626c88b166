package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	_ "net/http/pprof" // Fills http.DefaultServeMux, which only --pprof serves.
	"time"

	"example.com/gridpath/server"
)

// exitStepTimeout is how long each step after the drain may take: waiting for handlers
// that were cut off, and sending the last spans.
const exitStepTimeout = 1500 * time.Millisecond

// run serves until ctx ends or a listener fails, and then drains.
func run(ctx context.Context, s settings) error {
	if s.pprof {
		s.Debug = http.DefaultServeMux
	}
	ports, err := listen(s)
	if err != nil {
		return err
	}
	defer closeAll(ports)

	tracer, err := newTracerProvider(ctx, s.Logger)
	if err != nil {
		return err
	}
	if tracer != nil {
		s.TracerProvider = tracer
		defer flushSpans(tracer, s.Logger)
	}
	srv, err := server.New(ctx, s.Config)
	if err != nil {
		return err
	}
	defer tuneCollector(s.MemoryBudget)()
	defer drain(srv, s)

	s.Logger.Info("starting", "version", buildVersion(), "memory_budget", (*byteSize)(&s.MemoryBudget).String())
	stopped := make(chan error, len(ports))
	for _, p := range ports {
		s.Logger.Info("listening", "for", p.purpose, "address", p.listener.Addr().String(), "tls", s.TLSCertFile != "")
		go func() { stopped <- p.serve(srv, p.listener) }()
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-stopped:
		return err
	}
}

// drain returns on time even if a handler is stuck in the disk.
func drain(srv *server.Server, s settings) {
	s.Logger.Info("draining")
	limit := s.DrainDelay + s.drainTimeout
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- srv.Shutdown(ctx) }()
	select {
	case err := <-done:
		if err != nil {
			s.Logger.Warn("stopped before every call had finished", "error", err)
			return
		}
		s.Logger.Info("stopped")
	case <-time.After(limit + exitStepTimeout):
		s.Logger.Warn("stopped with calls still running")
	}
}

// A port is one of the addresses that the server answers on.
type port struct {
	purpose, flag, address string
	serve                  func(*server.Server, net.Listener) error
	listener               net.Listener
}

// listen opens every port that was asked for, or none.
func listen(s settings) ([]port, error) {
	var ports []port
	for _, p := range []port{
		{purpose: "grpc", flag: "listen", address: s.listen, serve: (*server.Server).Serve},
		{purpose: "web", flag: "http", address: s.http, serve: (*server.Server).ServeWeb},
		{purpose: "metrics", flag: "metrics", address: s.metrics, serve: (*server.Server).ServeMetrics},
	} {
		if p.address == "" {
			continue
		}
		var err error
		p.listener, err = listenIfAllowed(s.Config, p.address)
		if err != nil {
			closeAll(ports)
			return nil, flagError(p.flag, err)
		}
		ports = append(ports, p)
	}
	return ports, nil
}

func listenIfAllowed(config server.Config, hostPort string) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", hostPort)
	if err != nil {
		return nil, err
	}
	if err := config.CheckAddress(address); err != nil {
		return nil, fmt.Errorf("%w (--tls-cert, --tls-key, --token-file, --tls-client-ca), or else --insecure", err)
	}
	return net.Listen("tcp", address.String())
}

func closeAll(ports []port) {
	for _, p := range ports {
		p.listener.Close()
	}
}
