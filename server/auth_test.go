package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	pb "example.com/gridpath/gen/gridpath/v1"
)

const tokenList = "secret-r read\nsecret-w write\n"

// callEmpty sends any method an empty message, and returns how its first reply went.
func callEmpty(ctx context.Context, conn *grpc.ClientConn, method string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}, method)
	if err != nil {
		return err
	}
	_ = stream.SendMsg(&emptypb.Empty{}) // RecvMsg reports any failure.
	_ = stream.CloseSend()
	if err := stream.RecvMsg(&emptypb.Empty{}); err != io.EOF { //nolint:errorlint // gRPC returns it bare.
		return err
	}
	return nil
}

func TestEveryMethodChecksItsToken(t *testing.T) {
	r := newRig(t, Config{TokenFile: writeFile(t, "", tokenList)})
	conn := r.dial()
	for service, info := range r.grpc.GetServiceInfo() {
		for _, method := range info.Methods {
			want := map[string]codes.Code{"": codes.Unauthenticated, "secret-x": codes.Unauthenticated, "secret-r": codes.OK, "secret-w": codes.OK}
			switch {
			case service == "grpc.health.v1.Health":
				want[""], want["secret-x"] = codes.OK, codes.OK
			case slices.Contains([]string{"PutGrid", "DeleteGrid", "PutMap", "EditMap", "DeleteMap"}, method.Name):
				want["secret-r"] = codes.PermissionDenied
			}
			for token, code := range want {
				err := callEmpty(withToken(t.Context(), token), conn, "/"+service+"/"+method.Name)
				if status.Code(err) == codes.InvalidArgument {
					err = nil // It got past the gate.
				}
				wantCode(t, method.Name+" with token "+token, err, code)
				if err != nil && strings.Contains(err.Error(), "secret") {
					t.Errorf("the error has the token: %v", err)
				}
			}
		}
	}
	if log := r.logged(); strings.Contains(log, "secret") || !strings.Contains(log, "Unauthenticated") {
		t.Errorf("the log should have the refusals but no token:\n%s", log)
	}
}

func TestReflectionDescribesOnlyHealthWithoutAToken(t *testing.T) {
	conn := newRig(t, Config{TokenFile: writeFile(t, "", tokenList)}).dial()
	for _, version := range reflectionVersions {
		wantCode(t, version+" about health", describe(t, conn, version, "grpc.health.v1.Health"), codes.OK)
		wantCode(t, version+" about gridpath", describe(t, conn, version, "gridpath.v1.GridPathService"), codes.Unauthenticated)
	}
}

func TestHTTPPortsTakeTheSameTokens(t *testing.T) {
	debug := http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	r := newRig(t, Config{TokenFile: writeFile(t, "", tokenList), Debug: debug})
	unknownID := `{"id": "` + strings.Repeat("0", 64) + `"}`
	for _, c := range []struct {
		address, body string
		want          [4]int // With no token, a wrong one, a reader's and a writer's.
	}{
		{r.webAddr + pb.GridPathService_GetLimits_FullMethodName, "{}", [4]int{401, 401, 200, 200}},
		{r.webAddr + pb.GridPathService_DeleteGrid_FullMethodName, unknownID, [4]int{401, 401, 403, 404}},
		{r.webAddr + healthpb.Health_Check_FullMethodName, "{}", [4]int{200, 200, 200, 200}},
		{r.webAddr + "/read-map", "{}", [4]int{401, 401, 400, 400}},
		{r.metricsAddr + "/metrics", "", [4]int{401, 401, 200, 200}},
		{r.metricsAddr + "/debug/pprof/", "", [4]int{401, 401, 403, 200}},
		{r.metricsAddr + "/healthz", "", [4]int{200, 200, 200, 200}},
		{r.metricsAddr + "/livez", "", [4]int{200, 200, 200, 200}},
	} {
		for i, token := range []string{"", "secret-x", "secret-r", "secret-w"} {
			if got, text := r.fetch(c.address, token, c.body); got != c.want[i] {
				t.Errorf("%s with token %q: got %d %s, want %d", c.address, token, got, text, c.want[i])
			}
		}
	}
	if log := r.logged(); strings.Contains(log, "secret") {
		t.Errorf("the log has a token:\n%s", log)
	}
}

func TestOnlyTokensThatAreValidlyListedNowAreIn(t *testing.T) {
	const both, deleted = "secret-a read\nsecret-b read\n", "deleted"
	file := writeFile(t, "", both)
	r := newRig(t, Config{TokenFile: file}, func(s *Server) { s.gate.tokens.interval = 0 })
	api := r.api()
	wantIn := func(content, valid string) {
		t.Helper()
		writeFile(t, file, content)
		if content == deleted {
			if err := os.Remove(file); err != nil {
				t.Fatal(err)
			}
		}
		for _, token := range []string{"secret-a", "secret-b"} {
			want := codes.Unauthenticated
			if strings.Contains(valid, token) {
				want = codes.OK
			}
			_, err := api.Solve(withToken(t.Context(), token), smallSolve())
			wantCode(t, token+" after "+content, err, want)
		}
	}
	faults := map[string]string{
		"secret-c raed\nsecret-b read":                 "secret-b",
		"secret-a raed\nsecret-b read":                 "secret-b",
		"secret-a read\nsecret-b read\nsecret-a write": "secret-b",
		"":      "",
		deleted: "",
	}
	for content, valid := range faults {
		wantIn(content, valid)
		wantIn(both, both)
	}
	wantIn("secret-b read", "secret-b")
	if log := r.logged(); strings.Count(log, "reloaded with a fault") != len(faults) || strings.Contains(log, "secret") {
		t.Errorf("the log should report each bad file once, without quoting it:\n%s", log)
	}
}

func TestAnUnlistedMethodIsForWriters(t *testing.T) {
	r := newRig(t, Config{TokenFile: writeFile(t, "", tokenList)}, func(s *Server) {
		s.grpc.RegisterService(&grpc.ServiceDesc{ServiceName: "Later", Streams: []grpc.StreamDesc{{
			StreamName: "Erase", ServerStreams: true, Handler: func(any, grpc.ServerStream) error { return nil },
		}}}, nil)
	})
	for token, want := range map[string]codes.Code{"secret-r": codes.PermissionDenied, "secret-w": codes.OK} {
		wantCode(t, token, callEmpty(withToken(t.Context(), token), r.dial(), "/Later/Erase"), want)
	}
}

func TestTokensFromAPipeAreKept(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("names a pipe through /dev/fd")
	}
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	fmt.Fprint(in, tokenList)
	in.Close()
	r := newRig(t, Config{TokenFile: fmt.Sprint("/dev/fd/", out.Fd())}, func(s *Server) { s.gate.tokens.interval = 0 })
	_, err = r.api().Solve(withToken(t.Context(), "secret-r"), smallSolve())
	wantCode(t, "Solve", err, codes.OK)
}

func TestTokenFileAsPeopleSaveIt(t *testing.T) {
	load := func(content string) grants {
		g, err := newGate(Config{TokenFile: writeFile(t, "", content)})
		if err != nil {
			t.Fatal(err)
		}
		return g.tokens.value
	}
	if !reflect.DeepEqual(load("\uFEFFsecret-r\tread \r\n\r\n# the editor\r\n  secret-w  write # since May"), load("secret-r read\n\n\nsecret-w write")) {
		t.Error("a byte order mark, line ends, spaces or comments changed the tokens")
	}
}

func TestBadTokenFileNamesTheLineAndNoToken(t *testing.T) {
	for _, line := range []string{"secret", "write secret", "secret admin", "secret read write", "secret read secret", "secret read name=a b", "secret-r write", "secret\u200b read"} {
		_, err := parseTokens([][]byte{[]byte(tokenList + line)})
		if err == nil || !strings.Contains(err.Error(), "line 3") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", line, err)
		}
	}
}
