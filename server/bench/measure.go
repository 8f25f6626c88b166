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

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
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
	meter := &peakMeter{Meter: work.Unlimited(ctx)}
	s, err := solver.Compile(meter, m.Grid, m.rules)
	if err != nil {
		return err
	}
	var engine string
	if r.named, err = clock(ctx, gridpath(nil, search.AStar, &engine), m, sample); err != nil {
		return err
	}
	if r.cold, err = clock(ctx, gridpath(nil, search.Fastest, &r.coldEngine), m, queries); err != nil {
		return err
	}
	began := cpuSeconds()
	if r.index, r.indexBytes, err = s.Prepare(meter); err != nil {
		return err
	}
	r.buildSeconds, r.peakBytes = cpuSeconds()-began, meter.peak
	r.prepared, err = clock(ctx, gridpath(s, search.Fastest, &engine), m, queries)
	return err
}

// gridpath returns a contender that uses a solver or, given none, is timed
// compiling its own. It notes the engine that answered last.
func gridpath(s *solver.Solver, algorithm search.Algorithm, engine *string) contender {
	return contender{"gridpath", func(ctx context.Context, m *model, queries []query) (a answers, err error) {
		meter, began := work.Unlimited(ctx), cpuSeconds()
		if s == nil {
			if s, err = solver.Compile(meter, m.Grid, m.rules); err != nil {
				return a, err
			}
		}
		session := s.NewSession(meter)
		defer session.Close()
		for _, q := range queries {
			result, err := session.Solve(q.asSearch(), algorithm)
			if err != nil {
				return a, err
			}
			a.Costs, *engine = append(a.Costs, result.Cost), result.Engine
		}
		a.Seconds = cpuSeconds() - began
		return a, nil
	}}
}

// clock returns a contender's µs a query, or NaN and an error unless it finds
// every cost.
func clock(ctx context.Context, c contender, m *model, queries []query) (float64, error) {
	runtime.GC() // so that nobody pays for another's garbage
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
func each(ctx context.Context, queries []query, solve func(start, goal grid.Cell) float64) (a answers, err error) {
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

type peakMeter struct {
	work.Meter
	held, peak int64
}

func (m *peakMeter) Reserve(bytes int64) error {
	m.held += bytes
	m.peak = max(m.peak, m.held)
	return nil
}

func (m *peakMeter) Release(bytes int64) { m.held -= bytes }
