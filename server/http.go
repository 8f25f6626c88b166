package server

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/web"
	"example.com/gridpath/server/internal/web/playground"
)

// CheckPlaygroundGrid refuses a grid that is too large for the playground.
func CheckPlaygroundGrid(grid *pb.Grid) error { return playground.CheckGrid(grid) }

// newHTTPServer sets no timeout on a whole exchange, which would cut long traces.
func (s *Server) newHTTPServer(handler http.Handler) *http.Server {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	return &http.Server{
		Handler:           handler,
		Protocols:         protocols,
		ReadHeaderTimeout: handshakeTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		HTTP2:             &http.HTTP2Config{WriteByteTimeout: s.config.StallTimeout},
		// Mostly failed handshakes, which every TCP probe causes.
		ErrorLog: slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelDebug),
	}
}

func (s *Server) serveHTTP(server *http.Server, listener net.Listener) error {
	if err := s.config.CheckAddress(listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	if s.tls != nil {
		listener = tls.NewListener(listener, s.tls)
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// newHTTPServers sets up the web port and the metrics port.
func (s *Server) newHTTPServers() error {
	hosts, err := web.ParseHosts(s.config.AllowedHosts)
	if err != nil {
		return &ConfigError{"AllowedHosts", err}
	}
	handler, err := web.Handler(s.webGRPC, web.Options{
		MaxRequestBytes: request.MaxBytes,
		AllowedOrigins:  s.config.AllowedOrigins,
		Hosts:           hosts,
		StallTimeout:    s.config.StallTimeout,
		Admit:           s.admitWebCall,
	})
	if err != nil {
		return &ConfigError{"AllowedOrigins", err}
	}
	s.web, s.metricsHTTP = s.newHTTPServer(handler), s.newHTTPServer(hosts.Guard(s.metricsHandler()))
	return nil
}

// admitWebCall comes before the web port reads a body, which is long before the
// call meets the interceptors.
func (s *Server) admitWebCall(ctx context.Context, fullMethod string, call web.Call) error {
	if err := s.gate.require(ctx, roleNeeded(fullMethod)); err != nil {
		s.config.Logger.WarnContext(ctx, "refused a web call", "method", fullMethod, "error", err)
		return err
	}
	return s.service.Relay(ctx, call)
}

func (s *Server) metricsHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		if !s.health.serving(r.Context()) {
			http.Error(w, "NOT_SERVING", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "SERVING\n")
	})
	mux.HandleFunc("GET /livez", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "SERVING\n") })
	mux.Handle("GET /metrics", s.guard(reader, promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})))
	if s.config.Debug != nil {
		// Profiles hold stack traces and paths, so they are for operators.
		mux.Handle("/debug/", s.guard(writer, s.config.Debug))
	}
	return mux
}

// guard asks an HTTP request for the same tokens as a call.
func (s *Server) guard(needed role, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := metadata.NewIncomingContext(r.Context(), metadata.Pairs("authorization", r.Header.Get("Authorization")))
		switch refusal := status.Convert(s.gate.require(ctx, needed)); refusal.Code() {
		case codes.OK:
			next.ServeHTTP(w, r)
		case codes.PermissionDenied:
			http.Error(w, refusal.Message(), http.StatusForbidden)
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, refusal.Message(), http.StatusUnauthorized)
		}
	})
}
