package web_test

import (
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/web"
)

const solveBody = `{"query": {"start": {"col": 7}}}`

var solveRequest = &pb.SolveRequest{Query: &pb.Query{Start: &pb.Cell{Col: 7}}}

func TestJSONAsCurlSendsIt(t *testing.T) {
	overEachHTTP(t, web.Options{}, func(t *testing.T, r *rig) {
		const answer = `"path":[{"row":0,"col":7}]`
		r.call("Solve", unaryJSON, solveBody).want(t, 200, answer)
		r.call("Solve", "application/json;charset=UTF-8", "\uFEFF"+solveBody+"\r\n").want(t, 200, answer)
		r.call("Solve", unaryJSON, "{}").want(t, 400, "invalid_argument", "no start")
	})
}

func TestMistakesAreNamed(t *testing.T) {
	r := start(t, web.Options{})
	r.call("Solve", unaryJSON, `{"rules": {"stepCots": 2}}`).want(t, 400, "invalid_argument", "stepCots")
	r.call("Solve", unaryJSON, `{"query":`).want(t, 400, "invalid_argument", "SolveRequest")
	r.call("Solve", unaryJSON, "").want(t, 400, "invalid_argument", "empty")
	r.call("Solve", "application/x-www-form-urlencoded", solveBody).want(t, 415, "Content-Type: application/json")
	r.call("Trace", streamJSON, envelop(solveBody)[:12]).want(t, 200, "invalid_argument", "middle of a message")
	r.call("Trace", unaryJSON, solveBody).want(t, 415, streamJSON)
	r.call("Nothing", unaryJSON, "{}").want(t, 404)
	if reply := r.call("Solve", unaryJSON, `{"`+strings.Repeat("x", 1<<20)+`": 1}`); len(reply.body) > 1000 {
		t.Errorf("an error of %d bytes repeats the request", len(reply.body))
	}
	if calls := r.echo.calls.Load(); calls != 0 {
		t.Errorf("%d bad requests reached the service", calls)
	}
}

func TestConnectStreams(t *testing.T) {
	overEachHTTP(t, web.Options{}, func(t *testing.T, r *rig) {
		messages := envelopes(r.call("Trace", streamJSON, envelop(`{"batchSize": 3}`)).body)
		if len(messages) != 4 || strings.Contains(messages[3], "error") {
			t.Errorf("got %.60q, want three messages and a clean end", messages)
		}
		upload := envelopes(r.call("PutGrid", streamJSON, envelop(`{"grid": {"height": 2}}`, `{"grid": {"height": 3}}`)).body)
		reply{status: 200, body: upload[0]}.want(t, 200, `"height":5`)
	})
}

func TestAnUploadWithABadBandStoresNothing(t *testing.T) {
	r := start(t, web.Options{})
	const band = `{"grid": {"height": 2}}`
	whole := envelop(band, band)
	for _, body := range []string{envelop(band, `{"grid": 5}`), whole[:len(whole)-1], whole + "\x00\x00"} {
		r.call("PutGrid", streamJSON, body).want(t, 200, "invalid_argument")
	}
	if calls := r.echo.calls.Load(); calls != 0 {
		t.Errorf("%d broken uploads reached the service", calls)
	}
}

func TestGRPCWeb(t *testing.T) {
	r := start(t, web.Options{})
	request, err := proto.Marshal(solveRequest)
	if err != nil {
		t.Fatal(err)
	}
	messages := envelopes(r.call("Solve", "application/grpc-web+proto", envelop(string(request))).body)
	var response pb.SolveResponse
	if err := proto.Unmarshal([]byte(messages[0]), &response); err != nil || response.GetResult().GetPath()[0].GetCol() != 7 {
		t.Errorf("got %v, %v", &response, err)
	}
	if !strings.Contains(strings.ToLower(messages[1]), "grpc-status: 0") {
		t.Errorf("trailers are %q", messages[1])
	}
}

func TestPlainGRPCWithReflection(t *testing.T) {
	r := start(t, web.Options{})
	conn, err := grpc.NewClient("passthrough:///"+r.Listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	response, err := pb.NewGridPathServiceClient(conn).Solve(t.Context(), solveRequest)
	if err != nil || response.GetResult().GetPath()[0].GetCol() != 7 {
		t.Errorf("got %v, %v", response, err)
	}

	stream, err := reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}}); err != nil {
		t.Fatal(err)
	}
	if list, err := stream.Recv(); err != nil || !strings.Contains(list.String(), "GridPathService") {
		t.Errorf("reflection gave %v, %v", list, err)
	}
}

func TestThePlaygroundIsServedUnderItsPolicy(t *testing.T) {
	r := start(t, web.Options{})
	page := r.do(r.request(http.MethodGet, "/", nil))
	page.want(t, 200, "<title>gridpath playground")
	if policy := page.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	if kind := r.do(r.request(http.MethodGet, "/js/main.js", nil)).header.Get("Content-Type"); !strings.Contains(kind, "javascript") {
		t.Errorf("a module is served as %q", kind)
	}
	r.do(r.request(http.MethodGet, "/package.json", nil)).want(t, 404)
}
