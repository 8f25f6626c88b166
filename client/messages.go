package client

import (
	"math"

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

// Stored returns a reference to the grid that [Client.PutGrid] gave this id.
func Stored(id string) *pb.Grid {
	return &pb.Grid{Id: id}
}

// saturate keeps a number that is out of range from wrapping round into one
// that the server would accept.
func saturate(n int) int32 {
	return int32(min(max(n, math.MinInt32), math.MaxInt32))
}
