package main

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"io"
	"net/url"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/connect"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// startView runs the command until the test ends, and returns the address that it printed.
func startView(t *testing.T, stdin string, args ...string) *url.URL {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	var stderr bytes.Buffer
	exited := make(chan int)
	go func() {
		code := run(ctx, append([]string{"view", "--no-browser"}, args...), strings.NewReader(stdin), stdout, &stderr)
		stdout.Close()
		exited <- code
	}()
	t.Cleanup(func() {
		interrupt()
		if code := <-exited; code != exitOK {
			t.Errorf("exit code %d: %s", code, &stderr)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address, err := url.Parse(strings.TrimSpace(line))
	if err != nil || address.Hostname() != "127.0.0.1" {
		t.Fatalf("printed %q", line)
	}
	return address
}

func linkedRequest(t *testing.T, address *url.URL) *pb.TraceRequest {
	t.Helper()
	inflated, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(address.Fragment)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(inflated)
	request := &pb.TraceRequest{}
	if err != nil || protojson.Unmarshal(text, request) != nil {
		t.Fatalf("the link holds %q, %v", text, err)
	}
	return request
}

func TestViewLinksToTheMapWithItsEndsAndRules(t *testing.T) {
	address := startView(t, ".S#\n..G\n", "-", "--moves", "king", "--max-cost", "9")
	request := linkedRequest(t, address)
	wantQuery := &pb.Query{Start: client.Cell(0, 1), Goals: []*pb.Cell{client.Cell(1, 2)}, MaxCost: proto.Float64(9)}
	if !proto.Equal(request.GetQuery(), wantQuery) || request.GetRules().GetMoveSet() != pb.MoveSet_MOVE_SET_KING {
		t.Errorf("the link holds %v", request)
	}
	err := connect.To(func(c *client.Client) error {
		grid, err := c.GetGrid(t.Context(), request.GetGrid().GetId())
		if !proto.Equal(grid, client.Cells(3, 2, []byte{1, 1, 0, 1, 1, 1})) {
			t.Errorf("the server holds %v", grid)
		}
		return err
	}, address.Host)
	if err != nil {
		t.Error(err)
	}
}

func TestViewNeedsNeitherMapNorEnds(t *testing.T) {
	if address := startView(t, ""); address.Fragment != "" {
		t.Errorf("with no map, the address is %s", address)
	}
	if query := linkedRequest(t, startView(t, "", "512x512")).GetQuery(); proto.Size(query) != 0 {
		t.Errorf("with no ends, the query is %v", query)
	}
}

func TestViewReportsFaultsBeforeServing(t *testing.T) {
	for args, want := range map[string]string{
		"8x8 --from 8,0":      "--from",
		"8x8 --step-cost -1":  "--step-cost",
		"8x8 --max-cost -1":   "--max-cost",
		"5000x5000":           "playground's limit",
		"--moves octile":      "needs a MAP",
		"no-such-map.txt":     "no-such-map.txt",
		"8x8 --port nonsense": "--port",
	} {
		var stdout, stderr bytes.Buffer
		code := run(t.Context(), strings.Fields("view --no-browser "+args), nil, &stdout, &stderr)
		if code != exitError || stdout.Len() > 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("view %s: exit code %d, printed %q and %q; want an error about %s", args, code, &stdout, &stderr, want)
		}
	}
}

func TestViewPutsMissingEndsWhereTheBodyFits(t *testing.T) {
	want := &pb.Query{Start: client.Cell(1, 1), Goals: []*pb.Cell{client.Cell(3, 7)}}
	if got := linkedRequest(t, startView(t, "", "9x5", "--radius", "1.5")).GetQuery(); !proto.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
