//go:build cluster

package deploy

import (
	"bytes"
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
)

func TestHistoryOnAFolder(t *testing.T) {
	c := newCluster(t)
	c.startReplicas("file://" + filepath.Join(c.dir, "store"))
	checkHistory(c)
}

const contested = "contested"

// A span is when a call began and ended, and which replica answered it.
type span struct {
	began, ended time.Duration
	replica      int
}

// A write is a put if it has cells, else an edit if it has one, and else a delete. It is
// repeated under one request id until some replica says how it ended.
type write struct {
	span
	cells      []byte
	edit       *pb.Edit
	ifRevision *uint64

	code     codes.Code
	revision uint64
}

// A read gets the map's cells, or the cost from its corner to a goal.
type read struct {
	span
	least uint64
	goal  *grid.Cell

	found    bool
	revision uint64
	cells    []byte
	cost     *float64
}

// A history is what callers saw of one map.
type history struct {
	*cluster
	ctx     context.Context
	start   time.Time
	clients []*client.Client

	mu     sync.Mutex
	writes []*write
	reads  []*read
	latest uint64
}

// checkHistory has writers and readers use one map through every replica, while replicas are
// killed at random.
func checkHistory(c *cluster) {
	const callers, leastKills, leastRevisions = 4, 24, 200
	ctx, cancel := context.WithTimeout(c.t.Context(), 3*time.Minute)
	defer cancel()
	h := &history{cluster: c, ctx: ctx, start: time.Now()}
	eager := grpc.WithConnectParams(grpc.ConnectParams{
		Backoff: backoff.Config{BaseDelay: 20 * time.Millisecond, Multiplier: 1, MaxDelay: time.Second}, MinConnectTimeout: time.Minute,
	})
	for _, replica := range c.replicas {
		h.clients = append(h.clients, c.connectWith([]grpc.DialOption{eager, grpc.WithDisableRetry()}, replica))
	}
	load, stopLoad := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stopLoad()
	for _, step := range slices.Repeat([]func(){h.write, h.read}, callers) {
		running.Go(func() {
			for load.Err() == nil && !c.t.Failed() {
				step()
			}
		})
	}
	for kills := 0; (kills < leastKills || h.latestRevision() < leastRevisions) && !c.t.Failed(); kills++ {
		time.Sleep(rand.N(deleteLag))
		victim := c.replicas[rand.IntN(len(c.replicas))]
		victim.stop(syscall.SIGKILL)
		c.launch(victim)
	}
	stopLoad()
	running.Wait()

	// Whatever was answered must outlive every server.
	for _, replica := range c.replicas {
		replica.stop(syscall.SIGKILL)
		c.launch(replica)
	}
	time.Sleep(deleteLag)
	h.readAs(new(read))
	h.check()
}

// call tries replicas until one gives an answer, which is OK or one of some refusals.
func (h *history) call(s *span, try func(*client.Client) error, refusals ...codes.Code) codes.Code {
	s.began = time.Since(h.start)
	for {
		s.replica = rand.IntN(len(h.clients))
		err := try(h.clients[s.replica])
		if code := status.Code(err); code != codes.Unavailable {
			if s.ended = time.Since(h.start); err != nil && !slices.Contains(refusals, code) {
				h.t.Errorf("a call failed: %v", err)
			}
			return code
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (h *history) latestRevision() uint64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.latest
}

func randomCells() []byte {
	cells := make([]byte, side*side)
	for i := range cells {
		cells[i] = byte(rand.IntN(9))
	}
	return cells
}

// randomWrite has enough large edits for the log to be folded between puts.
func (h *history) randomWrite() *write {
	w := new(write)
	switch n := rand.IntN(1000); {
	case n < 2:
	case n < 20:
		w.cells = randomCells()
		if n >= 4 {
			w.ifRevision = new(uint64(0))
		}
		return w
	case n < 400:
		w.edit = &pb.Edit{At: client.Cell(0, 0), Height: new(int32(side / 2)), Width: new(int32(side)), Cells: randomCells()[:side*side/2]}
	default:
		w.edit = client.Fill(client.Cell(rand.IntN(side-2), rand.IntN(side-2)), 3, 3, byte(rand.IntN(9)))
	}
	if rand.IntN(4) == 0 {
		w.ifRevision = new(h.latestRevision())
	}
	return w
}

func (h *history) write() {
	w, id := h.randomWrite(), cryptorand.Text()
	w.code = h.call(&w.span, func(c *client.Client) (err error) {
		switch {
		case w.cells != nil:
			w.revision, err = c.PutMap(h.ctx, &pb.PutMapRequest{Name: contested, Grid: client.Cells(side, side, w.cells), IfRevision: w.ifRevision, RequestId: id})
		case w.edit != nil:
			w.revision, err = c.EditMap(h.ctx, &pb.EditMapRequest{Name: contested, Edits: []*pb.Edit{w.edit}, IfRevision: w.ifRevision, RequestId: id})
		default:
			w.revision, err = c.DeleteMap(h.ctx, &pb.DeleteMapRequest{Name: contested, IfRevision: w.ifRevision, RequestId: id})
		}
		return err
	}, codes.Aborted, codes.NotFound)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.writes, h.latest = append(h.writes, w), max(h.latest, w.revision)
}

func (h *history) read() {
	r := new(read)
	if rand.IntN(4) == 0 {
		r.least = h.latestRevision()
	}
	if rand.IntN(2) == 0 {
		r.goal = &grid.Cell{Row: rand.IntN(side), Col: rand.IntN(side)}
	}
	h.readAs(r)
	time.Sleep(rand.N(20 * time.Millisecond))
}

func (h *history) readAs(r *read) {
	r.found = codes.OK == h.call(&r.span, func(c *client.Client) error {
		if r.goal == nil {
			g, revision, err := c.Fetch(h.ctx, client.Named(contested, r.least))
			r.cells, r.revision = g.GetCells(), revision
			return err
		}
		result, err := c.Solve(h.ctx, &pb.SolveRequest{
			Grid: client.Named(contested, r.least), Query: client.Between(client.Cell(0, 0), client.Cell(r.goal.Row, r.goal.Col)),
		})
		if err == nil {
			r.cost, r.revision = result.Cost, result.GetRevision()
		}
		return err
	}, codes.NotFound)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reads = append(h.reads, r)
}

// A register is all that decides how a write ends.
type register struct {
	revision uint64
	exists   bool
}

// step wants revisions to leave no gap, so a write that applied twice, or was lost, shows.
func (state register) step(w *write) (legal bool, next register) {
	current := uint64(0)
	if state.exists {
		current = state.revision
	}
	switch {
	case !state.exists && w.cells == nil:
		return w.code == codes.NotFound, state
	case w.ifRevision != nil && *w.ifRevision != current:
		return w.code == codes.Aborted, state
	}
	return w.code == codes.OK && w.revision == state.revision+1, register{w.revision, w.cells != nil || w.edit != nil}
}

// check wants the writes to be linearizable, and each read to show a revision that it may.
func (h *history) check() {
	var operations []porcupine.Operation
	for _, w := range h.writes {
		operations = append(operations, porcupine.Operation{Input: w, Call: int64(w.began), Return: int64(w.ended)})
	}
	model := porcupine.Model{
		Init: func() any { return register{} },
		Step: func(state, input, _ any) (bool, any) { return state.(register).step(input.(*write)) },
	}
	if verdict := porcupine.CheckOperationsTimeout(model, operations, time.Minute); verdict != porcupine.Ok {
		h.t.Fatalf("are the %d writes linearizable? %s", len(operations), verdict)
	}

	made := slices.DeleteFunc(slices.Clone(h.writes), func(w *write) bool { return w.code != codes.OK })
	slices.SortFunc(made, func(a, b *write) int { return cmp.Compare(a.revision, b.revision) })
	states := [][]byte{nil} // by revision
	for _, w := range made {
		states = append(states, w.apply(states[len(states)-1]))
	}
	for _, r := range h.reads {
		if err := r.check(made, states); err != nil {
			h.t.Fatalf("the read %+v: %v", r.span, err)
		}
	}
	if len(h.reads) < 50 {
		h.t.Error("the history is too short to tell")
	}
	h.t.Logf("%d writes made, %d refused, and %d reads", len(made), len(h.writes)-len(made), len(h.reads))
}

func (w *write) apply(cells []byte) []byte {
	if w.edit == nil {
		return w.cells
	}
	cells, width := bytes.Clone(cells), int(w.edit.GetWidth())
	for i := range int(w.edit.GetHeight()) * width {
		value := byte(w.edit.GetValue())
		if w.edit.Value == nil {
			value = w.edit.Cells[i]
		}
		cells[(int(w.edit.At.Row)+i/width)*side+int(w.edit.At.Col)+i%width] = value
	}
	return cells
}

func (r *read) check(made []*write, states [][]byte) error {
	oldest, newest := r.least, uint64(0)
	for _, w := range made {
		if w.ended < r.began-deleteLag || w.ended < r.began && w.replica == r.replica {
			oldest = max(oldest, w.revision)
		}
		if w.began < r.ended {
			newest = w.revision
		}
	}
	switch {
	case !r.found && !slices.ContainsFunc(states[oldest:newest+1], func(cells []byte) bool { return cells == nil }):
		return fmt.Errorf("found no map, but revisions %d to %d all have one", oldest, newest)
	case !r.found:
		return nil
	case r.revision < oldest || r.revision > newest || states[r.revision] == nil:
		return fmt.Errorf("saw revision %d, want a map from %d to %d", r.revision, oldest, newest)
	case r.goal == nil && !bytes.Equal(r.cells, states[r.revision]):
		return fmt.Errorf("the cells are not those of revision %d", r.revision)
	case r.goal == nil:
		return nil
	}
	g := &grid.Grid{Width: side, Height: side, Values: states[r.revision]}
	want, reached := naive.New(g, grid.DefaultRules(), nil, nil).Costs(grid.Cell{}, math.Inf(1))[*r.goal]
	if reached != (r.cost != nil) || reached && *r.cost != want {
		return fmt.Errorf("the cost to %v is not %v, as at revision %d", *r.goal, want, r.revision)
	}
	return nil
}
