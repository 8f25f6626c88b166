//go:build cluster

package deploy

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
)

func TestCluster(t *testing.T) {
	shared := startCluster(t)
	for _, step := range []struct {
		name string
		run  func(*cluster)
	}{
		{"PutThroughOneSolveThroughAnother", putThroughOneSolveThroughAnother},
		{"LargeGridThroughNginx", largeGridThroughNginx},
		{"ListingInPages", listingInPages},
		{"DeletionReachesTheOthers", deletionReachesTheOthers},
		{"NamedMap", namedMap},
		{"SavedIndex", savedIndex},
		{"History", checkHistory},
		{"Failover/nginx/SIGKILL", func(c *cluster) { failover(c, c.connect(c.balancer), syscall.SIGKILL, byID) }},
		{"Failover/nginx/SIGTERM", func(c *cluster) { failover(c, c.connect(c.balancer), syscall.SIGTERM, byID) }},
		{"Failover/round-robin/SIGKILL", func(c *cluster) { failover(c, c.connect(c.replicas[:]...), syscall.SIGKILL, byID) }},
		{"Failover/nginx/inline", func(c *cluster) { failover(c, c.connect(c.balancer), syscall.SIGKILL, inline) }},
		{"Failover/round-robin/inline", func(c *cluster) { failover(c, c.connect(c.replicas[:]...), syscall.SIGKILL, inline) }},
		{"Failover/round-robin/frozen", frozenReplica},
		{"StoreOutage", storeOutage},
	} {
		t.Run(step.name, func(t *testing.T) {
			c := *shared
			c.t = t
			step.run(&c)
		})
	}
}

// A terrain is a stored grid, with the naive solver's cost from its corner to each cell.
type terrain struct {
	id string
	// padded is the same terrain in a corner of 512 × 512 cells, the rest walls.
	padded *pb.Grid
	costs  map[grid.Cell]float64
}

const side = 48

func (c *cluster) putTerrain(through *client.Client, seed uint64) terrain {
	c.t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	g := &grid.Grid{Width: side, Height: side, Values: make([]byte, side*side)}
	for i := range g.Values {
		g.Values[i] = byte(1 + random.IntN(9))
	}
	id, err := through.PutGrid(c.t.Context(), client.Cells(side, side, g.Values))
	c.must(err)
	const paddedSide = 512
	padded := make([]byte, paddedSide*paddedSide)
	for row := range side {
		copy(padded[row*paddedSide:], g.Values[row*side:][:side])
	}
	return terrain{id, client.Cells(paddedSide, paddedSide, padded), naive.New(g, grid.DefaultRules(), nil, nil).Costs(grid.Cell{}, math.Inf(1))}
}

// A form is a way to give a terrain in a request.
type form func(terrain) *pb.Grid

func byID(m terrain) *pb.Grid   { return client.Stored(m.id) }
func inline(m terrain) *pb.Grid { return m.padded }

func (m terrain) solve(ctx context.Context, through *client.Client) error {
	return m.solveAs(ctx, through, byID)
}

// solveAs asks for a path to a random cell, and fails on a wrong answer too.
func (m terrain) solveAs(ctx context.Context, through *client.Client, as form) error {
	goal := grid.Cell{Row: rand.IntN(side), Col: rand.IntN(side)}
	result, err := through.Solve(ctx, &pb.SolveRequest{
		Grid:  as(m),
		Query: client.Between(client.Cell(0, 0), client.Cell(goal.Row, goal.Col)),
	})
	if err == nil && (result.Cost == nil || result.GetCost() != m.costs[goal]) {
		return fmt.Errorf("wrong answer for %v: %v, want cost %v", goal, result, m.costs[goal])
	}
	return err
}

func putThroughOneSolveThroughAnother(c *cluster) {
	m := c.putTerrain(c.connect(c.replicas[0]), 1)
	for _, other := range []*process{c.replicas[1], c.replicas[2], c.balancer} {
		c.must(m.solve(c.t.Context(), c.connect(other)))
	}
}

// Noise does not compress, so this is an S3 upload of several parts.
func largeGridThroughNginx(c *cluster) {
	values := make([]byte, 6000*4000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(values)
	id, err := c.connect(c.balancer).PutGrid(c.t.Context(), client.Cells(6000, 4000, values))
	c.must(err)
	for _, replica := range c.replicas {
		got, err := c.connect(replica).GetGrid(c.t.Context(), id)
		c.must(err)
		if !bytes.Equal(got.GetCells(), values) {
			c.t.Errorf("%s returned other values", replica.address)
		}
	}
}

func listingInPages(c *cluster) {
	through := c.connect(c.balancer)
	const count = 1010 // More than a page of the API, and of S3.
	for width := 1; width <= count; width++ {
		_, err := through.PutGrid(c.t.Context(), client.Board(width, 1))
		c.must(err)
	}
	last, widths := "", map[int32]bool{}
	for entry, err := range through.ListGrids(c.t.Context()) {
		c.must(err)
		if entry.GetId() <= last {
			c.t.Fatalf("%s came after %s", entry.GetId(), last)
		}
		last = entry.GetId()
		if entry.GetHeight() == 1 {
			widths[entry.GetWidth()] = true
		}
	}
	if len(widths) != count {
		c.t.Errorf("listed %d of %d grids", len(widths), count)
	}
}

func deletionReachesTheOthers(c *cluster) {
	deleter, other := c.connect(c.replicas[0]), c.connect(c.replicas[1])
	m := c.putTerrain(deleter, 2)
	c.must(m.solve(c.t.Context(), other))
	c.must(deleter.DeleteGrid(c.t.Context(), m.id))
	if err := m.solve(c.t.Context(), deleter); status.Code(err) != codes.NotFound {
		c.t.Errorf("the replica that deleted it: %v", err)
	}
	time.Sleep(deleteLag)
	if err := m.solve(c.t.Context(), other); status.Code(err) != codes.NotFound {
		c.t.Errorf("another replica, after the lag: %v", err)
	}
	c.putTerrain(deleter, 2)
	c.must(m.solve(c.t.Context(), other))
}

// namedMap swings a door through nginx, and looks at it through each replica.
func namedMap(c *cluster) {
	ctx, balanced := c.t.Context(), c.connect(c.balancer)
	revision, err := balanced.PutMap(ctx, &pb.PutMapRequest{Name: "hall", Grid: client.Rows("...", ".#.", "...")})
	c.must(err)
	_, err = balanced.Prepare(ctx, client.Named("hall", revision), nil, func(float64) {})
	c.must(err)
	want := func(replica *process, least uint64, cost float64) {
		result, err := c.connect(replica).Solve(ctx, &pb.SolveRequest{Grid: client.Named("hall", least), Query: client.Between(client.Cell(1, 0), client.Cell(1, 2))})
		if err != nil || result.GetCost() != cost || result.GetRevision() != revision {
			c.t.Errorf("%s: got %v and %v, want cost %v at revision %d", replica.address, result, err, cost, revision)
		}
	}
	swing := func(value byte) {
		revision, err = balanced.EditMap(ctx, &pb.EditMapRequest{Name: "hall", Edits: []*pb.Edit{client.Set(client.Cell(1, 1), value)}, IfRevision: &revision})
		c.must(err)
	}
	for value, cost := range []float64{4, 2, 3} {
		swing(byte(value))
		for _, replica := range c.replicas {
			want(replica, revision, cost)
		}
	}
	swing(0)
	time.Sleep(deleteLag)
	for _, replica := range c.replicas {
		want(replica, 0, 4)
	}
}

// savedIndex prepares a grid through one replica, and waits for another to use the index.
func savedIndex(c *cluster) {
	builder, other := c.connect(c.replicas[0]), c.connect(c.replicas[1])
	m := c.putTerrain(builder, 7)
	_, err := builder.PrepareGrid(c.t.Context(), m.id, nil)
	c.must(err)
	engine := func(through *client.Client) string {
		result, err := through.Solve(c.t.Context(), &pb.SolveRequest{Grid: byID(m), Query: client.Between(client.Cell(0, 0), client.Cell(side-1, side-1))})
		c.must(err)
		return result.GetStats().GetEngine()
	}
	cold := engine(other) // One search is too little to repay a build.
	time.Sleep(3 * time.Second)
	if got, want := engine(other), engine(builder); got != want {
		c.t.Errorf("the other replica went from %s to %s, want %s", cold, got, want)
	}
}

// failover stops and restarts each replica in turn.
func failover(c *cluster, through *client.Client, signal syscall.Signal, as form) {
	underLoad(c, through, as, func() {
		for _, replica := range c.replicas {
			time.Sleep(3 * time.Second) // Long enough for the last one to be back in use.
			replica.stop(signal)
			time.Sleep(500 * time.Millisecond)
			c.launch(replica)
		}
	})
}

// frozenReplica suspends a replica, whose connections stay open.
func frozenReplica(c *cluster) {
	through, frozen := c.connect(c.replicas[:]...), c.replicas[0].running.Process
	m := c.putTerrain(through, 6)
	defer func() { c.must(frozen.Signal(syscall.SIGCONT)) }()
	underLoad(c, through, inline, func() {
		time.Sleep(time.Second)
		c.must(frozen.Signal(syscall.SIGSTOP))
		c.eventually("the frozen replica is out of rotation", time.Minute, func(ctx context.Context) (err error) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			for calls := 0; calls < 30 && err == nil; calls++ {
				err = m.solve(ctx, through)
			}
			return err
		})
	})
}

// underLoad runs disturb during a load of checked calls, which must all succeed.
func underLoad(c *cluster, through *client.Client, as form, disturb func()) {
	const callers = 16
	m := c.putTerrain(through, 3)
	calls, stopCalls := context.WithTimeout(c.t.Context(), 2*time.Minute)
	defer stopCalls()
	load, stopLoad := context.WithCancel(calls)
	var running sync.WaitGroup
	defer running.Wait()
	defer stopLoad()
	times := make([][]time.Duration, callers)
	for i := range callers {
		running.Go(func() {
			for load.Err() == nil {
				began := time.Now()
				if err := m.solveAs(calls, through, as); err != nil {
					c.t.Errorf("a call failed: %v", err)
					return
				}
				times[i] = append(times[i], time.Since(began))
			}
		})
	}
	disturb()
	stopLoad()
	running.Wait()

	all := slices.Sorted(slices.Values(slices.Concat(times...)))
	if len(all) < callers {
		c.t.Fatalf("only %d calls were answered", len(all))
	}
	c.t.Logf("%d calls answered: median %v, p99 %v, slowest %v",
		len(all), all[len(all)/2], all[len(all)*99/100], all[len(all)-1])
}

func storeOutage(c *cluster) {
	ctx, replica := c.t.Context(), c.connect(c.replicas[0])
	cached, uncached := c.putTerrain(replica, 4), c.putTerrain(c.connect(c.replicas[1]), 5)
	c.must(cached.solve(ctx, replica))
	c.store.stop(syscall.SIGKILL)
	time.Sleep(deleteLag) // So that the replica tries to ask the store about its cached grid.

	began := time.Now()
	c.must(cached.solve(ctx, replica))
	c.t.Logf("the cached grid answered in %v", time.Since(began))
	began = time.Now()
	solveErr := uncached.solve(ctx, replica)
	c.t.Logf("another grid failed, with all its retries, in %v", time.Since(began))
	_, putErr := replica.PutGrid(ctx, client.Board(7, 7))
	for call, err := range map[string]error{
		"Solve":      solveErr,
		"PutGrid":    putErr,
		"DeleteGrid": replica.DeleteGrid(ctx, uncached.id),
	} {
		if status.Code(err) != codes.Unavailable {
			c.t.Errorf("%s: %v", call, err)
		}
	}

	c.launch(c.store)
	c.eventually("the store is back", 2*time.Minute, func(ctx context.Context) error { return uncached.solve(ctx, replica) })
}
