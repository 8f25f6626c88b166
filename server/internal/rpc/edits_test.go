package rpc_test

import (
	"math"
	"slices"
	"testing"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc"
)

func set(row, col, value int) *pb.Edit { return &pb.Edit{At: cell(row, col), Value: new(int32(value))} }

func TestEditsLastOneCall(t *testing.T) {
	h := start(t, rpc.Config{})
	// The second edit opens a gap, of weight 5, in the wall that the first builds.
	edits := []*pb.Edit{{At: cell(0, 1), Height: new(int32(3)), Value: new(int32(0))}, {At: cell(2, 1), Cells: []byte{5}}}
	for form, g := range map[string]*pb.Grid{
		"board": board(3, 3),
		"rows":  {Rows: []string{"...", "...", "..."}},
		"cells": {Width: 3, Height: 3, Cells: slices.Repeat([]byte{1}, 9)},
		"id":    h.put(board(3, 3)),
	} {
		for _, step := range []struct {
			edits []*pb.Edit
			cost  float64
		}{{edits, 10}, {edits[:1], math.Inf(1)}, {nil, 2}} {
			g.Edits = step.edits
			matrix := must(h.SolveMatrix(h.ctx, &pb.SolveMatrixRequest{Grid: g, Sources: []*pb.Cell{cell(0, 0)}, Targets: []*pb.Cell{cell(0, 2)}}))
			field := must(readAll(h.SolveField(h.ctx, &pb.SolveFieldRequest{Grid: g, Origins: []*pb.Cell{cell(0, 0)}})))
			path := h.solve(&pb.SolveRequest{Grid: g, Query: between(0, 0, 0, 2)})
			if matrix.Costs[0] != step.cost || field[0].Costs[2] != step.cost || (path.Cost == nil) != math.IsInf(step.cost, 1) || path.Cost != nil && *path.Cost != step.cost {
				t.Errorf("%s with %d edits: got %v, %v and %v, want %v", form, len(step.edits), matrix.Costs, field[0].Costs[2], path, step.cost)
			}
		}
	}
}

func TestPutGridMakesItsEdits(t *testing.T) {
	h := start(t, rpc.Config{})
	edited := &pb.Grid{Width: 2, Height: 2, Edits: []*pb.Edit{set(1, 0, 0)}}
	if got, want := h.put(edited).Id, h.put(&pb.Grid{Rows: []string{"..", "#."}}).Id; got != want {
		t.Errorf("got id %s, want %s", got, want)
	}
	for _, bands := range [][]*pb.Grid{{edited, board(2, 2)}, {board(2, 2), edited}} {
		_, err := h.tryPut(bands...)
		wantInvalid(t, err, "grid.edits")
	}
}

func TestInvalidEdits(t *testing.T) {
	h := start(t, rpc.Config{})
	for edit, field := range map[string]string{
		`{"value": 1}`: ".at",
		`{"at": {}}`:   "",
		`{"at": {}, "value": 0, "cells": "AQ=="}`:     "",
		`{"at": {}, "value": 256}`:                    ".value",
		`{"at": {"row": 3}, "value": 1}`:              ".at",
		`{"at": {}, "height": 0, "value": 1}`:         ".height",
		`{"at": {"col": 2}, "width": 2, "value": 1}`:  ".width",
		`{"at": {}, "width": 2147483647, "value": 1}`: ".width",
		`{"at": {}, "width": 2, "cells": "AQ=="}`:     ".cells",
	} {
		g := board(3, 3)
		g.Edits = []*pb.Edit{set(0, 0, 1), parse(new(pb.Edit), edit)}
		_, err := h.Solve(h.ctx, &pb.SolveRequest{Grid: g, Query: between(0, 0, 0, 2)})
		wantInvalid(t, err, "grid.edits[1]"+field)
		_, err = h.tryPut(g)
		wantInvalid(t, err, "grid.edits[1]"+field)
	}
	g := board(16384, 16384)
	g.Edits = slices.Repeat([]*pb.Edit{{At: cell(0, 0), Height: &g.Height, Width: &g.Width, Value: new(int32(2))}}, 2)
	_, err := h.Solve(h.ctx, &pb.SolveRequest{Grid: g, Query: between(0, 0, 0, 2)})
	wantInvalid(t, err, "grid.edits")
}
