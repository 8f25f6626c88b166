package client

import (
	"iter"
	"math"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// Centre returns the point in the middle of a cell.
func Centre(cell *pb.Cell) *pb.Point {
	return &pb.Point{Row: float64(cell.GetRow()), Col: float64(cell.GetCol())}
}

// Line returns the points for an agent to steer by: those of an any-angle or a smoothed result,
// and otherwise the centres of its path's cells.
func Line(result *pb.Result) []*pb.Point {
	if len(result.GetPoints()) > 0 {
		return result.GetPoints()
	}
	centres := make([]*pb.Point, len(result.GetPath()))
	for i, cell := range result.GetPath() {
		centres[i] = Centre(cell)
	}
	return centres
}

// Reached yields each cell of a band that has a finite cost, with its index in Costs and Moves.
func Reached(band *pb.SolveFieldResponse) iter.Seq2[int, *pb.Cell] {
	return func(yield func(int, *pb.Cell) bool) {
		width := max(int(band.GetWidth()), 1)
		for i, cost := range band.GetCosts() {
			if !math.IsInf(cost, 1) && !yield(i, Cell(int(band.GetFirstRow())+i/width, int(band.GetFirstCol())+i%width)) {
				return
			}
		}
	}
}

// A State is an expansion of a trace, or one of its discoveries.
type State interface {
	GetRow() int32
	GetCol() int32
	GetCorner() bool
}

// PointOf returns where a state lies: at its cell's centre or, in an any-angle trace, perhaps at a corner.
func PointOf(s State) *pb.Point {
	point := &pb.Point{Row: float64(s.GetRow()), Col: float64(s.GetCol())}
	if s.GetCorner() {
		point.Row, point.Col = point.Row-0.5, point.Col-0.5
	}
	return point
}
