package service

import (
	"cmp"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fair"
	"example.com/gridpath/server/internal/reply"
	"example.com/gridpath/server/internal/request"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/solver"
)

// Workers claim queries in chunks that take about chunkTime: long enough to hide
// the cost of coordinating, and short enough for them to finish together.
const (
	chunkTime       = 500 * time.Microsecond
	maxChunkQueries = 64
)

// A batch is a SolveBatch call in progress.
type batch struct {
	*call
	req       *pb.SolveBatchRequest
	problem   *problem
	solver    *solver.Solver
	algorithm search.Algorithm
	unclaimed atomic.Int64 // the index of the next query to hand out
	out       *sequencer
}

func (c *call) solveBatch(req *pb.SolveBatchRequest) error {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return err
	}
	b := &batch{call: c, req: req, problem: p}
	b.algorithm, err = request.Options(req.Options, p.grid)
	if err := cmp.Or(request.CheckQueries(req.Queries, p.grid), err); err != nil {
		return err
	}
	if b.solver, err = c.compile(p, false); err != nil {
		return err
	}
	if err := c.meter.Reserve(streamBytes + maxParkedBytes); err != nil {
		return err
	}

	workers := min(c.scheduler.Cores(), len(req.Queries))
	err = b.run(0, workers)
	if workers > 1 && isTooLarge(err) {
		// Searches that do not fit side by side may still fit one at a time.
		err = b.run(b.out.sent, 1)
	}
	return err
}

// run answers the queries from first on.
func (b *batch) run(first, workers int) error {
	group, ctx := errgroup.WithContext(b.ctx)
	b.unclaimed.Store(int64(first))
	b.out = newSequencer(ctx, b.call, first, len(b.req.Queries))
	for range workers {
		group.Go(func() error {
			meter := b.meter.Fork(ctx)
			defer meter.Close()
			return safely(func() error { return b.work(meter) })
		})
	}
	return b.meter.Idle(group.Wait)
}

func (b *batch) work(meter *fair.Meter) error {
	session := b.newSession(meter, b.problem, b.solver, b.req.Options)
	defer session.close()
	for size := 1; ; {
		first := int(b.unclaimed.Add(int64(size))) - size
		if first >= len(b.req.Queries) {
			return nil
		}
		if err := meter.Check(); err != nil {
			return err
		}
		began := time.Now()
		if err := b.solveChunk(meter, session, first, min(first+size, len(b.req.Queries))); err != nil {
			return err
		}
		if time.Since(began) < chunkTime {
			size = min(2*size, maxChunkQueries)
		} else {
			size = (size + 1) / 2
		}
		b.prepareIfWorthwhile(b.problem)
	}
}

func (b *batch) solveChunk(meter *fair.Meter, session *session, first, end int) error {
	var query search.Query
	results := &session.results
	results.Encoded = results.Encoded[:0]
	for i := first; i < end; i++ {
		before := len(results.Encoded)
		query = request.Query(b.req.Queries[i], query.Goals)
		if err := session.answer(reply.InBatch, &query, b.algorithm); err != nil {
			return err
		}
		if before > 0 && len(results.Encoded) > messageBytes {
			// Cutting before the newest result lets a long one travel alone.
			if err := b.out.put(meter, piece{first, i, results.Encoded[:before]}); err != nil {
				return err
			}
			first, results.Encoded = i, append(results.Encoded[:0], results.Encoded[before:]...)
		}
	}
	return b.out.put(meter, piece{first, end, results.Encoded})
}
