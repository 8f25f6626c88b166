package web_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/web"
)

func gridBody(cells int) string {
	return fmt.Sprintf(`{"grid": {"cells": %q}, "query": {"start": {}}}`, base64.StdEncoding.EncodeToString(make([]byte, cells)))
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal("cannot compress")
	}
	return out.String()
}

func TestTheSizeLimitCountsProtobufBytes(t *testing.T) {
	r := start(t, web.Options{MaxRequestBytes: 100_000})
	r.call("Solve", unaryJSON, gridBody(99_000)).want(t, 200, `"steps":99000`)
	r.call("Solve", unaryJSON, gridBody(101_000)).want(t, 400, "invalid_argument", "PutGrid")
	r.call("Solve", "application/proto", strings.Repeat("x", 101_000)).want(t, 400, "invalid_argument")

	ofUnknownLength := io.MultiReader(strings.NewReader(gridBody(101_000)))
	r.do(r.request(http.MethodPost, servicePath+"Solve", ofUnknownLength, "Content-Type", unaryJSON)).want(t, 400, "PutGrid")
}

func TestCompressedBodies(t *testing.T) {
	r := start(t, web.Options{MaxRequestBytes: 100_000})
	r.call("Solve", unaryJSON, gzipped(t, gridBody(99_000)), "Content-Encoding", "gzip").want(t, 200, `"steps":99000`)
	r.call("Solve", unaryJSON, gzipped(t, solveBody+strings.Repeat(" ", 1<<20)), "Content-Encoding", "gzip").want(t, 400, "invalid_argument")
	r.call("Solve", unaryJSON, solveBody, "Content-Encoding", "gzip").want(t, 400, "Content-Encoding")
	r.call("Solve", unaryJSON, solveBody, "Content-Encoding", "br").want(t, 501, "gzip")
	r.call("Trace", streamJSON, envelop(solveBody), "Connect-Content-Encoding", "gzip").want(t, 200, "unimplemented")
}

func TestOtherWaysToSendABodyAreRefused(t *testing.T) {
	r := start(t, web.Options{})
	r.call("Solve", "application/grpc-web-text", "AAAAAAA=").want(t, 415, "binary")
	inURL := servicePath + "GetLimits?connect=v1&encoding=json&message=%7B%7D"
	r.do(r.request(http.MethodGet, inURL, nil, "Content-Type", unaryJSON)).want(t, 405)
}

func TestFloodsOfJSONAreRefusedBeforeDecoding(t *testing.T) {
	r := start(t, web.Options{})
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	goals := func(goal string, queries int) string {
		return `{"queries": ` + list(`{"goals":`+list(goal, 1000)+"}", queries) + "}"
	}
	for name, body := range map[string]string{
		"one long list":       envelop(`{"queries": ` + list("{}", 3_000_000) + "}"),
		"many short lists":    envelop(goals(`{"row":1}`, 1001)),
		"empty cells":         envelop(goals("{}", 501)),
		"cells of zeros":      envelop(goals(`{"row": 0}`, 501)),
		"many messages":       strings.Repeat(envelop(goals("{}", 100)), 6),
		"empty rows":          envelop(`{"grid": {"rows": ` + list(`""`, 3_000_000) + "}}"),
		"bands of empty rows": strings.Repeat(envelop(`{"grid": {"rows": `+list(`""`, 60_000)+"}}"), 9),
		"deep":                envelop(strings.Repeat("[", 3_000_000)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.call("SolveBatch", streamJSON, body).want(t, 200, "invalid_argument", "the JSON", " over ")
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 100<<20 {
			t.Errorf("%s: refusing it allocated %d MiB", name, allocated>>20)
		}
	}

	// As many empty messages as the service allows get through to it.
	r.call("SolveBatch", streamJSON, envelop(goals("{}", 500))).want(t, 200, "unimplemented")

	// Brackets and commas in a row of text are only cells.
	row := strings.Repeat(`{[,\"`, 300_000)
	r.call("Solve", unaryJSON, `{"grid": {"rows": ["\\", "`+row+`"]}, "query": {"start": {}}}`).want(t, 200)
}

func TestAdmissionComesBeforeDecoding(t *testing.T) {
	memory := budget.New(1<<20, nothingToEvict)
	admit := admitWithin(memory)
	r := start(t, web.Options{Admit: func(ctx context.Context, method string, call web.Call) error {
		if !slices.Equal(metadata.ValueFromIncomingContext(ctx, "authorization"), []string{"Bearer right"}) {
			return status.Error(codes.Unauthenticated, "100% no to "+method)
		}
		return admit(ctx, method, call)
	}})
	r.call("Solve", unaryJSON, "not JSON").want(t, 401, "100% no to "+servicePath+"Solve")
	// Cells take a few times their size, and objects far more.
	r.call("Solve", unaryJSON, gridBody(100_000), "Authorization", "Bearer right").want(t, 200)
	for _, body := range []string{gridBody(200_000), `{"query": {"goals": [` + strings.Repeat("{},", 10_000) + "{}]}}"} {
		r.call("Solve", unaryJSON, body, "Authorization", "Bearer right").want(t, 503, "google.rpc.RetryInfo")
	}
	if held, _ := memory.Used(); held != 0 {
		t.Errorf("%d bytes are still reserved", held)
	}
}

// Python's http.client, for one, reads nothing until it has sent everything.
func TestABusyServersReplyReachesACallerThatSendsItsWholeBodyFirst(t *testing.T) {
	r := start(t, web.Options{Admit: func(context.Context, string, web.Call) error { return status.Error(codes.Unavailable, "busy") }})
	conn, err := net.Dial("tcp", r.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	request := r.request(http.MethodPost, servicePath+"Solve", strings.NewReader(gridBody(15<<20)), "Content-Type", unaryJSON)
	if err := request.Write(conn); err != nil {
		t.Fatal(err)
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("got %s", response.Status)
	}
}

func TestALargeBodyIsNotAskedForUntilThereIsRoomForIt(t *testing.T) {
	memory := budget.New(16<<20, nothingToEvict)
	if err := memory.Account().TryReserve(10 << 20); err != nil {
		t.Fatal(err)
	}
	r := start(t, web.Options{Admit: admitWithin(memory)})
	r.Client().Transport.(*http.Transport).ExpectContinueTimeout = time.Minute
	body := strings.NewReader(gridBody(1_500_000))
	r.do(r.request(http.MethodPost, servicePath+"Solve", body, "Content-Type", unaryJSON, "Expect", "100-continue")).want(t, 503)
	if sent := body.Size() - int64(body.Len()); sent != 0 {
		t.Errorf("%d bytes were sent", sent)
	}
}

var impatient = web.Options{StallTimeout: 500 * time.Millisecond}

func TestAStalledReaderIsDropped(t *testing.T) {
	overEachHTTP(t, impatient, func(t *testing.T, r *rig) {
		endless := strings.NewReader(envelop(`{"batchSize": 2000000000}`))
		response, err := r.Client().Do(r.request(http.MethodPost, servicePath+"Trace", endless, "Content-Type", streamJSON))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		select {
		case <-r.echo.traceEnded:
		case <-time.After(time.Minute):
			t.Fatal("the trace is still running")
		}
	})
}

func TestAStalledSenderIsDropped(t *testing.T) {
	overEachHTTP(t, impatient, func(t *testing.T, r *rig) {
		body, sender := io.Pipe()
		defer sender.Close()
		stalled := struct {
			io.Reader
			io.Closer
		}{io.MultiReader(strings.NewReader("{"), body), body}
		r.do(r.request(http.MethodPost, servicePath+"Solve", stalled, "Content-Type", unaryJSON)).want(t, 504, "stopped arriving")
	})
}

func TestASlowSearchIsNotAStall(t *testing.T) {
	overEachHTTP(t, impatient, func(t *testing.T, r *rig) {
		messages := envelopes(r.call("Trace", streamJSON, envelop(`{"batchSize": 2, "rules": {"stepCost": 0.7}}`)).body)
		if len(messages) != 3 || strings.Contains(messages[2], "error") {
			t.Errorf("got %.60q, want two messages and a clean end", messages)
		}
	})
}
