package rpc_test

import (
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func TestEveryRPCIsRegistered(t *testing.T) {
	s, server := rpc.New(rpc.Config{Store: openStore(t, "mem://")}), grpc.NewServer()
	defer s.Close()
	defer server.Stop()
	s.Register(server)
	registered := map[string]grpc.MethodInfo{}
	for _, method := range server.GetServiceInfo()[pb.GridPathService_ServiceDesc.ServiceName].Methods {
		registered[method.Name] = method
	}
	for i := range methods.Len() {
		method := methods.Get(i)
		want := grpc.MethodInfo{Name: string(method.Name()), IsClientStream: method.IsStreamingClient(), IsServerStream: method.IsStreamingServer()}
		if got := registered[want.Name]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestPublishedPuzzleSamples(t *testing.T) {
	leaper := func(moves pb.MoveSet, side int, query *pb.Query) *pb.SolveRequest {
		return &pb.SolveRequest{Grid: board(side, side), Rules: &pb.Rules{MoveSet: moves}, Query: query}
	}
	track := func(rows ...string) *pb.SolveRequest {
		return &pb.SolveRequest{
			Grid:  &pb.Grid{Rows: rows},
			Rules: &pb.Rules{StepCost: new(100.0), Turns: &pb.Turns{Cost: 500}},
			Query: between(0, 0, len(rows)-1, len(rows)-1),
		}
	}
	const deathKnight, knight, noPath = pb.MoveSet_MOVE_SET_DEATH_KNIGHT, pb.MoveSet_MOVE_SET_KNIGHT, -1
	samples := []struct {
		source string
		req    *pb.SolveRequest
		cost   float64
	}{
		{"Baekjoon 16948", leaper(deathKnight, 7, between(6, 6, 0, 1)), 4},
		{"Baekjoon 16948", leaper(deathKnight, 6, between(5, 1, 0, 5)), noPath},
		{"Baekjoon 16948", leaper(deathKnight, 7, between(0, 3, 4, 3)), 2},
		{"Baekjoon 7562", leaper(knight, 8, between(0, 0, 7, 0)), 5},
		{"Baekjoon 7562", leaper(knight, 100, between(0, 0, 30, 50)), 28},
		{"Baekjoon 7562", leaper(knight, 10, between(1, 1, 1, 1)), 0},
		{"Programmers 67259", track("...", "...", "..."), 900},
		{"Programmers 67259", track(".......#", "........", ".....#..", "....#...", "...#...#", "..#...#.", ".#...#..", "#......."), 3800},
		{"Programmers 67259", track("..#.", "....", ".#.#", "#..."), 2100},
		{"Programmers 67259", track("......", ".####.", "..#...", "#..#.#", ".#...#", "......"), 3200},
		{"Programmers 67259 counter-example", track(".....", ".###.", "..#..", "#...#", ".##.."), 3000},
	}
	h := start(t, rpc.Config{})
	for _, sample := range samples {
		for algorithm, name := range pb.Algorithm_name {
			sample.req.Options = &pb.Options{Algorithm: pb.Algorithm(algorithm)}
			got := float64(noPath)
			if result := h.solve(sample.req); result.Cost != nil {
				got = *result.Cost
			}
			if got != sample.cost {
				t.Errorf("%s, %s: cost %v, want %v for %v", sample.source, name, got, sample.cost, sample.req)
			}
		}
	}
}

func TestResults(t *testing.T) {
	const bend = `"grid": {"rows": ["...", "##."]}, "query": {"start": {}, "goal": {"row": 1, "col": 2}}`
	cases := map[string]struct{ request, result string }{
		"cells": {`{` + bend + `}`,
			`{"outcome": "OUTCOME_FOUND", "cost": 3, "steps": 3, "turns": 1, "path": [{}, {"col": 1}, {"col": 2}, {"row": 1, "col": 2}]}`},
		"waypoints": {`{` + bend + `, "options": {"pathFormat": "PATH_FORMAT_WAYPOINTS"}}`,
			`{"outcome": "OUTCOME_FOUND", "cost": 3, "steps": 3, "turns": 1, "path": [{}, {"col": 2}, {"row": 1, "col": 2}]}`},
		"no cells": {`{` + bend + `, "options": {"pathFormat": "PATH_FORMAT_NONE"}}`,
			`{"outcome": "OUTCOME_FOUND", "cost": 3, "steps": 3, "turns": 1}`},
		"a free path has a cost": {`{"grid": {"rows": ["."]}, "query": {"start": {}, "goal": {}}, "options": {"pathFormat": "PATH_FORMAT_WAYPOINTS"}}`,
			`{"outcome": "OUTCOME_FOUND", "cost": 0, "path": [{}]}`},
		"start blocked": {`{"grid": {"rows": ["##"]}, "query": {"start": {}, "goal": {"col": 1}}}`, `{"outcome": "OUTCOME_START_BLOCKED"}`},
		"goal blocked for one call": {`{"grid": {"rows": [".."]}, "rules": {"blocked": [{"col": 1}]}, "query": {"start": {}, "goal": {"col": 1}}}`,
			`{"outcome": "OUTCOME_GOAL_BLOCKED"}`},
		"a max cost of 0 is a bound": {`{"grid": {"rows": [".."]}, "query": {"start": {}, "goal": {"col": 1}, "maxCost": 0}}`,
			`{"outcome": "OUTCOME_NONE_WITHIN_MAX_COST"}`},
		"no wrapping at the edge": {`{"grid": {"rows": [".#.", ".#."]}, "query": {"start": {"col": 2}, "goal": {"row": 1}}}`,
			`{"outcome": "OUTCOME_UNREACHABLE"}`},
		"closest": {`{"grid": {"rows": ["..@."]}, "query": {"start": {}, "goal": {"col": 3}, "closest": true}}`,
			`{"outcome": "OUTCOME_UNREACHABLE", "partial": true, "cost": 1, "steps": 1, "path": [{}, {"col": 1}]}`},
		"a legend adds and overrides": {`{"grid": {"rows": [".산#"], "legend": {"산": 200, "#": 7}}, "query": {"start": {}, "goal": {"col": 2}}}`,
			`{"outcome": "OUTCOME_FOUND", "cost": 207, "steps": 2, "path": [{}, {"col": 1}, {"col": 2}]}`},
		"a drawing": {`{"grid": {"rows": ["...3", "##.w"], "legend": {"3": 3, "w": 40}}, "rules": {"blocked": [{"col": 3, "row": 0}]},
			"query": {"start": {}, "goal": {"row": 1, "col": 2}}, "options": {"draw": true, "pathFormat": "PATH_FORMAT_NONE"}}`,
			`{"outcome": "OUTCOME_FOUND", "cost": 3, "steps": 3, "turns": 1, "drawing": "S**#\n##G~\n"}`},
		"a drawing with no path": {`{"grid": {"rows": [".3.#."], "legend": {"3": 3}}, "query": {"start": {}, "goal": {"col": 4}}, "options": {"draw": true}}`,
			`{"outcome": "OUTCOME_UNREACHABLE", "drawing": "S3.#G\n"}`},
	}
	h := start(t, rpc.Config{})
	for name, c := range cases {
		got, want := h.solve(parse(&pb.SolveRequest{}, c.request)), parse(&pb.Result{}, c.result)
		if got.Stats.GetEngine() == "" || !got.Stats.Duration.IsValid() {
			t.Errorf("%s: the stats are %v", name, got.Stats)
		}
		got.Stats = nil
		if !proto.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestShortQueryOnTheLargestBoardFitsASmallBudget(t *testing.T) {
	h := start(t, rpc.Config{MemoryBudget: 32 << 20})
	if got := h.solve(&pb.SolveRequest{Grid: board(16384, 16384), Query: between(9000, 9000, 9001, 9002)}); got.GetCost() != 3 {
		t.Errorf("got %v, want cost 3", got)
	}
}
