package rpc_test

import (
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
	"example.com/gridpath/server/internal/rpc/request"
)

func batchResults(tb testing.TB, messages []*pb.SolveBatchResponse) (results []*pb.Result) {
	tb.Helper()
	for _, message := range messages {
		if int(message.FirstIndex) != len(results) || len(message.Results) == 0 {
			tb.Fatalf("%d results from index %d follow %d", len(message.Results), message.FirstIndex, len(results))
		}
		results = append(results, message.Results...)
	}
	return results
}

func joinField(tb testing.TB, bands []*pb.SolveFieldResponse) *pb.SolveFieldResponse {
	tb.Helper()
	field := &pb.SolveFieldResponse{Width: bands[0].Width, MoveList: bands[0].MoveList}
	for _, band := range bands {
		if int(band.FirstRow*band.Width) != len(field.Costs) || len(band.Costs)%int(field.Width) != 0 {
			tb.Fatalf("%d costs from row %d follow %d", len(band.Costs), band.FirstRow, len(field.Costs))
		}
		field.Costs, field.Moves = append(field.Costs, band.Costs...), append(field.Moves, band.Moves...)
	}
	return field
}

func TestTheLargestBatchKeepsItsOrderBehindASlowQuery(t *testing.T) {
	h := start(t, rpc.Config{})
	slow := flood(700)
	req := &pb.SolveBatchRequest{Grid: slow.Grid, Options: slow.Options, Queries: []*pb.Query{slow.Query}}
	for i := 1; i < request.MaxBatchQueries; i++ {
		req.Queries = append(req.Queries, between(0, 0, 0, i%3))
	}
	results := batchResults(t, must(readAll(h.SolveBatch(h.ctx, req, grpc.MaxCallRecvMsgSize(1<<20)))))
	if len(results) != len(req.Queries) {
		t.Fatalf("%d results for %d queries", len(results), len(req.Queries))
	}
	for i, result := range results {
		if goal := req.Queries[i].Goal; result.GetCost() != float64(goal.Row+goal.Col) {
			t.Fatalf("result %d is %v, for a goal at %v", i, result, goal)
		}
	}
}

func TestLongResultsOfABatchTravelApart(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveBatchRequest{Grid: board(65536, 1)}
	for i := range 200 {
		req.Queries = append(req.Queries, between(0, 0, 0, 1))
		if i > 150 && i%10 < 2 {
			req.Queries[i].Goal.Col = 65535
		}
	}
	messages := must(readAll(h.SolveBatch(h.ctx, req, grpc.MaxCallRecvMsgSize(500_000))))
	for i, result := range batchResults(t, messages) {
		if want := int(req.Queries[i].Goal.Col) + 1; len(result.Path) != want {
			t.Errorf("path %d has %d cells, want %d", i, len(result.Path), want)
		}
	}
}

func TestABatchThatFitsOneSearchAtATimeIsAnswered(t *testing.T) {
	one := flood(600)
	for budget := int64(4 << 20); ; budget += budget / 4 {
		h := start(t, rpc.Config{MemoryBudget: budget})
		if _, err := readAll(h.SolveBatch(h.ctx, &pb.SolveBatchRequest{Grid: one.Grid, Options: one.Options, Queries: []*pb.Query{one.Query}})); err != nil {
			wantCode(t, err, codes.ResourceExhausted)
			continue
		}
		req := &pb.SolveBatchRequest{Grid: one.Grid, Options: one.Options, Queries: []*pb.Query{one.Query, one.Query, one.Query}}
		if results := batchResults(t, must(readAll(h.SolveBatch(h.ctx, req)))); len(results) != 3 || results[2].GetCost() != 2*599 {
			t.Errorf("got %v", results)
		}
		return
	}
}

func TestADefaultClientReadsTheLargestMatrix(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveMatrixRequest{Grid: board(500, 1)}
	for col := range 500 {
		req.Sources, req.Targets = append(req.Sources, cell(0, col)), append(req.Targets, cell(0, 499-col))
	}
	costs := must(h.SolveMatrix(h.ctx, req)).Costs
	if len(costs) != request.MaxMatrixEntries || costs[0] != 499 || costs[500+497] != 1 {
		t.Errorf("%d costs, with %v and %v", len(costs), costs[0], costs[500+497])
	}
}

func TestTheWidestFieldComesInBandsUnderOneMiB(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveFieldRequest{Grid: board(65536, 3), Origins: []*pb.Cell{cell(0, 0)}, IncludeMoves: true}
	field := joinField(t, must(readAll(h.SolveField(h.ctx, req, grpc.MaxCallRecvMsgSize(1<<20)))))
	if len(field.Costs) != 3*65536 || len(field.Moves) != 3*65536 || field.Costs[3*65536-1] != 65537 || field.Moves[0] != -1 {
		t.Errorf("%d costs and %d moves, or wrong ones", len(field.Costs), len(field.Moves))
	}
}
