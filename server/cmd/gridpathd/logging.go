package main

import (
	"io"
	"log"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"google.golang.org/grpc/grpclog"
)

func newLogger(s settings, w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: s.logLevel}
	if s.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// captureLibraryLogs puts what libraries print into the log, in its format.
// Package log is where S3's uploader reports failures.
func captureLibraryLogs(logger *slog.Logger) {
	warnings := slog.NewLogLogger(logger.Handler(), slog.LevelWarn).Writer()
	log.SetFlags(0)
	log.SetOutput(warnings)
	otel.SetLogger(logr.FromSlogHandler(logger.Handler()))
	if os.Getenv("GRPC_GO_LOG_SEVERITY_LEVEL") == "" { // Whoever sets it is debugging gRPC itself.
		grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, warnings))
	}
}
