package web_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/web"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	servicePath = "/gridpath.v1.GridPathService/"
	unaryJSON   = "application/json"
	streamJSON  = "application/connect+json"
)

// echo is a service whose answers show what reached it.
type echo struct {
	pb.UnimplementedGridPathServiceServer
	calls      atomic.Int32
	traceEnded chan struct{}
}

func (e *echo) Solve(_ context.Context, request *pb.SolveRequest) (*pb.SolveResponse, error) {
	e.calls.Add(1)
	start := request.GetQuery().GetStart()
	if start == nil {
		return nil, status.Error(codes.InvalidArgument, "no start")
	}
	return &pb.SolveResponse{Result: &pb.Result{Path: []*pb.Cell{start}, Steps: int32(len(request.GetGrid().GetCells()))}}, nil
}

// Trace sends batchSize messages, each after stepCost seconds.
func (e *echo) Trace(request *pb.TraceRequest, stream grpc.ServerStreamingServer[pb.TraceResponse]) error {
	defer func() { e.traceEnded <- struct{}{} }()
	message := &pb.TraceResponse{Event: &pb.TraceResponse_Result{Result: &pb.Result{Drawing: strings.Repeat(".", 10_000)}}}
	for range request.GetBatchSize() {
		time.Sleep(time.Duration(request.GetRules().GetStepCost() * float64(time.Second)))
		if err := stream.Send(message); err != nil {
			return err
		}
	}
	return nil
}

func (e *echo) PutGrid(stream grpc.ClientStreamingServer[pb.PutGridRequest, pb.PutGridResponse]) error {
	e.calls.Add(1)
	var height int32
	for {
		band, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return stream.SendAndClose(&pb.PutGridResponse{Height: height})
		}
		if err != nil {
			return err
		}
		height += band.GetGrid().GetHeight()
	}
}

func nothingToEvict() bool { return false }

// admitWithin lets in every call that fits a budget.
func admitWithin(memory *budget.Budget) web.AdmitFunc {
	scheduler := fair.NewScheduler(2, memory.Total())
	return func(ctx context.Context, _ string, call web.Call) error {
		meter := scheduler.Start(ctx, memory.Account())
		err := call.Read(meter)
		meter.Close()
		if err == nil {
			call.Serve(ctx)
		} else if _, isStatus := status.FromError(err); !isStatus {
			busy, _ := status.New(codes.Unavailable, err.Error()).WithDetails(&errdetails.RetryInfo{})
			return busy.Err()
		}
		return err
	}
}

type rig struct {
	*httptest.Server
	t    *testing.T
	echo *echo
}

func start(t *testing.T, options web.Options) *rig {
	t.Helper()
	service := &echo{traceEnded: make(chan struct{}, 8)}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(20 << 20))
	pb.RegisterGridPathServiceServer(server, service)
	reflection.Register(server)
	if options.Admit == nil {
		options.Admit = admitWithin(budget.New(1<<40, nothingToEvict))
	}
	handler, err := web.Handler(server, options)
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewUnstartedServer(handler)
	site.Config.Protocols = new(http.Protocols)
	site.Config.Protocols.SetHTTP1(true)
	site.Config.Protocols.SetUnencryptedHTTP2(true)
	site.Start()
	t.Cleanup(server.Stop)
	t.Cleanup(site.Close)
	return &rig{site, t, service}
}

// overEachHTTP runs a test with a client of each version.
func overEachHTTP(t *testing.T, options web.Options, test func(*testing.T, *rig)) {
	for _, version := range []string{"HTTP1", "HTTP2"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := start(t, options)
			protocols := new(http.Protocols)
			protocols.SetHTTP1(version == "HTTP1")
			protocols.SetUnencryptedHTTP2(version == "HTTP2")
			r.Client().Transport.(*http.Transport).Protocols = protocols
			test(t, r)
		})
	}
}

func (r *rig) request(method, path string, body io.Reader, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.URL+path, body)
	if err != nil {
		r.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return request
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (r *rig) do(request *http.Request) reply {
	r.t.Helper()
	response, err := r.Client().Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		r.t.Fatal(err)
	}
	return reply{response.StatusCode, response.Header, string(body)}
}

func (r *rig) call(rpc, contentType, body string, headers ...string) reply {
	r.t.Helper()
	return r.do(r.request(http.MethodPost, servicePath+rpc, strings.NewReader(body), append(headers, "Content-Type", contentType)...))
}

// want checks the status, and that the body holds each text, whatever spaces the JSON encoder chose.
func (r reply) want(t *testing.T, status int, texts ...string) {
	t.Helper()
	body := r.body
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(body)) == nil {
		body = compact.String()
	}
	if r.status != status {
		t.Errorf("status %d, want %d; body %.300q", r.status, status, body)
	}
	for _, text := range texts {
		if !strings.Contains(body, text) {
			t.Errorf("body %.300q lacks %q", body, text)
		}
	}
}

func envelop(messages ...string) string {
	var body []byte
	for _, message := range messages {
		body = append(binary.BigEndian.AppendUint32(append(body, 0), uint32(len(message))), message...)
	}
	return string(body)
}

func envelopes(body string) (messages []string) {
	for len(body) > 0 {
		end := 5 + binary.BigEndian.Uint32([]byte(body[1:5]))
		messages, body = append(messages, body[5:end]), body[end:]
	}
	return messages
}
