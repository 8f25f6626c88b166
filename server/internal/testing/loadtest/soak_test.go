//go:build load

package loadtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
)

// A puzzle is a stored grid and rules, with the naive costs from one start.
type puzzle struct {
	inline, stored *pb.Grid
	rules          *pb.Rules
	start          *pb.Cell
	costs          map[grid.Cell]float64
}

func (d *daemon) newPuzzle(ctx context.Context, rng *rand.Rand) (*puzzle, error) {
	g, rules := enginetest.Grid(rng, 40+rng.IntN(60), 40+rng.IntN(60)), grid.DefaultRules()
	p := &puzzle{inline: &pb.Grid{Width: int32(g.Width), Height: int32(g.Height), Cells: g.Values}, rules: &pb.Rules{}}
	switch rng.IntN(3) {
	case 0:
		rules.Moves, p.rules.MoveSet = grid.Octile(grid.BothOpen), pb.MoveSet_MOVE_SET_OCTILE
	case 1:
		rules.Moves, p.rules.MoveSet = grid.DeathKnight(), pb.MoveSet_MOVE_SET_DEATH_KNIGHT
	default:
		rules.Turns.Cost, p.rules.Turns = 5, &pb.Turns{Cost: 5}
	}
	p.start = p.anyCell()
	p.costs = naive.New(g, rules, nil, nil).Costs(grid.Cell{Row: int(p.start.Row), Col: int(p.start.Col)}, math.Inf(1))
	var err error
	p.stored, err = d.put(ctx, p.inline)
	return p, err
}

func (p *puzzle) anyCell() *pb.Cell {
	return &pb.Cell{Row: rand.N(p.inline.Height), Col: rand.N(p.inline.Width)}
}

func (p *puzzle) query() *pb.Query { return &pb.Query{Start: p.start, Goal: p.anyCell()} }

func (p *puzzle) check(goal *pb.Cell, cost float64) error {
	want, reachable := p.costs[grid.Cell{Row: int(goal.Row), Col: int(goal.Col)}]
	if reachable && math.Abs(cost-want) <= 1e-9*want || !reachable && math.IsInf(cost, 1) {
		return nil
	}
	return fmt.Errorf("%v to %v costs %v, want %v (reachable: %v)", p.start, goal, cost, want, reachable)
}

func (p *puzzle) checkResult(q *pb.Query, result *pb.Result) error {
	if result.Cost == nil {
		return p.check(q.Goal, math.Inf(1))
	}
	return p.check(q.Goal, *result.Cost)
}

type action func(context.Context, *daemon, *puzzle) error

func solve(ctx context.Context, d *daemon, p *puzzle) error {
	req := &pb.SolveRequest{Grid: []*pb.Grid{p.inline, p.stored}[rand.N(2)], Rules: p.rules, Query: p.query()}
	response, err := d.Solve(ctx, req)
	if err != nil {
		return err
	}
	return p.checkResult(req.Query, response.Result)
}

func trace(ctx context.Context, d *daemon, p *puzzle) error {
	req := &pb.TraceRequest{Grid: p.stored, Rules: p.rules, Query: p.query()}
	messages, err := readAll(d.Trace(ctx, req))
	if err != nil {
		return err
	}
	return p.checkResult(req.Query, messages[len(messages)-1].GetResult())
}

func batch(ctx context.Context, d *daemon, p *puzzle) error {
	req := &pb.SolveBatchRequest{Grid: p.stored, Rules: p.rules}
	for range 50 {
		req.Queries = append(req.Queries, p.query())
	}
	messages, err := readAll(d.SolveBatch(ctx, req))
	if err != nil {
		return err
	}
	for _, message := range messages {
		for i, result := range message.Results {
			err = errors.Join(err, p.checkResult(req.Queries[int(message.FirstIndex)+i], result))
		}
	}
	return err
}

func matrix(ctx context.Context, d *daemon, p *puzzle) error {
	req := &pb.SolveMatrixRequest{Grid: p.stored, Rules: p.rules, Sources: []*pb.Cell{p.anyCell(), p.start}, Targets: []*pb.Cell{p.anyCell()}}
	response, err := d.SolveMatrix(ctx, req)
	if err != nil {
		return err
	}
	return p.check(req.Targets[0], response.Costs[1])
}

func field(ctx context.Context, d *daemon, p *puzzle) error {
	bands, err := readAll(d.SolveField(ctx, &pb.SolveFieldRequest{Grid: p.stored, Rules: p.rules, Origins: []*pb.Cell{p.start}}))
	for _, band := range bands {
		if col := rand.N(band.Width); err == nil {
			err = p.check(&pb.Cell{Row: band.FirstRow, Col: col}, band.Costs[col])
		}
	}
	return err
}

func prepare(ctx context.Context, d *daemon, p *puzzle) error {
	_, err := d.PrepareGrid(ctx, &pb.PrepareGridRequest{Grid: p.stored, Rules: p.rules})
	return err
}

// stall leaves an upload unfinished until the server drops it, and a trace unread
// until its deadline.
func stall(ctx context.Context, client pb.GridPathServiceClient) error {
	req, _ := flood(1000)
	brief, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	unread, upload := must(client.Trace(brief, &pb.TraceRequest{Grid: req.Grid, Query: req.Query, Options: req.Options})), must(client.PutGrid(ctx))
	_ = upload.Send(&pb.PutGridRequest{Grid: req.Grid}) // RecvMsg gives the cause.
	uploadErr := upload.RecvMsg(&pb.PutGridResponse{})
	<-brief.Done()
	_, traceErr := readAll(unread, nil)
	if status.Code(uploadErr) != codes.DeadlineExceeded || status.Code(traceErr) != codes.DeadlineExceeded {
		return fmt.Errorf("a stalled upload got %w, and a stalled trace %w", uploadErr, traceErr)
	}
	return nil
}

type soak struct {
	*daemon
	checked, cancelled atomic.Int64
}

// visit stores a grid, makes calls on it, cancels some of them, and deletes it.
func (s *soak) visit(rng *rand.Rand) {
	p, err := s.newPuzzle(s.t.Context(), rng)
	if err != nil {
		s.t.Error(err)
		return
	}
	actions := append(slices.Repeat([]action{solve, solve, solve, trace, batch, matrix, field}, 20), prepare)
	for range 200 {
		ctx, cancel := context.WithCancel(s.t.Context())
		if rng.IntN(5) == 0 {
			time.AfterFunc(rand.N(2*time.Millisecond), cancel)
		}
		switch err := enginetest.Pick(rng, actions...)(ctx, s.daemon, p); {
		case err == nil:
			s.checked.Add(1)
		case status.Code(err) == codes.Canceled && ctx.Err() != nil:
			s.cancelled.Add(1)
		default:
			s.t.Error(err)
		}
		cancel()
	}
	// Two visits at once may draw the same open board.
	if p.inline.Cells != nil {
		must(s.DeleteGrid(s.t.Context(), &pb.DeleteGridRequest{Id: p.stored.Id}))
	}
}

func TestSoak(t *testing.T) {
	s := &soak{daemon: startDaemon(t, "--memory-budget", "128MiB", "--stall-timeout", "1s", "--delete-lag", "100ms")}
	ctx := lasting(t)
	var load sync.WaitGroup
	for seed := range uint64(4) {
		rng := rand.New(rand.NewPCG(seed, 0))
		load.Go(func() { repeat(ctx, 0, func() { s.visit(rng) }) })
	}
	staller := pb.NewGridPathServiceClient(s.dial(grpc.WithStaticStreamWindowSize(64 << 10)))
	load.Go(func() {
		repeat(ctx, 0, func() {
			if err := stall(t.Context(), staller); err != nil {
				t.Error(err)
			}
		})
	})

	const samples = 10
	var resident, goroutines []float64
	for range samples {
		time.Sleep(*duration / samples)
		now := s.metrics()
		resident, goroutines = append(resident, now["process_resident_memory_bytes"]/mebibyte), append(goroutines, now["go_goroutines"])
	}
	load.Wait()
	end := s.metrics()
	t.Logf("%d calls checked, %d cancelled, %.0f stalls dropped, %.0f indexes built",
		s.checked.Load(), s.cancelled.Load(), end["gridpath_calls_stalled_total"], end["gridpath_index_builds_total"])
	t.Logf("resident MiB: %.0f", resident)
	t.Logf("goroutines:   %.0f", goroutines)
	for name, series := range map[string][]float64{"memory": resident, "the number of goroutines": goroutines} {
		if early, late := slices.Max(series[:samples/2]), slices.Min(series[samples-2:]); late > 1.25*early {
			t.Errorf("%s grew from %.0f to %.0f", name, early, late)
		}
	}
	if calls := end["gridpath_calls_in_progress"]; calls != 0 {
		t.Errorf("%.0f calls never ended", calls)
	}
}
