package pathfind

import (
	"context"
	"slices"
	"sync"
	"time"
	"unsafe"

	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

const (
	// Workers claim queries in chunks that take about chunkTime: long enough to hide the
	// cost of coordinating, and short enough for them to finish together. A batch that is
	// over within soloTime is not worth waking other cores for.
	chunkTime       = 500 * time.Microsecond
	soloTime        = 2 * time.Millisecond
	maxChunkQueries = 64
	// A chunk ends early at maxChunkBytes, and maxParkedBytes bounds those that wait
	// behind a slower query, or for the caller.
	maxChunkBytes  = 48 << 10
	maxParkedBytes = 1 << 20
)

// A chunk holds the results of consecutive queries.
type chunk struct {
	first   int
	results []Result
	legs    []Leg
	points  []Point
}

var spareChunks = sync.Pool{New: func() any { return new(chunk) }}

func newChunk(first int) *chunk {
	c := spareChunks.Get().(*chunk)
	*c = chunk{first, c.results[:0], c.legs[:0], c.points[:0]}
	return c
}

func (c *chunk) recycle() {
	if cap(c.legs)*route.LegBytes+cap(c.points)*route.PointBytes <= 4*maxChunkBytes {
		clear(c.results)
		spareChunks.Put(c)
	}
}

func (c *chunk) bytes() int {
	return len(c.results)*int(unsafe.Sizeof(Result{})) + len(c.legs)*route.LegBytes + len(c.points)*route.PointBytes
}

// A crew answers a batch. The caller's goroutine works like the others, and alone
// delivers the results.
type crew struct {
	m       *Map
	queries []Query
	ctx     context.Context
	fail    context.CancelCauseFunc
	// alike is each worker's share of the queries, if all have an end in common.
	alike int

	mu      sync.Mutex
	changed sync.Cond
	// The queries from unclaimed on have no worker yet, and wanted is the next to deliver.
	unclaimed, wanted int
	parked            map[int]*chunk // by first
	parkedBytes       int
}

// A worker has claimed the queries from next up to end.
type worker struct {
	*session
	host            work.Host
	chunks          work.Account
	next, end, size int
}

func runCrew(ctx context.Context, m *Map, queries []Query, cores int, deliver func(*Result) bool) (err error) {
	host := work.HostOf(ctx)
	c := &crew{m: m, queries: queries, parked: map[int]*chunk{}}
	if haveAnEndInCommon(queries) {
		c.alike = len(queries) / max(cores, 1)
	}
	c.changed.L = &c.mu
	c.ctx, c.fail = context.WithCancelCause(ctx)
	if cores > 1 {
		if err := host.Reserve(maxParkedBytes); err != nil {
			return err
		}
		defer host.Release(maxParkedBytes)
	}
	defer c.startHelpers(host, cores-1)()
	return c.work(ctx, host, deliver)
}

func haveAnEndInCommon(queries []Query) bool {
	return !slices.ContainsFunc(queries, func(q Query) bool { return q.Start != queries[0].Start }) ||
		!slices.ContainsFunc(queries, func(q Query) bool { return !slices.Equal(q.Goals, queries[0].Goals) })
}

// startHelpers starts more workers after soloTime. The function that it returns ends them.
func (c *crew) startHelpers(host work.Host, count int) (stop func()) {
	var running sync.WaitGroup
	running.Add(1)
	timer := time.AfterFunc(soloTime, func() {
		defer running.Done()
		context.AfterFunc(c.ctx, func() { c.update(func() {}) })
		for range count {
			running.Go(func() { c.help(host) })
		}
	})
	return func() {
		c.fail(nil)
		if !timer.Stop() {
			_ = host.Idle(func() error { running.Wait(); return nil })
		}
	}
}

func (c *crew) help(lender work.Host) {
	err := work.Safely(func() error {
		return lender.Lend(c.ctx, func(host work.Host) error {
			ctx := c.ctx
			if _, hosted := work.Hosted(ctx); hosted {
				ctx = work.WithHost(ctx, host)
			}
			return c.work(ctx, host, nil)
		})
	})
	if err != nil {
		c.fail(err)
	}
}

// work answers chunks until none is left. If deliver is set, it goes on until that has
// had every result, or returns false.
func (c *crew) work(ctx context.Context, host work.Host, deliver func(*Result) bool) (err error) {
	w := &worker{session: c.m.openSession(ctx), host: host, chunks: work.Account{Meter: host}, size: 1}
	defer w.chunks.Close()
	defer func() { c.m.closeSession(w.session, err) }()
	w.Foresee(c.alike)
	defer w.Foresee(0)
	for {
		next, isReady, err := c.await(w, deliver != nil)
		if next == nil {
			return err
		}
		if !isReady {
			if err := c.answer(w, next); err != nil {
				return err
			}
			continue
		}
		for i := range next.results {
			if !deliver(&next.results[i]) {
				return nil
			}
		}
		c.update(func() { c.wanted, c.parkedBytes = c.wanted+len(next.results), c.parkedBytes-next.bytes() })
		next.recycle()
	}
}

// await returns a chunk that is ready to deliver, or an empty one to fill, or nil at the end.
func (c *crew) await(w *worker, delivers bool) (next *chunk, isReady bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.ctx.Err() == nil {
		if ready := c.parked[c.wanted]; ready != nil && delivers {
			delete(c.parked, c.wanted)
			return ready, true, nil
		}
		if w.next == w.end {
			w.next, w.end = c.unclaimed, min(c.unclaimed+w.size, len(c.queries))
			c.unclaimed = w.end
		}
		switch claimed := w.next < w.end; {
		case claimed && (c.parkedBytes < maxParkedBytes || w.next == c.wanted):
			return newChunk(w.next), false, nil
		case !claimed && (!delivers || c.wanted == len(c.queries)):
			return nil, false, nil
		}
		_ = w.host.Idle(func() error { c.changed.Wait(); return nil })
	}
	return nil, false, context.Cause(c.ctx)
}

// answer fills a chunk with some of a worker's queries, and parks it.
func (c *crew) answer(w *worker, filling *chunk) error {
	if err := w.host.Check(); err != nil {
		return err
	}
	var took time.Duration
	for ; w.next < w.end && filling.bytes() < maxChunkBytes; w.next++ {
		result, err := w.answer(&c.queries[w.next], nil)
		if err != nil {
			return err
		}
		// If the legs or points move to grow, earlier results keep the old ones.
		filling.legs = append(filling.legs, result.Path.Legs...)
		result.Path.Legs = filling.legs[len(filling.legs)-len(result.Path.Legs):]
		filling.points = append(filling.points, result.Points...)
		result.Points = filling.points[len(filling.points)-len(result.Points):]
		filling.results, took = append(filling.results, result), took+result.Stats.Duration
	}
	if took < chunkTime {
		w.size = min(2*w.size, maxChunkQueries)
	} else {
		w.size = (w.size + 1) / 2
	}
	bytes := filling.bytes()
	c.update(func() { c.parked[filling.first], c.parkedBytes = filling, c.parkedBytes+bytes })
	return w.chunks.Cover(int64(bytes))
}

func (c *crew) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed.Broadcast()
}
