package server

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"

	pb "example.com/gridpath/gen/gridpath/v1"
)

func TestMetricsCountCallsThatTheLogLeavesOut(t *testing.T) {
	r := newRig(t, Config{MemoryBudget: 1 << 26})
	api := r.api()
	request := smallSolve()
	request.Options = &pb.Options{Algorithm: pb.Algorithm_ALGORITHM_DIJKSTRA}
	response, err := api.Solve(t.Context(), request)
	wantCode(t, "Solve", err, codes.OK)
	_, err = api.Solve(t.Context(), &pb.SolveRequest{})
	wantCode(t, "an empty Solve", err, codes.InvalidArgument)

	_, page := r.fetch(r.metricsAddr+"/metrics", "", "")
	for _, line := range []string{
		`grpc_server_handled_total{grpc_code="OK",grpc_method="Solve",grpc_service="gridpath.v1.GridPathService",grpc_type="unary"} 1`,
		`grpc_server_handled_total{grpc_code="InvalidArgument",grpc_method="Solve",grpc_service="gridpath.v1.GridPathService",grpc_type="unary"} 1`,
		`grpc_server_handling_seconds_count{grpc_method="Solve",grpc_service="gridpath.v1.GridPathService",grpc_type="unary"} 2`,
		`gridpath_searches_total{engine="` + response.GetResult().GetStats().GetEngine() + `"} 1`,
		`gridpath_expansions_total 3`,
		`gridpath_memory_budget_bytes 6.7108864e+07`,
	} {
		if !strings.Contains(page, line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	if log := r.logged(); log != "" {
		t.Errorf("ordinary calls were logged:\n%s", log)
	}

	manual, err := os.ReadFile("../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`(?m)^gridpath_\w+`).FindAllString(page, -1) {
		if !strings.Contains(string(manual), name) {
			t.Errorf("docs/operations.md lacks %s", name)
		}
	}
}

func TestNoProfilesUnlessAskedFor(t *testing.T) {
	r := newRig(t, Config{})
	if status, _ := r.fetch(r.metricsAddr+"/debug/pprof/", "", ""); status != http.StatusNotFound {
		t.Errorf("got status %d", status)
	}
}

func TestSpanJoinsTheCallersTrace(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	r := newRig(t, Config{TracerProvider: trace.NewTracerProvider(trace.WithSpanProcessor(spans))})
	const traceID = "0af7651916cd43dd8448eb211c80319c"
	ctx := metadata.AppendToOutgoingContext(t.Context(), "traceparent", "00-"+traceID+"-b7ad6b7169203331-01")
	_, err := healthpb.NewHealthClient(r.dial()).Check(ctx, &healthpb.HealthCheckRequest{})
	wantCode(t, "Check", err, codes.OK)
	_, err = r.api().Solve(ctx, smallSolve())
	wantCode(t, "Solve", err, codes.OK)
	if err := r.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	ended := spans.Ended()
	if len(ended) != 1 || ended[0].Name() != "gridpath.v1.GridPathService/Solve" || ended[0].SpanContext().TraceID().String() != traceID {
		t.Errorf("want one span, for Solve in the caller's trace; got %+v", ended)
	}
}
