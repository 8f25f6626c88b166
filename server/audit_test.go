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

	log := r.logged()
	for _, call := range []string{
		`PutGrid code=OK id=` + stored.GetId() + ` holder=editor`,
		`DeleteGrid code=OK id=` + stored.GetId() + ` holder="line 2"`,
		`DeleteGrid code=InvalidArgument holder=editor`,
	} {
		if !regexp.MustCompile(`level=INFO msg=write method=\S+/` + call + ` subject="CN=test" serial=\w+ address=127.0.0.1:\d+\n`).MatchString(log) {
			t.Errorf("the log lacks %s", call)
		}
	}
	if t.Failed() || strings.Count(log, "\n") != 3 || strings.Contains(log, "secret") {
		t.Errorf("the log should have the three writes, and no token:\n%s", log)
	}
}
