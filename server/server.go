// Package server is the gridpath service, ready to embed in a Go program.
//
// [New] makes a server, the Serve methods put it on listeners of your own, and
// [Server.Shutdown] drains it. A server changes nothing global: signals, the
// garbage collector's settings and trace exporters are the program's business.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"google.golang.org/grpc"

	"example.com/gridpath/server/internal/rpc"
	"example.com/gridpath/server/internal/store"
)

// A Server answers gridpath calls. Every listener shares its store, its caches,
// its limits, its TLS and its tokens.
type Server struct {
	config  Config
	tls     *tls.Config // Nil for clear text.
	gate    gate
	store   *store.Store
	service *rpc.Service
	health  *healthService
	metrics *metrics

	grpc *grpc.Server
	// A graceful stop cuts off calls that came through ServeHTTP, so the web
	// port has a gRPC server of its own, which is stopped after the port drains.
	webGRPC          *grpc.Server
	web, metricsHTTP *http.Server

	cut      context.Context // Ends when draining is over.
	cutOff   context.CancelFunc
	shutdown sync.Once
}

// New opens the store and prepares a server, which must be shut down after use.
// A setting that cannot be used gives a [*ConfigError].
func New(ctx context.Context, config Config) (*Server, error) {
	config = config.withDefaults()
	err := config.validate()
	if err != nil {
		return nil, err
	}
	if err := rpc.CheckGRPC(); err != nil {
		return nil, err
	}
	s := &Server{config: config, health: newHealthService()}
	s.tls, err = newTLSConfig(config)
	if err != nil {
		return nil, err
	}
	s.gate, err = newGate(config)
	if err != nil {
		return nil, err
	}
	s.store, err = openStore(ctx, config, s.health.setReady)
	if err != nil {
		return nil, &ConfigError{"StoreURL", err}
	}
	s.service = rpc.New(rpc.Config{
		Store:           s.store,
		MemoryBudget:    config.MemoryBudget,
		MaxCalls:        config.MaxCalls,
		DefaultDeadline: config.DefaultDeadline,
		StallTimeout:    config.StallTimeout,
		NoSavedIndexes:  config.NoSavedIndexes,
		GridFolder:      config.GridFolder,
		DeleteLag:       config.DeleteLag,
		Logger:          config.Logger,
	})
	s.metrics = newMetrics(s.service.Stats)
	s.cut, s.cutOff = context.WithCancel(context.Background())
	s.grpc, s.webGRPC = s.newGRPCServer(s.transportOptions()...), s.newGRPCServer()
	if err := s.newHTTPServers(); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func openStore(ctx context.Context, config Config, report func(up bool)) (*store.Store, error) {
	grids, err := store.Open(ctx, config.StoreURL)
	if err != nil {
		return nil, err
	}
	grids.Logger = config.Logger
	if err := grids.Monitor(ctx, report); err != nil {
		return nil, errors.Join(err, grids.Close())
	}
	return grids, nil
}

// Serve answers gRPC calls, with health and reflection, until Shutdown, and then
// returns nil. Like the other Serve methods, it closes the listener, and refuses
// one that fails [Config.CheckAddress].
func (s *Server) Serve(listener net.Listener) error {
	if err := s.config.CheckAddress(listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	if err := s.grpc.Serve(cuttableListener{s.revocable(listener), s.cut}); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// ServeWeb answers Connect and gRPC-Web calls, and serves the playground at "/".
func (s *Server) ServeWeb(listener net.Listener) error {
	return s.serveHTTP(s.web, s.revocable(listener))
}

// ServeMetrics serves Prometheus metrics at /metrics, readiness at /healthz, liveness
// at /livez, and [Config.Debug].
func (s *Server) ServeMetrics(listener net.Listener) error {
	return s.serveHTTP(s.metricsHTTP, s.revocable(listener))
}

// Shutdown turns health to NOT_SERVING, waits out [Config.DrainDelay], stops
// taking calls, and lets those in progress finish. If ctx ends first, it cuts
// them off and returns ctx's error. Either way the server is then closed, and
// further calls of Shutdown do nothing.
func (s *Server) Shutdown(ctx context.Context) (err error) {
	s.shutdown.Do(func() {
		s.health.Shutdown()
		select {
		case <-time.After(s.config.DrainDelay):
		case <-ctx.Done():
		}
		err = errors.Join(s.drain(ctx), s.metricsHTTP.Close(), s.close())
	})
	return err
}

func (s *Server) drain(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() {
		s.cutOff()
		s.grpc.Stop() // Ends the GracefulStop, which a stalled stream would hold up.
	})()
	var ports sync.WaitGroup
	ports.Go(s.grpc.GracefulStop)
	ports.Go(func() {
		if s.web.Shutdown(ctx) != nil {
			s.web.Close()
		}
	})
	s.health.endWatches()
	ports.Wait()
	return ctx.Err()
}

// close waits for every handler to return before it takes away what they use.
func (s *Server) close() error {
	s.cutOff()
	s.grpc.Stop()
	s.webGRPC.Stop()
	s.service.Close()
	return s.store.Close()
}
