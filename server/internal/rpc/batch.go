package rpc

import (
	"cmp"
	"time"
	"unsafe"

	"google.golang.org/grpc/mem"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/rpc/reply"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// sendInterval is how often a slow batch shows progress.
const sendInterval = 50 * time.Millisecond

func (c *call) solveBatch(req *pb.SolveBatchRequest) error {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return err
	}
	const queryBytes = int64(unsafe.Sizeof(pathfind.Query{}) + unsafe.Sizeof(pathfind.Cell{}))
	if err := c.meter.Reserve(streamBytes + queryBytes*int64(len(req.Queries))); err != nil {
		return err
	}
	queries, err := pathfindpb.Queries(req.Queries, req.Options, p.Outline)
	if err := cmp.Or(err, request.CheckOutput(req.Options, p.Outline)); err != nil {
		return err
	}
	p.Queries = len(queries)
	m, err := c.compileFor(req.Options, p, false)
	if err != nil {
		return err
	}

	out := resultStream{call: c, problem: p, results: reply.Results{Meter: c.meter, Map: m, Revision: p.Revision, Options: req.Options}, lastSend: time.Now()}
	// Growing a buffer anew for each small batch costs more than encoding into it.
	buffer := mem.DefaultBufferPool().Get(messageBytes)
	defer mem.DefaultBufferPool().Put(buffer)
	out.results.Encoded = (*buffer)[:0]
	var result pathfind.Result
	for i, err := range m.BatchInto(c.ctx, &result, queries) {
		if err != nil {
			return err
		}
		c.counters.countSearch(result.Stats, true)
		if err := out.add(i, &queries[i], &result); err != nil {
			return err
		}
	}
	return out.send(len(queries), len(out.results.Encoded))
}

// A resultStream gathers a batch's results into messages.
type resultStream struct {
	call    *call
	problem *catalog.Problem
	// results holds those from the index sent on.
	results  reply.Results
	sent     int
	lastSend time.Time
}

func (s *resultStream) add(index int, query *pathfind.Query, result *pathfind.Result) error {
	before := len(s.results.Encoded)
	if err := s.results.Add(reply.InBatch, query, result); err != nil {
		return err
	}
	switch {
	case time.Since(s.lastSend) >= sendInterval && len(s.results.Encoded) <= messageBytes:
		return s.send(index+1, len(s.results.Encoded))
	case len(s.results.Encoded) > messageBytes:
		// Cutting before the newest result lets a long one travel alone.
		return s.send(index, before)
	}
	return nil
}

// send sends the results up to an index, which take so many bytes.
func (s *resultStream) send(end, bytes int) error {
	s.call.catalog.PrepareIfWorthwhile(s.problem)
	if end == s.sent {
		return nil
	}
	encoded := s.results.Encoded
	if err := s.call.send(reply.Wrap(&pb.SolveBatchResponse{FirstIndex: int32(s.sent)}, encoded[:bytes])); err != nil {
		return err
	}
	s.results.Encoded, s.sent, s.lastSend = encoded[:copy(encoded, encoded[bytes:])], end, time.Now()
	return nil
}
