package rpc_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func TestACroppedFieldCoversJustItsFiniteCosts(t *testing.T) {
	h := start(t, rpc.Config{})
	req := &pb.SolveFieldRequest{Grid: board(16384, 16384), Origins: []*pb.Cell{cell(9000, 16383)}, MaxCost: new(100.0), Crop: true, IncludeMoves: true}
	bands, row := must(readAll(h.SolveField(h.ctx, req))), int32(8900)
	for _, band := range bands {
		if band.FirstRow != row || band.FirstCol != 16283 || band.Width != 101 || len(band.Moves) != len(band.Costs) {
			t.Fatalf("the band after row %d is at %d,%d and %d wide", row, band.FirstRow, band.FirstCol, band.Width)
		}
		if want := math.Abs(float64(row - 9000)); band.Costs[100] != want {
			t.Errorf("row %d ends in %v, want %v", row, band.Costs[100], want)
		}
		row += int32(len(band.Costs)) / band.Width
	}
	if row != 9101 || len(bands) < 2 {
		t.Errorf("%d bands end before row %d", len(bands), row)
	}
	req.Rules = &pb.Rules{Blocked: req.Origins}
	if bands := must(readAll(h.SolveField(h.ctx, req))); len(bands) > 0 {
		t.Errorf("a field from a wall has %d bands", len(bands))
	}
}

func TestAFieldComesOnceForEachHeading(t *testing.T) {
	h, inf := start(t, rpc.Config{}), math.Inf(1)
	right, down := &pb.Offset{DCol: 1}, &pb.Offset{DRow: 1}
	req := &pb.SolveFieldRequest{
		Grid: board(2, 2), Rules: &pb.Rules{Turns: &pb.Turns{Cost: 10, MaxAngle: new(90.0)}, Occupied: []*pb.Cell{cell(1, 0)}},
		Origins: []*pb.Cell{cell(0, 0)}, OriginHeading: down, Headings: []*pb.Offset{right, down},
	}
	bands := must(readAll(h.SolveField(h.ctx, req)))
	for i, want := range [][]float64{{inf, 11, inf, inf}, {0, inf, inf, 22}} {
		if len(bands) != 2 || !proto.Equal(bands[i].Heading, req.Headings[i]) || !slices.Equal(bands[i].Costs, want) {
			t.Fatalf("got %v, want %v in band %d", bands, want, i)
		}
	}
	for _, field := range []string{"origin_heading", "headings[2]"} {
		req.OriginHeading = &pb.Offset{}
		if _, err := readAll(h.SolveField(h.ctx, req)); err == nil || !strings.Contains(err.Error(), field+": is (0,0)") {
			t.Errorf("a zero %s gives %v", field, err)
		}
		req.Headings = append(req.Headings, &pb.Offset{})
	}
}
