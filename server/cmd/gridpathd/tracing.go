package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"
)

// newTracerProvider returns nil unless the standard OTEL_ variables ask for spans.
func newTracerProvider(ctx context.Context, logger *slog.Logger) (*trace.TracerProvider, error) {
	exporter, err := newSpanExporter(ctx)
	if exporter == nil || err != nil {
		return nil, err
	}
	identity, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "gridpathd"), attribute.String("service.version", buildVersion())),
		resource.WithFromEnv(),
	)
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	provider := trace.NewTracerProvider(trace.WithBatcher(exporter), trace.WithResource(identity))
	otel.SetTracerProvider(provider) // Where the storage library looks for it.
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { logger.Warn("cannot export spans", "error", err) }))
	return provider, nil
}

// newSpanExporter does the part of OpenTelemetry's autoexport that is needed here.
// That package also links every exporter of metrics and logs: 13 more modules.
func newSpanExporter(ctx context.Context) (trace.SpanExporter, error) {
	kind := os.Getenv("OTEL_TRACES_EXPORTER")
	switch {
	case kind == "none" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"):
		return nil, nil
	case kind == "" && otlpSetting("ENDPOINT") == "":
		return nil, nil
	case kind == "console":
		return stdouttrace.New()
	case kind != "" && kind != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER: want otlp, console or none, not %q", kind)
	}
	switch protocol := otlpSetting("PROTOCOL"); protocol {
	case "", "http/protobuf":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL: want http/protobuf or grpc, not %q", protocol)
	}
}

func otlpSetting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

func flushSpans(provider *trace.TracerProvider, logger *slog.Logger) {
	ctx, cancel := context.WithTimeout(context.Background(), exitStepTimeout)
	defer cancel()
	if err := provider.Shutdown(ctx); err != nil {
		logger.Warn("cannot export the last spans", "error", err)
	}
}
