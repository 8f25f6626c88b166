package service

import (
	"cmp"
	"math"
	"time"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/reply"
	"example.com/gridpath/server/internal/request"
	"example.com/gridpath/server/internal/search"
)

// A question is a request for one path: a Solve or a Trace.
type question interface {
	GetGrid() *pb.Grid
	GetRules() *pb.Rules
	GetQuery() *pb.Query
	GetOptions() *pb.Options
}

func (c *call) readQuestion(req question) (*problem, search.Query, search.Algorithm, error) {
	p, err := c.readProblem(req.GetGrid(), req.GetRules())
	if err != nil {
		return nil, search.Query{}, 0, err
	}
	algorithm, err := request.Options(req.GetOptions(), p.grid)
	if err := cmp.Or(request.CheckQuery(req.GetQuery(), p.grid), err); err != nil {
		return nil, search.Query{}, 0, err
	}
	return p, request.Query(req.GetQuery(), nil), algorithm, nil
}

func (c *call) solve(req *pb.SolveRequest) (*pb.SolveResponse, error) {
	p, query, algorithm, err := c.readQuestion(req)
	if err != nil {
		return nil, err
	}
	solver, err := c.compile(p, c.looksShort(p, &query, algorithm))
	if err != nil {
		return nil, err
	}
	session := c.newSession(c.meter, p, solver, req.Options)
	defer session.close()
	if err := session.answer(reply.InSolve, &query, algorithm); err != nil {
		return nil, err
	}
	return reply.Wrap(&pb.SolveResponse{}, session.results.Encoded), nil
}

func (c *call) trace(req *pb.TraceRequest) error {
	if req.BatchSize < 0 {
		return request.Invalid("batch_size", "is %d, but must be at least 1; leave it out to let the server choose", req.BatchSize)
	}
	p, query, algorithm, err := c.readQuestion(req)
	if err != nil {
		return err
	}
	algorithm = cmp.Or(algorithm, search.AStar)
	solver, err := c.compile(p, c.looksShort(p, &query, algorithm))
	if err != nil {
		return err
	}
	if err := c.meter.Reserve(streamBytes); err != nil {
		return err
	}
	session := c.newSession(c.meter, p, solver, req.Options)
	defer session.close()

	started := &pb.TraceStarted{
		Width:     int32(p.grid.Width),
		Height:    int32(p.grid.Height),
		Algorithm: cmp.Or(req.Options.GetAlgorithm(), pb.Algorithm_ALGORITHM_A_STAR),
		Moves:     reply.Offsets(p.rules.Moves),
	}
	if err := c.send(c.meter, &pb.TraceResponse{Event: &pb.TraceResponse_Started{Started: started}}); err != nil {
		return err
	}
	batch := expansionBatch{call: c, limit: cmp.Or(int(req.BatchSize), math.MaxInt)}
	began := time.Now()
	result, err := session.Trace(query, algorithm, batch.add)
	if err != nil {
		return err
	}
	if err := cmp.Or(batch.flush(), session.record(reply.InTrace, &query, &result, began)); err != nil {
		return err
	}
	return c.send(c.meter, reply.Wrap(&pb.TraceResponse{}, session.results.Encoded))
}

// An expansionBatch sends from the search's own goroutine, so a slow reader slows
// the search and nothing piles up.
type expansionBatch struct {
	call         *call
	limit, count int
	encoded      []byte
}

func (b *expansionBatch) add(e *search.Expansion) error {
	b.encoded = reply.AppendExpansion(b.encoded, e)
	if b.count++; b.count < b.limit && len(b.encoded) < messageBytes {
		return nil
	}
	return b.flush()
}

func (b *expansionBatch) flush() error {
	if b.count == 0 {
		return nil
	}
	batch := reply.Wrap(&pb.ExpansionBatch{}, b.encoded)
	b.encoded, b.count = b.encoded[:0], 0
	return b.call.send(b.call.meter, &pb.TraceResponse{Event: &pb.TraceResponse_Batch{Batch: batch}})
}
