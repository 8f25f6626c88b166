package server

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/testing/testcert"
)

func TestEachWriteIsLoggedWithWhoMadeIt(t *testing.T) {
	own, caller := testcert.New(t), testcert.New(t)
	tokens := writeFile(t, "", "secret-a write name=editor\nsecret-b write")
	r := newRig(t, Config{TLSCertFile: own.Cert, TLSKeyFile: own.Key, ClientCAFile: caller.Cert, TokenFile: tokens})
	r.clientTLS = trusting(t, own, caller)
	api, ctx := r.api(), withToken(t.Context(), "secret-a")

	upload, err := api.PutGrid(ctx)
	if err != nil {
		t.Fatal(err)
	}
	_ = upload.Send(&pb.PutGridRequest{Grid: client.Rows(".#")}) // CloseAndRecv reports any failure.
	stored, err := upload.CloseAndRecv()
	wantCode(t, "PutGrid", err, codes.OK)
	_, err = api.Solve(ctx, smallSolve())
	wantCode(t, "Solve", err, codes.OK)
	status, text := r.fetch(r.webAddr+pb.GridPathService_DeleteGrid_FullMethodName, "secret-b", `{"id": "`+stored.GetId()+`"}`)
	if status != http.StatusOK {
		t.Errorf("DeleteGrid: %d %s", status, text)
	}
	_, err = api.DeleteGrid(ctx, &pb.DeleteGridRequest{Id: "secret-a"})
	wantCode(t, "DeleteGrid of a token", err, codes.InvalidArgument)

	_, err = api.PutMap(ctx, &pb.PutMapRequest{Name: "hall", Grid: client.Rows(".#")})
	wantCode(t, "PutMap", err, codes.OK)
	for _, want := range []int{http.StatusOK, http.StatusConflict} {
		status, text = r.fetch(r.webAddr+pb.GridPathService_EditMap_FullMethodName, "secret-b", `{"name": "hall", "edits": [{"at": {}, "value": 0}], "ifRevision": 1}`)
		if status != want {
			t.Errorf("EditMap: %d %s, want %d", status, text, want)
		}
	}

	log := r.logged()
	for _, call := range []string{
		`PutGrid code=OK id=` + stored.GetId() + ` holder=editor`,
		`DeleteGrid code=OK id=` + stored.GetId() + ` holder="line 2"`,
		`DeleteGrid code=InvalidArgument holder=editor`,
		`PutMap code=OK name=hall revision=1 holder=editor`,
		`EditMap code=OK name=hall revision=2 holder="line 2"`,
		`EditMap code=Aborted name=hall holder="line 2"`,
	} {
		if !regexp.MustCompile(`level=INFO msg=write method=\S+/` + call + ` subject="CN=test" serial=\w+ address=127.0.0.1:\d+\n`).MatchString(log) {
			t.Errorf("the log lacks %s", call)
		}
	}
	if t.Failed() || strings.Count(log, "\n") != 6 || strings.Contains(log, "secret") {
		t.Errorf("the log should have the six writes, and no token:\n%s", log)
	}
}
