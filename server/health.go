package server

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// livenessService is the name to check for a server's health apart from its store's.
const livenessService = "liveness"

// healthService is the standard one, except that its watches can be ended.
// Left open, a single one would hold up a graceful stop for ever.
type healthService struct {
	*health.Server
	watching   context.Context
	endWatches context.CancelFunc
}

func newHealthService() *healthService {
	h := &healthService{Server: health.NewServer()}
	h.watching, h.endWatches = context.WithCancel(context.Background())
	h.SetServingStatus(livenessService, healthpb.HealthCheckResponse_SERVING)
	return h
}

// setReady does nothing once the server is shutting down.
func (h *healthService) setReady(ready bool) {
	state := healthpb.HealthCheckResponse_NOT_SERVING
	if ready {
		state = healthpb.HealthCheckResponse_SERVING
	}
	h.SetServingStatus("", state)
	h.SetServingStatus(pb.GridPathService_ServiceDesc.ServiceName, state)
}

func (h *healthService) Watch(request *healthpb.HealthCheckRequest, stream healthpb.Health_WatchServer) error {
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(h.watching, cancel)()
	watch := &healthWatch{Health_WatchServer: stream, ctx: ctx}
	err := h.Server.Watch(request, watch)
	if h.watching.Err() == nil {
		return err
	}
	if watch.last != healthpb.HealthCheckResponse_NOT_SERVING { // The end overtook the news.
		_ = stream.Send(&healthpb.HealthCheckResponse{Status: healthpb.HealthCheckResponse_NOT_SERVING})
	}
	return status.Error(codes.Unavailable, "the server is shutting down")
}

func (h *healthService) serving(ctx context.Context) bool {
	response, _ := h.Check(ctx, &healthpb.HealthCheckRequest{})
	return response.GetStatus() == healthpb.HealthCheckResponse_SERVING
}

// A healthWatch is a stream with a context of our own, and what it last sent.
type healthWatch struct {
	healthpb.Health_WatchServer
	ctx  context.Context
	last healthpb.HealthCheckResponse_ServingStatus
}

func (w *healthWatch) Context() context.Context { return w.ctx }

func (w *healthWatch) Send(response *healthpb.HealthCheckResponse) error {
	w.last = response.GetStatus()
	return w.Health_WatchServer.Send(response)
}
