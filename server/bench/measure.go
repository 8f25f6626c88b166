package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"runtime"
	"slices"
	"syscall"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// A contender answers queries, and reports the CPU time that they took.
type contender struct {
	name string
	run  func(context.Context, *model, []query) (answers, error)
}

type answers struct {
	Costs   []float64 `json:"costs"`
	Seconds float64   `json:"seconds"`
}

var errInexpressible = errors.New("the library cannot express these rules")

// A report holds one workload's figures. Times of queries are means in µs.
type report struct {
	*workload
	queries               []query
	compiled              *pathfind.Map
	peers                 []float64 // NaN for errInexpressible
	named, cold, prepared float64
	coldEngine, index     string
	buildSeconds          float64
	peakBytes, indexBytes int64
}

func measure(ctx context.Context, load *workload, peers []contender) (*report, error) {
	m := load.model()
	r := &report{workload: load}
	log.Print(r.title())
	queries, err := load.solvableQueries(ctx, m)
	if err != nil {
		return nil, err
	}
	r.queries = queries
	// Slow searches get an even sample of the queries, from cheapest to dearest.
	byCost := slices.SortedFunc(slices.Values(queries), func(a, b query) int { return cmp.Compare(a.cost, b.cost) })
	sample := make([]query, min(load.sample, len(queries)))
	for i := range sample {
		sample[i] = byCost[(2*i+1)*len(byCost)/(2*len(sample))]
	}
	for _, peer := range peers {
		micros, err := clock(ctx, peer, m, sample)
		if err != nil && !errors.Is(err, errInexpressible) {
			return nil, err
		}
		r.peers = append(r.peers, micros)
	}
	return r, r.measureGridpath(ctx, m, queries, sample)
}

func (r *report) measureGridpath(ctx context.Context, m *model, queries, sample []query) error {
	compiled, err := pathfind.Compile(ctx, m.Grid, m.rules)
	if err != nil {
		return err
	}
	var engine string
	r.named, err = clock(ctx, gridpath(nil, pathfind.AStar, &engine), m, sample)
	if err != nil {
		return err
	}
	r.cold, err = clock(ctx, gridpath(nil, pathfind.Fastest, &r.coldEngine), m, queries)
	if err != nil {
		return err
	}
	host, began := &peakHost{Host: work.HostOf(ctx)}, cpuSeconds()
	index, err := compiled.Prepare(work.WithHost(ctx, host))
	if err != nil {
		return err
	}
	r.index, r.indexBytes, r.buildSeconds, r.peakBytes = cmp.Or(index.Name, "none"), index.Bytes, cpuSeconds()-began, host.peak
	if r.grows {
		r.compiled = compiled
	}
	r.prepared, err = clock(ctx, gridpath(compiled, pathfind.Fastest, &engine), m, queries)
	return err
}

// gridpath returns a contender that uses a compiled map or, given none, is timed
// compiling its own. It notes the engine that answered last.
func gridpath(compiled *pathfind.Map, algorithm pathfind.Algorithm, engine *string) contender {
	return contender{"gridpath", func(ctx context.Context, m *model, queries []query) (a answers, err error) {
		began := cpuSeconds()
		if compiled == nil {
			compiled, err = pathfind.Compile(ctx, m.Grid, m.rules)
			if err != nil {
				return a, err
			}
		}
		var result pathfind.Result
		for _, q := range queries {
			if err := compiled.SolveInto(ctx, &result, pathfind.Query{Start: q.Start, Goals: []pathfind.Cell{q.Goal}, Algorithm: algorithm}); err != nil {
				return a, err
			}
			a.Costs, *engine = append(a.Costs, result.Cost), result.Stats.Engine
		}
		a.Seconds = cpuSeconds() - began
		return a, nil
	}}
}

// clock returns a contender's µs a query, or NaN and an error unless it finds
// every cost.
func clock(ctx context.Context, c contender, m *model, queries []query) (float64, error) {
	runtime.GC() // so that nobody pays for another's garbage
	return check(ctx, c, m, queries)
}

func check(ctx context.Context, c contender, m *model, queries []query) (float64, error) {
	a, err := c.run(ctx, m, queries)
	if err != nil {
		return math.NaN(), fmt.Errorf("%s: %w", c.name, err)
	}
	// python-tcod has only whole-number costs, so its diagonal is a fraction near √2.
	const tolerance = 1e-7
	for i, q := range queries {
		if !(math.Abs(a.Costs[i]-q.cost) <= tolerance*q.cost) {
			return math.NaN(), fmt.Errorf("%s finds cost %v from %v to %v, and gridpath's cold engine %v", c.name, a.Costs[i], q.Start, q.Goal, q.cost)
		}
	}
	return 1e6 * a.Seconds / float64(len(queries)), nil
}

// each times a search that answers one query at a time.
func each(ctx context.Context, queries []query, solve func(start, goal pathfind.Cell) float64) (a answers, err error) {
	began := cpuSeconds()
	for i := 0; i < len(queries) && ctx.Err() == nil; i++ {
		a.Costs = append(a.Costs, solve(queries[i].Start, queries[i].Goal))
	}
	a.Seconds = cpuSeconds() - began
	return a, ctx.Err()
}

// cpuSeconds counts all threads, and so the garbage collector too.
func cpuSeconds() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// A peakHost notes the most memory that is reserved at once.
type peakHost struct {
	work.Host
	held, peak int64
}

func (m *peakHost) Reserve(bytes int64) error {
	m.held += bytes
	m.peak = max(m.peak, m.held)
	return nil
}

func (m *peakHost) Release(bytes int64) { m.held -= bytes }
