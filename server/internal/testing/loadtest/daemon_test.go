//go:build load

package loadtest

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "example.com/gridpath/gen/gridpath/v1"
)

var (
	duration = flag.Duration("duration", 10*time.Second, "how long each load lasts")
	program  = flag.String("gridpathd", "", "a server to test in place of this tree's, to compare with")
)

const mebibyte = 1 << 20

// A daemon is a gridpathd process, and a client that retries nothing.
type daemon struct {
	pb.GridPathServiceClient
	t         *testing.T
	addresses map[string]string
}

var listening = regexp.MustCompile(`msg=listening for=(\w+) address=(\S+)`)

func startDaemon(t *testing.T, args ...string) *daemon {
	t.Helper()
	binary := *program
	if binary == "" {
		binary = filepath.Join(t.TempDir(), "gridpathd")
		if out, err := exec.Command("go", "build", "-o", binary, "../../../cmd/gridpathd").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	args = append(args, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--store", "file://"+t.TempDir())
	process := exec.CommandContext(t.Context(), binary, args...)
	log := bufio.NewScanner(must(process.StderrPipe()))
	must(0, process.Start())

	d := &daemon{t: t, addresses: map[string]string{}}
	for len(d.addresses) < 3 && log.Scan() {
		if match := listening.FindStringSubmatch(log.Text()); match != nil {
			d.addresses[match[1]] = match[2]
		}
	}
	var reader sync.WaitGroup
	reader.Go(func() {
		for log.Scan() {
			if strings.Contains(log.Text(), "level=ERROR") {
				t.Error(log.Text())
			}
		}
	})
	t.Cleanup(func() {
		reader.Wait()
		_ = process.Wait() // It was killed.
	})
	d.GridPathServiceClient = pb.NewGridPathServiceClient(d.dial())
	return d
}

func (d *daemon) dial(options ...grpc.DialOption) *grpc.ClientConn {
	conn := must(grpc.NewClient(d.addresses["grpc"], append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...))
	d.t.Cleanup(func() { conn.Close() })
	return conn
}

func (d *daemon) metrics() map[string]float64 {
	response, err := http.Get("http://" + d.addresses["metrics"] + "/metrics")
	must(0, err)
	defer response.Body.Close()
	values := map[string]float64{}
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		name, value, _ := strings.Cut(lines.Text(), " ")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	return values
}

func (d *daemon) put(ctx context.Context, g *pb.Grid) (*pb.Grid, error) {
	stream, err := d.PutGrid(ctx)
	if err != nil {
		return nil, err
	}
	_ = stream.Send(&pb.PutGridRequest{Grid: g}) // CloseAndRecv gives the cause.
	stored, err := stream.CloseAndRecv()
	return &pb.Grid{Id: stored.GetId()}, err
}

// repeat calls step until the context ends, with a pause after each call.
func repeat(ctx context.Context, pause time.Duration, step func()) {
	for ctx.Err() == nil {
		step()
		time.Sleep(pause)
	}
}

// lasting returns a context that is cancelled after the chosen duration. It has no
// deadline, which gRPC would pass on to the server.
func lasting(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(*duration, cancel)
	return ctx
}

func readAll[T any](stream grpc.ServerStreamingClient[T], err error) ([]*T, error) {
	var messages []*T
	for err == nil {
		var message *T
		message, err = stream.Recv()
		if err == nil {
			messages = append(messages, message)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return messages, err
}

func percentile(times []time.Duration, p int) time.Duration {
	slices.Sort(times)
	return times[(len(times)-1)*p/100].Round(10 * time.Microsecond)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// flood is a search that expands every cell of an open board, at a known cost.
func flood(side int32) (req *pb.SolveRequest, cost float64) {
	return &pb.SolveRequest{
		Grid:    &pb.Grid{Width: side, Height: side},
		Query:   &pb.Query{Start: &pb.Cell{}, Goal: &pb.Cell{Row: side - 1, Col: side - 1}},
		Options: &pb.Options{Algorithm: pb.Algorithm_ALGORITHM_DIJKSTRA, PathFormat: pb.PathFormat_PATH_FORMAT_NONE},
	}, float64(2 * (side - 1))
}
