package main

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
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

func linkedRequest(t *testing.T, address *url.URL) *pb.SolveRequest {
	t.Helper()
	inflated, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(address.Fragment)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(inflated)
	request := &pb.SolveRequest{}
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
	for _, flags := range []string{"", "--store mem://", "--timeout 1m --port 0"} {
		if address := startView(t, "", strings.Fields(flags)...); address.Fragment != "" {
			t.Errorf("view %s: the address is %s", flags, address)
		}
	}
	if rules := linkedRequest(t, startView(t, "", "--moves", "knight")).GetRules(); rules.GetMoveSet() != pb.MoveSet_MOVE_SET_KNIGHT {
		t.Errorf("with no map, the rules are %v", rules)
	}
	if query := linkedRequest(t, startView(t, "", "512x512")).GetQuery(); proto.Size(query) != 0 {
		t.Errorf("with no ends, the query is %v", query)
	}
}

func TestViewLinksToTheRequestThatSolveMakes(t *testing.T) {
	heights := filepath.Join(t.TempDir(), "heights.csv")
	if err := os.WriteFile(heights, []byte("3,9,4,4\n3,5,2,7\n1,1,8,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const plain, weights = "....\n.#..\n....\n", "1.5,2,9,1\n4,0.25,1,3\n1,7,1,2\n"
	for flags, stdin := range map[string]string{
		"--layout hex-odd-rows":                 plain,
		"--wrap cols":                           plain,
		"--link 0,0:2,2":                        plain,
		"--exits 4=right":                       "1,4,4,4\n4,4,4,4\n9,9,9,1\n",
		"--heights " + heights + " --cost-up 2": plain,
		"--charge mean":                         weights,
		"--max-run 1 --turn-cost 3":             plain,
		"--moves any-angle":                     plain,
		"--moves octile --smooth":               plain,
	} {
		t.Run(flags, func(t *testing.T) {
			args := strings.Fields("- --from 0,0 --to 2,3 " + flags)
			var stdout, stderr bytes.Buffer
			run(t.Context(), slices.Concat([]string{"solve", "--json"}, args), strings.NewReader(stdin), &stdout, &stderr)
			want := &pb.Result{}
			if err := protojson.Unmarshal(stdout.Bytes(), want); err != nil {
				t.Fatal(err, &stderr)
			}
			address := startView(t, stdin, args...)
			request := linkedRequest(t, address)
			err := connect.To(func(c *client.Client) error {
				got, err := c.Solve(t.Context(), request)
				if got.GetCost() != want.GetCost() || got.GetOutcome() != want.GetOutcome() || len(got.GetPoints()) != len(want.GetPoints()) {
					t.Errorf("the link gives %v, and solve %v", got, want)
				}
				return err
			}, address.Host)
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestViewReportsFaultsBeforeServing(t *testing.T) {
	for args, want := range map[string]string{
		"8x8 --from 8,0":           "--from",
		"8x8 --step-cost -1":       "--step-cost",
		"8x8 --max-cost -1":        "--max-cost",
		"5000x5000":                "playground's limit",
		"--wall 1":                 "--wall needs a MAP",
		"8x8 --smooth --wrap cols": "--smooth",
		"no-such-map.txt":          "no-such-map.txt",
		"8x8 --port nonsense":      "--port",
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
