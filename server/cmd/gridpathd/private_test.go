//go:build unix

package main

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

type privateServer struct {
	*exec.Cmd
	invitation
	input io.Closer
}

func startPrivate(t *testing.T, environment ...string) privateServer {
	t.Helper()
	p := privateServer{Cmd: gridpathd(t, environment, "private")}
	input, err := p.StdinPipe()
	must(t, err)
	p.input = input
	output, err := p.StdoutPipe()
	must(t, err)
	must(t, p.Start())
	t.Cleanup(func() { _ = p.Wait() })
	must(t, json.NewDecoder(output).Decode(&p.invitation))
	return p
}

func (p privateServer) store(t *testing.T, token string) error {
	t.Helper()
	c, err := client.New(p.Address, client.WithToken(token))
	must(t, err)
	defer c.Close()
	_, err = c.PutGrid(t.Context(), client.Board(2, 2))
	return err
}

func (p privateServer) endsWithItsInput(t *testing.T) {
	t.Helper()
	must(t, p.input.Close())
	must(t, p.Wait())
	if _, err := os.Stat(p.Folder); !os.IsNotExist(err) {
		t.Errorf("%s is left: %v", p.Folder, err)
	}
}

func TestPrivateServerHasASocketOfItsOwnAndIgnoresTheEnvironment(t *testing.T) {
	p := startPrivate(t, "GRIDPATHD_STORE=nowhere://", "GRIDPATHD_TOKEN_FILE=missing", "OTEL_TRACES_EXPORTER=console")
	folder, err := os.Stat(p.Folder)
	must(t, err)
	if folder.Mode().Perm() != 0o700 || p.Address != "unix://"+p.Folder+"/socket" {
		t.Errorf("%s is in a folder of mode %v", p.Address, folder.Mode())
	}
	must(t, p.store(t, ""))
	p.endsWithItsInput(t)
}

func TestPrivateServerWithoutASocketNeedsItsToken(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("x", maxSocketPath))
	must(t, os.Mkdir(deep, 0o700))
	p := startPrivate(t, "TMPDIR="+deep)
	if err := p.store(t, ""); status.Code(err) != codes.Unauthenticated {
		t.Errorf("with no token: %v", err)
	}
	must(t, p.store(t, p.Token))
	p.endsWithItsInput(t)
}

// stepInto gives the cost of entering the second of two cells, whose values are in a file.
func stepInto(t *testing.T, c *client.Client, key, name string) (float64, error) {
	t.Helper()
	result, err := c.Solve(metadata.AppendToOutgoingContext(t.Context(), key, name),
		&pb.SolveRequest{Grid: client.Board(2, 1), Query: client.Between(client.Cell(0, 0), client.Cell(0, 1))})
	return result.GetCost(), err
}

func TestOnlyAPrivateServerReadsGridsFromFilesAndOnlyInItsFolder(t *testing.T) {
	p := startPrivate(t, "TMPDIR="+t.TempDir())
	c, err := client.New(p.Address, client.WithToken(p.Token))
	must(t, err)
	defer c.Close()
	for _, test := range []struct {
		key, name string
		values    any
		want      float64 // 0 if it is refused
	}{
		{"gridpath-cells", "values", []byte{1, 7}, 7},
		{"gridpath-weights", "values", []float32{1, 2.5}, 2.5},
		{"gridpath-weights", "values", []float64{1, 0.1}, 0.1},
		{"gridpath-weights", "values", []float64{1, -1}, 0},
		{"gridpath-weights", "values", []float32{1, 1, 1}, 0},
		{"gridpath-cells", "../outside", []byte{1, 7}, 0},
	} {
		content, err := binary.Append(nil, binary.LittleEndian, test.values)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(p.Folder, test.name), content, 0o600))
		cost, err := stepInto(t, c, test.key, test.name)
		if cost != test.want || (status.Code(err) == codes.InvalidArgument) != (test.want == 0) {
			t.Errorf("%v: got %v, %v", test, cost, err)
		}
	}
	shared := start(t, nil).connect(t)
	if cost, err := stepInto(t, shared, "gridpath-cells", filepath.Join(p.Folder, "../outside")); cost != 1 {
		t.Errorf("a shared server gave %v, %v", cost, err)
	}
	p.endsWithItsInput(t)
}
