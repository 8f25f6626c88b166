package rpc_test

import (
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func TestSmoothingSendsPointsInEveryPathFormat(t *testing.T) {
	h := start(t, rpc.Config{})
	for format, cells := range map[pb.PathFormat]int{pb.PathFormat_PATH_FORMAT_CELLS: 7, pb.PathFormat_PATH_FORMAT_NONE: 0} {
		options, query := &pb.Options{Smooth: true, PathFormat: format, Draw: true}, between(0, 0, 2, 4)
		results := batchResults(t, must(readAll(h.SolveBatch(h.ctx, &pb.SolveBatchRequest{Grid: board(5, 3), Queries: []*pb.Query{query}, Options: options}))))
		for _, got := range append(results, must(h.Solve(h.ctx, &pb.SolveRequest{Grid: board(5, 3), Query: query, Options: options})).Result) {
			if len(got.Path) != cells || len(got.Points) != 2 || got.Points[1].Row != 2 || got.Points[1].Col != 4 || got.GetCost() != 6 ||
				got.Drawing != "S....\n.**..\n...*G\n" {
				t.Errorf("%v gives %v", format, got)
			}
		}
	}
}

func TestATraceRefusesToSmoothBeforeItStarts(t *testing.T) {
	h := start(t, rpc.Config{})
	events, err := readAll(h.Trace(h.ctx, &pb.TraceRequest{
		Grid: board(5, 3), Rules: &pb.Rules{Turns: &pb.Turns{Cost: 1}}, Query: between(0, 0, 2, 4), Options: &pb.Options{Smooth: true},
	}))
	wantCode(t, err, codes.InvalidArgument)
	if len(events) > 0 || !strings.Contains(err.Error(), "options.smooth: cannot be combined with turns") {
		t.Errorf("%d events, and then %v", len(events), err)
	}
}

func TestAnAnyAngleResultHasPointsAndNoPath(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveRequest{Grid: board(5, 4), Rules: &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_ANY_ANGLE}, Query: between(0, 0, 3, 4)}
	for format, points := range map[pb.PathFormat]int{pb.PathFormat_PATH_FORMAT_CELLS: 2, pb.PathFormat_PATH_FORMAT_WAYPOINTS: 2, pb.PathFormat_PATH_FORMAT_NONE: 0} {
		for _, draw := range []bool{false, true} {
			req.Options = &pb.Options{PathFormat: format, Draw: draw}
			if got := h.solve(req); len(got.Path) > 0 || len(got.Points) != points || got.GetCost() != 5 || strings.Contains(got.Drawing, "*") != draw {
				t.Errorf("%v gives %v", req.Options, got)
			}
		}
	}
}
