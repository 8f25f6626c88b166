package rpc_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func gridOf(json string) *pb.Grid { return parse(new(pb.Grid), "{"+json+"}") }

// Two floors, with stairs from 0,1 to 2,0.
const twoFloors = `"rows": ["..", "##", ".."], "links": [{"from": {"col": 1}, "to": {"row": 2}, "cost": 5}]`

func TestAllOfAGridIsStored(t *testing.T) {
	store := openStore(t, "mem://")
	h := start(t, rpc.Config{Store: store})
	const shape = `"layout": "LAYOUT_HEX_ODD_ROWS", "wrapCols": true, "frame": {"cellSize": 2, "y": -1, "projection": "EPSG:27700"},`
	want := gridOf(shape + `"links": [{"from": {}, "to": {"row": 1, "col": 2}}],
		"width": 3, "height": 2, "weights": [0, 1.5, "Infinity", 4, 5, 6], "heights": [1, 2, 3, 4, 5, 6]`)
	stored := h.put(
		gridOf(shape+`"links": [{"from": {}, "to": {"row": 1, "col": 2}, "cost": 1}],
			"width": 3, "height": 1, "weights": [-0.0, 1.5, "NaN"], "heights": [1, 2, 3]`),
		gridOf(`"width": 3, "height": 1, "weights": [4, 5, 6], "heights": [4, 5, 6]`))
	if whole := h.put(want); whole.Id != stored.Id {
		t.Errorf("one grid has the ids %s and %s", whole.Id, stored.Id)
	}
	must(h.PutMap(h.ctx, &pb.PutMapRequest{Name: "m", Grid: stored}))

	// The first server has the grid from its upload, and the second from the store.
	for _, h := range []*harness{h, start(t, rpc.Config{Store: store})} {
		for _, req := range []*pb.GetGridRequest{{Id: stored.Id}, {Name: "m"}} {
			if got := must(readAll(h.GetGrid(h.ctx, req)))[0].Grid; !proto.Equal(got, want) {
				t.Errorf("%v is %v", req, got)
			}
		}
	}
}

func TestLaterBandsMustMatchTheFirst(t *testing.T) {
	h := start(t, rpc.Config{})
	const row, weights = `"width": 1, "height": 1`, `"width": 1, "height": 1, "weights": [1]`
	for _, test := range []struct{ field, first, second string }{
		{"grid.weights", row, weights},
		{"grid.weights", weights, row},
		{"grid.heights", row + `, "heights": [0]`, row},
		{"grid.wrap_rows", row, row + `, "wrapRows": true`},
		{"grid.links[0].to", row + `, "links": [{"from": {}, "to": {"row": 2}}]`, row},
	} {
		_, err := h.tryPut(gridOf(test.first), gridOf(test.second))
		wantInvalid(t, err, test.field)
	}
}

func TestLinksAreNumberedAfterTheMoves(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveRequest{
		Grid: h.put(gridOf(twoFloors)), Rules: &pb.Rules{Turns: &pb.Turns{MaxRun: 3}}, Query: between(0, 0, 2, 1),
		Options: &pb.Options{PathFormat: pb.PathFormat_PATH_FORMAT_WAYPOINTS},
	}
	if result := h.solve(req); result.GetCost() != 7 || len(result.Path) != 4 {
		t.Errorf("got %v", result)
	}
	var arrivals [][2]int32
	for _, message := range must(readAll(h.Trace(h.ctx, traceOf(req, 0)))) {
		for _, e := range message.GetBatch().GetExpansions() {
			arrivals = append(arrivals, [2]int32{e.GetMove(), e.Run})
		}
	}
	if !slices.Contains(arrivals, [2]int32{4, 0}) || arrivals[len(arrivals)-1] != [2]int32{2, 1} {
		t.Errorf("the moves and runs are %v", arrivals)
	}
	field := must(readAll(h.SolveField(h.ctx, &pb.SolveFieldRequest{Grid: req.Grid, Origins: []*pb.Cell{{}}, IncludeMoves: true})))
	if want := []int32{-1, 2, -1, -1, 4, 2}; !slices.Equal(field[0].Moves, want) {
		t.Errorf("the field's moves are %v, want %v", field[0].Moves, want)
	}
}

func TestANameFollowsItsKindOfGrid(t *testing.T) {
	h := start(t, rpc.Config{})
	wantCost := func(want float64, edits ...*pb.Edit) {
		t.Helper()
		if got := h.solve(&pb.SolveRequest{Grid: &pb.Grid{Name: "m", Edits: edits}, Query: between(0, 1, 1, 0)}); got.GetCost() != want {
			t.Errorf("got %v, want the cost %v", got, want)
		}
	}
	edit := func(e *pb.Edit) error {
		_, err := h.EditMap(h.ctx, &pb.EditMapRequest{Name: "m", Edits: []*pb.Edit{e}})
		return err
	}
	byWeight := &pb.Edit{At: cell(1, 0), Weight: new(0.25)}
	must(h.PutMap(h.ctx, &pb.PutMapRequest{Name: "m", Grid: board(2, 2)}))
	wantCost(2)
	wantInvalid(t, edit(byWeight), "edits[0]")

	must(h.PutMap(h.ctx, &pb.PutMapRequest{Name: "m", Grid: gridOf(`"width": 2, "height": 2, "weights": [9, 9, 1.5, 9], "layout": "LAYOUT_HEX_ODD_ROWS"`)}))
	wantCost(1.5)
	wantCost(0.25, byWeight)
	wantInvalid(t, edit(&pb.Edit{At: cell(0, 0), Value: new(int32(1))}), "edits[0]")
	must(0, edit(&pb.Edit{At: cell(1, 0), Width: new(int32(2)), Weights: []float64{1000, math.NaN()}}))
	wantCost(1000)
}

// Its weights are not held beside the compiled map and the field, nor twice during the upload.
func TestARasterFitsABudgetOf32BytesACell(t *testing.T) {
	const side = 1024
	h := start(t, rpc.Config{MemoryBudget: 32 * side * side})
	band := &pb.Grid{Width: side, Height: 32}
	for i := range side * 32 {
		band.Weights = append(band.Weights, 1+float64(i*7919%1000)/100)
	}
	stored := h.put(slices.Repeat([]*pb.Grid{band}, side/32)...)
	costs := 0
	for _, band := range must(readAll(h.SolveField(h.ctx, &pb.SolveFieldRequest{Grid: stored, Origins: []*pb.Cell{{}}}))) {
		costs += len(band.Costs)
	}
	if costs != side*side {
		t.Errorf("got %d costs", costs)
	}
}

func TestDoublesInManyPiecesAreRefused(t *testing.T) {
	field := func(number protowire.Number, content []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
	}
	h := start(t, rpc.Config{})
	wantInvalid(t, h.callRaw(h.ctx, "Solve", field(1, bytes.Repeat(field(10, make([]byte, 8)), 100_000))), "grid.weights")
}

func BenchmarkRaster(b *testing.B) {
	const side = 2048
	h := start(b, rpc.Config{})
	band := &pb.Grid{Width: side, Height: 64}
	for i := range side * 64 {
		band.Weights = append(band.Weights, 1+float64(i*7919%1000)/100)
	}
	bands := slices.Repeat([]*pb.Grid{band}, side/64)
	stored := h.put(bands...)
	for name, call := range map[string]func(){
		"put": func() { h.put(bands...) },
		// With nothing to spend, this is all sending.
		"send field": func() {
			must(readAll(h.SolveField(h.ctx, &pb.SolveFieldRequest{Grid: stored, Origins: []*pb.Cell{{}}, MaxCost: new(0.0)})))
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(8 * side * side)
			for b.Loop() {
				call()
			}
		})
	}
}
