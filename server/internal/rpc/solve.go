package rpc

import (
	"cmp"
	"math"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/reply"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// A questionRequest asks for one path: it is a Solve's or a Trace's.
type questionRequest interface {
	GetGrid() *pb.Grid
	GetRules() *pb.Rules
	GetQuery() *pb.Query
	GetOptions() *pb.Options
}

// A question is such a request, read and compiled.
type question struct {
	problem *catalog.Problem
	query   pathfind.Query
	results reply.Results
}

func (c *call) readQuestion(req questionRequest, unnamed pathfind.Algorithm) (*question, error) {
	p, err := c.readProblem(req.GetGrid(), req.GetRules())
	if err != nil {
		return nil, err
	}
	query, err := pathfindpb.Query(req.GetQuery(), req.GetOptions(), p.Outline)
	if err := cmp.Or(err, request.CheckOutput(req.GetOptions(), p.Outline)); err != nil {
		return nil, err
	}
	query.Algorithm = cmp.Or(query.Algorithm, unnamed)
	m, err := c.compileFor(req.GetOptions(), p, c.catalog.Brief(p, &query))
	return &question{p, query, reply.Results{Meter: c.meter, Map: m, Revision: p.Revision, Options: req.GetOptions()}}, err
}

func (c *call) solve(req *pb.SolveRequest) (*pb.SolveResponse, error) {
	q, err := c.readQuestion(req, pathfind.Fastest)
	if err != nil {
		return nil, err
	}
	result, err := q.results.Map.Solve(c.ctx, q.query)
	c.counters.countSearch(result.Stats, err == nil)
	c.catalog.PrepareIfWorthwhile(q.problem)
	if err != nil {
		return nil, err
	}
	if err := q.results.Add(reply.InSolve, &q.query, &result); err != nil {
		return nil, err
	}
	return reply.Wrap(&pb.SolveResponse{}, q.results.Encoded), nil
}

func (c *call) trace(req *pb.TraceRequest) error {
	if req.BatchSize < 0 {
		return fault.Invalid("batch_size", "is %d, but must be at least 1; leave it out to let the server choose", req.BatchSize)
	}
	q, err := c.readQuestion(req, pathfind.AStar)
	if err != nil {
		return err
	}
	if err := c.meter.Reserve(streamBytes); err != nil {
		return err
	}
	m, moves := q.results.Map, reply.ListMoves(q.problem.Rules, q.problem.Outline)
	started := &pb.TraceStarted{Width: int32(m.Width()), Height: int32(m.Height()), Algorithm: pb.Algorithm(q.query.Algorithm), Moves: moves.Offsets}
	if err := c.send(&pb.TraceResponse{Event: &pb.TraceResponse_Started{Started: started}}); err != nil {
		return err
	}
	batch := expansionBatch{call: c, moves: moves, limit: cmp.Or(int(req.BatchSize), math.MaxInt)}
	result, err := m.Trace(c.ctx, q.query, batch.add)
	c.counters.countSearch(result.Stats, err == nil)
	if err != nil {
		return err
	}
	if err := cmp.Or(batch.flush(), q.results.Add(reply.InTrace, &q.query, &result)); err != nil {
		return err
	}
	return c.send(reply.Wrap(&pb.TraceResponse{}, q.results.Encoded))
}

// An expansionBatch sends from the search's own goroutine, so a slow reader slows
// the search and nothing piles up.
type expansionBatch struct {
	call         *call
	moves        *reply.MoveList
	limit, count int
	encoded      []byte
}

func (b *expansionBatch) add(e *pathfind.Expansion) error {
	b.encoded = reply.AppendExpansion(b.encoded, e, b.moves)
	b.count++
	if b.count < b.limit && len(b.encoded) < messageBytes {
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
	return b.call.send(&pb.TraceResponse{Event: &pb.TraceResponse_Batch{Batch: batch}})
}
