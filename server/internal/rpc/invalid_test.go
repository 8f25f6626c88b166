package rpc_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/emptypb"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
	"example.com/gridpath/server/internal/rpc/reply"
)

var methods = pb.File_gridpath_v1_service_proto.Services().Get(0).Methods()

func (h *harness) open(ctx context.Context, method string, options ...grpc.CallOption) grpc.ClientStream {
	desc := &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}
	return must(h.conn.NewStream(ctx, desc, "/gridpath.v1.GridPathService/"+method, options...))
}

// callRaw sends any bytes as the requests of any method, and reads to the end.
func (h *harness) callRaw(ctx context.Context, method string, requests ...[]byte) error {
	stream := h.open(ctx, method)
	for _, req := range requests {
		_ = stream.SendMsg(reply.Wrap(&emptypb.Empty{}, req)) // RecvMsg gives the cause.
	}
	_ = stream.CloseSend()
	for {
		if err := stream.RecvMsg(&emptypb.Empty{}); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

type fault struct{ method, field, json string }

func (f fault) encode() []byte {
	return must(proto.Marshal(parse(dynamicpb.NewMessage(methods.ByName(protoreflect.Name(f.method)).Input()), "{"+f.json+"}")))
}

func repeat(item string, count int) string {
	return "[" + strings.Repeat(item+",", count-1) + item + "]"
}

func faults() []fault {
	const small, ends = `"grid": {"width": 3, "height": 2}`, `"query": {"start": {}, "goal": {}}`
	inGrid := func(field, json string) fault { return fault{"Solve", field, ends + `, "grid": {` + json + `}`} }
	inRules := func(field, json string) fault {
		return fault{"Solve", field, small + "," + ends + `, "rules": {` + json + `}`}
	}
	inQuery := func(field, json string) fault { return fault{"Solve", field, small + `, "query": {` + json + `}`} }
	id, long := strings.Repeat("ab", 32), strings.Repeat(`\u001b🧨`, 5000)
	return []fault{
		{"Solve", "grid", ends},
		inGrid("grid", `"width": 65536, "height": 65536`),
		inGrid("grid", `"rows": ["`+strings.Repeat(".", 65537)+`"]`),
		inGrid("grid.width", `"width": -1, "height": 1`),
		inGrid("grid.width", `"width": 65537, "height": 1`),
		inGrid("grid.width", `"width": 3, "rows": [".."]`),
		inGrid("grid.height", `"width": 1`),
		inGrid("grid.height", `"height": 2, "rows": [".."]`),
		inGrid("grid.cells", `"width": 3, "height": 3, "cells": "AQEB"`),
		inGrid("grid.cells", `"rows": ["..."], "cells": "AQEB"`),
		inGrid("grid.weights", `"rows": ["."], "weights": [1]`),
		inGrid("grid.weights", `"width": 2, "height": 1, "weights": [1]`),
		inGrid("grid.heights", `"rows": [".."], "heights": [1]`),
		inGrid("grid.heights", `"id": "`+id+`", "heights": [1]`),
		inGrid("grid.layout", `"rows": ["."], "layout": 9`),
		inGrid("grid.wrap_cols", `"name": "m", "wrapCols": true`),
		inGrid("grid.links[0]", `"rows": [".."], "links": [{"to": {"col": 1}}]`),
		inGrid("grid.links", `"rows": [".."], "links": `+repeat("{}", 100_001)),
		inRules("rules.charge", `"charge": 9`),
		inRules("rules.climb", `"climb": {}`),
		inRules("rules.terrain[0].exits", `"terrain": [{"exits": `+repeat("{}", 129)+`}]`),
		inGrid("grid.rows[0]", `"rows": [""]`),
		inGrid("grid.rows[0]", `"rows": ["01"]`),
		inGrid("grid.rows[1]", `"rows": ["...", ".."]`),
		inGrid("grid.rows[1]", `"rows": ["..", ".\u001b"]`),
		inGrid("grid.legend", `"width": 1, "height": 1, "legend": {"a": 1}`),
		inGrid(`grid.legend[""]`, `"rows": ["."], "legend": {"": 1}`),
		inGrid(`grid.legend["a"]`, `"rows": ["."], "legend": {"a": 256}`),
		inGrid(`grid.legend["`+strings.Repeat(`\x1b🧨`, 12)+`"...]`, `"rows": ["."], "legend": {"`+long+`": 1}`),
		inGrid("grid.id", `"id": "../secret"`),
		inGrid("grid.id", `"id": "`+long+`"`),
		inGrid("grid.id", `"id": "`+id+`", "width": 1`),

		inRules("rules.move_set", `"moveSet": 9`),
		inRules("rules.corners", `"moveSet": "MOVE_SET_KING", "corners": 9`),
		inRules("rules.corners", `"corners": "CORNERS_ANY"`),
		inRules("rules.corners", `"moves": [{"dRow": 1}], "corners": "CORNERS_BOTH_OPEN"`),
		inRules("rules.moves", `"moveSet": "MOVE_SET_KING", "moves": [{"dRow": 1}]`),
		inRules("rules.moves", `"moves": `+repeat(`{"dRow": 1}`, 129)),
		inRules("rules.moves[0]", `"moves": [{}]`),
		inRules("rules.moves[0]", `"moves": [{"dCol": -65}]`),
		inRules("rules.moves[0]", `"moves": [{"dCol": -2147483648}]`),
		inRules("rules.moves[2]", `"moves": [{"dRow": 1}, {"dCol": 1}, {"dRow": 1, "cost": 2}]`),
		inRules("rules.moves[0].cost", `"moves": [{"dRow": 1, "cost": "NaN"}]`),
		inRules("rules.moves[0].clear[1]", `"moves": [{"dRow": 1, "clear": [{}, {"dRow": 65}]}]`),
		inRules("rules.moves[1].clear", `"moves": [{"dCol": 1}, {"dRow": 1, "clear": `+repeat("{}", 129)+`}]`),
		inRules("rules.step_cost", `"stepCost": -1`),
		inRules("rules.step_cost", `"stepCost": 1.1e12`),
		inRules("rules.terrain[0]", `"terrain": [{"value": 1}]`),
		inRules("rules.terrain[0]", `"terrain": [{"value": 1, "weight": 0, "wall": true}]`),
		inRules("rules.terrain[0].value", `"terrain": [{"value": 256, "wall": true}]`),
		inRules("rules.terrain[1].value", `"terrain": [{"wall": true}, {"weight": 1}]`),
		inRules("rules.terrain[0].weight", `"terrain": [{"weight": "Infinity"}]`),
		inRules("rules.turns.cost", `"turns": {"cost": -1}`),
		inRules("rules.turns.cost_per90", `"turns": {"costPer90": "NaN"}`),
		inRules("rules.turns.max_angle", `"turns": {"maxAngle": 181}`),
		inRules("rules.blocked[1]", `"blocked": [{}, {"col": 3}]`),
		inRules("rules.occupied[0]", `"occupied": [{"row": 2}]`),
		inRules("rules.agent_radius", `"agentRadius": 1025`),
		inRules("rules.agent_size", `"agentSize": -1`),
		inRules("rules.agent_size", `"agentSize": 2, "agentRadius": 1`),
		inRules("rules.margin.distance", `"margin": {"distance": 1025, "weight": 1}`),
		inRules("rules.margin.weight", `"margin": {"distance": 1, "weight": "NaN"}`),

		{"Solve", "query.start", small},
		inQuery("query.start", `"start": {"row": 2}, "goal": {}`),
		inQuery("query.goal", `"start": {}`),
		inQuery("query.goal", `"start": {}, "goal": {"col": -1}`),
		inQuery("query.goals", `"start": {}, "goal": {}, "goals": [{}]`),
		inQuery("query.goals[1]", `"start": {}, "goals": [{}, {"row": -1}]`),
		inQuery("query.start_heading", `"start": {}, "goal": {}, "startHeading": {}`),
		inQuery("query.goal_heading", `"start": {}, "goal": {}, "goalHeading": {}`),
		inQuery("query.snap", `"start": {}, "goal": {}, "snap": -1`),
		inQuery("query.max_cost", `"start": {}, "goal": {}, "maxCost": "Infinity"`),

		{"Solve", "options.algorithm", small + "," + ends + `, "options": {"algorithm": 9}`},
		{"Solve", "options.path_format", small + "," + ends + `, "options": {"pathFormat": -1}`},
		{"Solve", "options.draw", ends + `, "grid": {"width": 257, "height": 1}, "options": {"draw": true}`},
		{"Trace", "batch_size", small + "," + ends + `, "batchSize": -1`},
		{"Trace", "query.goal", small + `, "query": {"start": {}}`},
		{"SolveBatch", "queries", small},
		{"SolveBatch", "queries[1].goal", small + `, "queries": [{"start": {}, "goal": {}}, {"start": {}, "goal": {"row": 2}}]`},
		{"SolveMatrix", "sources", small + `, "targets": [{}]`},
		{"SolveMatrix", "targets[0]", small + `, "sources": [{}], "targets": [{"col": 3}]`},
		{"SolveMatrix", "targets", small + `, "sources": ` + repeat("{}", 500) + `, "targets": ` + repeat("{}", 501)},
		{"SolveMatrix", "max_cost", small + `, "sources": [{}], "targets": [{}], "maxCost": -1`},
		{"SolveField", "origins", small},
		{"SolveField", "direction", small + `, "origins": [{}], "direction": 3`},
		{"SolveField", "max_cost", small + `, "origins": [{}], "maxCost": "NaN"`},
		{"SolveField", "include_moves", small + `, "origins": [{}], "includeMoves": true, "rules": {"turns": {"maxAngle": 90}}`},
		{"PutGrid", "grid", ""},
		{"PutGrid", "grid.id", `"grid": {"id": "` + id + `"}`},
		{"GetGrid", "id", ""},
		{"DeleteGrid", "id", `"id": "` + strings.ToUpper(id) + `"`},
		{"ListGrids", "page_size", `"pageSize": -1`},
		{"ListGrids", "page_token", `"pageToken": "page two"`},
		{"PrepareGrid", "grid.id", small},
	}
}

func TestEachFaultNamesItsField(t *testing.T) {
	h := start(t, rpc.Config{})
	for i, f := range faults() {
		t.Run(fmt.Sprint(i, " ", f.method), func(t *testing.T) {
			err := h.callRaw(h.ctx, f.method, f.encode())
			wantInvalid(t, err, f.field)
			if strings.Contains(err.Error(), "\x1b") {
				t.Errorf("the message has a raw escape character: %q", err)
			}
		})
	}
}

func FuzzRequests(f *testing.F) {
	const problem = `"grid": {"rows": ["..#", ".w."], "legend": {"w": 3}},
		"rules": {"moves": [{"dRow": 1, "clear": [{}]}, {"dCol": 1, "cost": 0.5}], "turns": {"costPer90": 2}, "blocked": [{"col": 1}]}`
	const query = `{"start": {}, "goals": [{"row": 1, "col": 2}], "goalHeading": {"dRow": -1}, "maxCost": 9, "closest": true}`
	seeds := append(faults(),
		fault{"Solve", "", problem + `, "query": ` + query + `, "options": {"draw": true}`},
		fault{"Trace", "", problem + `, "query": ` + query + `, "batchSize": 2`},
		fault{"SolveBatch", "", problem + `, "queries": ` + repeat(query, 3)},
		fault{"SolveMatrix", "", problem + `, "sources": [{}], "targets": [{"row": 1}]`},
		fault{"SolveField", "", problem + `, "origins": [{}]`},
		fault{"PutGrid", "", `"grid": {"width": 3, "height": 1, "cells": "AQAB"}`},
	)
	for _, seed := range seeds {
		if encoded := seed.encode(); len(encoded) < 1000 {
			f.Add(uint8(methods.ByName(protoreflect.Name(seed.method)).Index()), encoded)
		}
	}
	h := start(f, rpc.Config{MemoryBudget: 16 << 20, DefaultDeadline: time.Second})
	f.Fuzz(func(t *testing.T, method uint8, data []byte) {
		switch err := h.callRaw(t.Context(), string(methods.Get(int(method)%methods.Len()).Name()), data); status.Code(err) {
		case codes.OK, codes.InvalidArgument, codes.NotFound, codes.ResourceExhausted, codes.DeadlineExceeded:
		default:
			t.Fatal(err)
		}
	})
}
