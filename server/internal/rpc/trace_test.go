package rpc_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/rpc"
)

// A recording is a whole trace, with what is needed to judge it.
type recording struct {
	*enginetest.Problem
	query      route.Query
	req        *pb.TraceRequest
	messages   []*pb.TraceResponse
	expansions []*pb.Expansion
	solved     *pb.Result
}

func (r *recording) started() *pb.TraceStarted    { return r.messages[0].GetStarted() }
func (r *recording) batches() []*pb.TraceResponse { return r.messages[1 : len(r.messages)-1] }
func (r *recording) result() *pb.Result           { return r.messages[len(r.messages)-1].GetResult() }
func (r *recording) uses(a pb.Algorithm) bool     { return r.started().Algorithm == a }

// everyStep checks each expansion after the first, with its predecessor and parent.
func (r *recording) everyStep(holds func(e, previous, parent *pb.Expansion) bool) bool {
	for i := 1; i < len(r.expansions); i++ {
		e := r.expansions[i]
		if e.ParentStep < 1 || int(e.ParentStep) > i || !holds(e, r.expansions[i-1], r.expansions[e.ParentStep-1]) {
			return false
		}
	}
	return true
}

func (r *recording) stateOf(e *pb.Expansion) naive.State {
	s := naive.State{At: readCell(e), Run: int(e.Run)}
	if e.Move == nil {
		s.Heading = r.query.StartHeading
	} else if int(*e.Move) < len(r.Rules.Moves) {
		s.Heading = r.Rules.Moves[*e.Move].Offset
	}
	return s
}

// take follows the move or link with a number.
func (r *recording) take(from naive.State, number int) (naive.State, float64) {
	if number >= len(r.Rules.Moves) {
		return r.Naive.Link(from, number-len(r.Rules.Moves))
	}
	return r.Naive.Move(from, r.Rules.Moves[number].Offset)
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, b) }

var tracePromises = map[string]func(r *recording) bool{
	"one started, then batches, then one result": func(r *recording) bool {
		return r.started() != nil && r.result() != nil &&
			!slices.ContainsFunc(r.batches(), func(m *pb.TraceResponse) bool { return m.GetBatch() == nil })
	},
	"started gives the size, the algorithm and the moves": func(r *recording) bool {
		s := r.started()
		return int(s.Width) == r.Grid.Width && int(s.Height) == r.Grid.Height &&
			s.Algorithm == max(r.req.Options.Algorithm, pb.Algorithm_ALGORITHM_A_STAR) &&
			slices.EqualFunc(s.Moves, r.Rules.Moves, func(o *pb.Offset, m grid.Move) bool { return readOffset(o) == m.Offset })
	},
	"no batch is empty or longer than batch_size": func(r *recording) bool {
		return !slices.ContainsFunc(r.batches(), func(m *pb.TraceResponse) bool {
			count := int32(len(m.GetBatch().GetExpansions()))
			return count == 0 || r.req.BatchSize > 0 && count > r.req.BatchSize
		})
	},
	"steps count from 1": func(r *recording) bool {
		return (len(r.expansions) == 0 || r.expansions[0].Step == 1) &&
			r.everyStep(func(e, previous, _ *pb.Expansion) bool { return e.Step == previous.Step+1 })
	},
	"the start comes first, with no move, cost or parent": func(r *recording) bool {
		if len(r.expansions) == 0 {
			return r.result().Cost == nil
		}
		first := r.expansions[0]
		return readCell(first) == r.query.Start && first.Move == nil && first.Cost == 0 && first.ParentStep == 0
	},
	"a state is one legal move from its parent, at that move's price": func(r *recording) bool {
		return r.everyStep(func(e, _, parent *pb.Expansion) bool {
			next, price := r.take(r.stateOf(parent), int(*e.Move))
			return readCell(e) == next.At && near(e.Cost, parent.Cost+price)
		})
	},
	"a state was discovered by its parent": func(r *recording) bool {
		return r.everyStep(func(e, _, parent *pb.Expansion) bool {
			return slices.ContainsFunc(parent.Discovered, func(d *pb.Discovery) bool {
				return readCell(d) == readCell(e) && d.Move == *e.Move && d.Run == e.Run && near(d.Cost, e.Cost)
			})
		})
	},
	"cost plus estimate never falls, except under BFS": func(r *recording) bool {
		return r.uses(pb.Algorithm_ALGORITHM_BFS) || r.everyStep(func(e, previous, _ *pb.Expansion) bool {
			return e.Cost+e.Estimate >= (previous.Cost+previous.Estimate)*(1-1e-9)
		})
	},
	"BFS is first in, first out": func(r *recording) bool {
		return !r.uses(pb.Algorithm_ALGORITHM_BFS) ||
			r.everyStep(func(e, previous, _ *pb.Expansion) bool { return e.ParentStep >= previous.ParentStep })
	},
	"only A* estimates": func(r *recording) bool {
		return r.uses(pb.Algorithm_ALGORITHM_A_STAR) || !slices.ContainsFunc(r.expansions, func(e *pb.Expansion) bool { return e.Estimate != 0 })
	},
	"frontier_size counts the distinct states waiting": frontierSizesHold,
	"nothing is dropped": func(r *recording) bool { return len(r.expansions) == int(r.result().Stats.Expanded) },
	"the goal's own expansion is included": func(r *recording) bool {
		path := r.result().Path
		return r.result().Outcome != pb.Outcome_OUTCOME_FOUND ||
			slices.ContainsFunc(r.expansions, func(e *pb.Expansion) bool { return readCell(e) == readCell(path[len(path)-1]) })
	},
	"the result is Solve's with the same algorithm": func(r *recording) bool {
		r.result().Stats.Duration, r.solved.Stats.Duration = nil, nil
		return proto.Equal(r.result(), r.solved)
	},
}

func frontierSizesHold(r *recording) bool {
	type state struct {
		grid.Cell
		move, run int32
	}
	stateOf := func(at grid.Cell, move, run int32) state {
		if !r.Rules.Turns.Matter() {
			move = 0
		}
		return state{at, move, run}
	}
	waiting := map[state]bool{}
	for _, e := range r.expansions {
		delete(waiting, stateOf(readCell(e), e.GetMove(), e.Run))
		for _, d := range e.Discovered {
			waiting[stateOf(readCell(d), d.Move, d.Run)] = true
		}
		if len(waiting) != int(e.FrontierSize) {
			return false
		}
	}
	return true
}

func TestTracesKeepEveryPromise(t *testing.T) {
	h := start(t, rpc.Config{})
	runProblems(t, 150, func(p *enginetest.Problem) {
		r := &recording{Problem: p, query: p.Query()}
		req := &pb.SolveRequest{
			Grid: gridMessage(p), Rules: rulesMessage(p), Query: queryMessage(r.query),
			Options: &pb.Options{Algorithm: pb.Algorithm(p.Rand.IntN(len(pb.Algorithm_name)))},
		}
		r.req = traceOf(req, enginetest.Pick(p.Rand, 0, 1, 7, 500))
		r.messages = must(readAll(h.Trace(h.ctx, r.req)))
		for _, message := range r.messages {
			r.expansions = append(r.expansions, message.GetBatch().GetExpansions()...)
		}
		req.Options = &pb.Options{Algorithm: r.started().Algorithm}
		r.solved = must(h.Solve(h.ctx, req)).Result
		for promise, holds := range tracePromises {
			if !holds(r) {
				p.Errorf("broken: %s", promise)
			}
		}
	})
}

func TestNoTraceMessageExceedsOneMiB(t *testing.T) {
	h := start(t, rpc.Config{})
	messages := must(readAll(h.Trace(h.ctx, traceOf(flood(250), math.MaxInt32), grpc.MaxCallRecvMsgSize(1<<20))))
	if got := messages[len(messages)-1].GetResult().GetStats().GetExpanded(); got != 250*250 {
		t.Errorf("%d expansions, want %d", got, 250*250)
	}
}

func TestCancellingAtEveryStepOfATraceLeaksNothing(t *testing.T) {
	h := start(t, rpc.Config{})
	// Small windows keep the server within a few hundred steps of the reader.
	client := pb.NewGridPathServiceClient(h.dial(grpc.WithStaticStreamWindowSize(64 << 10)))
	for _, side := range []int{6, 1000} {
		for steps := range 6*6 + 3 {
			ctx, cancel := context.WithCancel(h.ctx)
			stream := must(client.Trace(ctx, traceOf(flood(side), 1)))
			for range steps {
				must(stream.Recv())
			}
			cancel()
			if _, err := readAll(stream, nil); side > 6 {
				wantCode(t, err, codes.Canceled)
			}
			h.awaitIdle()
		}
	}
}

func TestASlowReaderSlowsTheSearch(t *testing.T) {
	h := start(t, rpc.Config{})
	ctx, cancel := context.WithCancel(h.ctx)
	defer cancel()
	stream := must(pb.NewGridPathServiceClient(h.dial(grpc.WithStaticStreamWindowSize(64<<10))).Trace(ctx, traceOf(flood(1000), 0)))
	must(stream.Recv())
	// The same search, begun later, ends while the unread one is held back.
	h.solve(flood(1000))
	cancel()
	h.awaitIdle()
	if ahead := h.service.Stats().Expansions - 1000*1000; ahead > 20_000 {
		t.Errorf("the search ran %d expansions ahead of its reader", ahead)
	}
}
