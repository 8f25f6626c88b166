package client

import (
	"math"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// Cell returns a position, counted from 0 at the top left.
func Cell(row, col int) *pb.Cell {
	return &pb.Cell{Row: saturate(row), Col: saturate(col)}
}

// Offset returns a displacement or a heading. Positive is down and to the right.
func Offset(dRow, dCol int) *pb.Offset {
	return &pb.Offset{DRow: saturate(dRow), DCol: saturate(dCol)}
}

// Between returns the query for a path from start to the cheapest of goals.
func Between(start *pb.Cell, goals ...*pb.Cell) *pb.Query {
	if len(goals) == 1 {
		return &pb.Query{Start: start, Goal: goals[0]}
	}
	return &pb.Query{Start: start, Goals: goals}
}

// Rows returns a grid written as text, where "." is open and "#" is a wall. Set
// its Legend for other characters.
func Rows(rows ...string) *pb.Grid {
	return &pb.Grid{Rows: rows}
}

// Board returns a grid with no walls.
func Board(width, height int) *pb.Grid {
	return &pb.Grid{Width: saturate(width), Height: saturate(height)}
}

// Cells returns a grid of values, row after row: 0 is a wall, and any other value
// is the cell's weight. It does not copy them.
func Cells(width, height int, values []byte) *pb.Grid {
	return &pb.Grid{Width: saturate(width), Height: saturate(height), Cells: values}
}

// Weights returns a grid of real weights, row after row: 0 is free ground, and NaN and
// +Inf are walls. It does not copy them.
func Weights(width, height int, weights []float64) *pb.Grid {
	return &pb.Grid{Width: saturate(width), Height: saturate(height), Weights: weights}
}

// Stairs returns the links of this cost that join two cells both ways, for a grid's Links.
func Stairs(a, b *pb.Cell, cost float64) []*pb.Link {
	return []*pb.Link{{From: a, To: b, Cost: new(cost)}, {From: b, To: a, Cost: new(cost)}}
}

// Stored returns a reference to the grid that [Client.PutGrid] gave this id.
func Stored(id string) *pb.Grid {
	return &pb.Grid{Id: id}
}

// Named returns a reference to a map, at a revision or a later one. Give what a write
// returned, and every replica sees that write. With 0, one may be a few seconds behind.
func Named(name string, revision uint64) *pb.Grid {
	return &pb.Grid{Name: name, Revision: revision}
}

// Set returns the edit that gives one cell a value.
func Set(at *pb.Cell, value byte) *pb.Edit {
	return &pb.Edit{At: at, Value: new(int32(value))}
}

// Fill returns the edit that gives a value to a rectangle, placed by its top left cell.
func Fill(at *pb.Cell, height, width int, value byte) *pb.Edit {
	return &pb.Edit{At: at, Height: new(saturate(height)), Width: new(saturate(width)), Value: new(int32(value))}
}

// SetWeight is [Set] for a grid of [Weights].
func SetWeight(at *pb.Cell, weight float64) *pb.Edit {
	return &pb.Edit{At: at, Weight: &weight}
}

// FillWeight is [Fill] for a grid of [Weights].
func FillWeight(at *pb.Cell, height, width int, weight float64) *pb.Edit {
	return &pb.Edit{At: at, Height: new(saturate(height)), Width: new(saturate(width)), Weight: &weight}
}

// WithEdits returns a grid in any form with more edits, which last for one call. It
// leaves grid as it is, and shares its cells.
func WithEdits(grid *pb.Grid, edits ...*pb.Edit) *pb.Grid {
	edited := shallowCopy(grid)
	edited.Edits = slices.Concat(edited.Edits, edits)
	return edited
}

// shallowCopy returns a message whose fields can be set without the caller's being changed.
func shallowCopy[M proto.Message](message M) M {
	copied := message.ProtoReflect().New()
	message.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		copied.Set(field, value)
		return true
	})
	return copied.Interface().(M)
}

// saturate keeps a number that is out of range from wrapping round into one
// that the server would accept.
func saturate(n int) int32 {
	return int32(min(max(n, math.MinInt32), math.MaxInt32))
}
