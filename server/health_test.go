package server

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "example.com/gridpath/gen/gridpath/v1"
)

func TestHealthFollowsTheStore(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "grids")
	r := newRig(t, Config{StoreURL: "file://" + folder})
	health, api := healthpb.NewHealthClient(r.dial()), r.api()
	serving := func(service string) bool {
		response, err := health.Check(t.Context(), &healthpb.HealthCheckRequest{Service: service})
		wantCode(t, "Check", err, codes.OK)
		return response.GetStatus() == healthpb.HealthCheckResponse_SERVING
	}
	for _, step := range []struct {
		from, to string
		up       bool
	}{{folder, folder + ".away", false}, {folder + ".away", folder, true}} {
		if err := os.Rename(step.from, step.to); err != nil {
			t.Fatal(err)
		}
		eventually(t, "health turns, with no call to prompt it", func() bool {
			return serving("") == step.up && serving(pb.GridPathService_ServiceDesc.ServiceName) == step.up
		})
		if status, _ := r.fetch(r.metricsAddr+"/healthz", "", ""); (status == http.StatusOK) != step.up {
			t.Errorf("/healthz gives %d while up is %v", status, step.up)
		}
		if status, _ := r.fetch(r.metricsAddr+"/livez", "", ""); status != http.StatusOK || !serving(livenessService) {
			t.Error("the server does not say that it is alive")
		}
		_, err := api.Solve(t.Context(), smallSolve())
		wantCode(t, "an inline grid", err, codes.OK)
	}
	if log := r.logged(); strings.Count(log, `msg="store is down"`) != 1 || strings.Count(log, "store is back") != 1 {
		t.Errorf("the log should have each change once:\n%s", log)
	}
}
