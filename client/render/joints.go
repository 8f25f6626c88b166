package render

import (
	"fmt"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfindpb"
)

// Joints say how a grid's cells join, which is all that it takes to follow a path.
type Joints struct{ shape *shape }

// NewJoints reads a grid's width, height, layout, wraps and links, and none of its values.
func NewJoints(grid *pb.Grid) (Joints, error) {
	g, err := pathfindpb.Grid(&pb.Grid{
		Width: grid.GetWidth(), Height: grid.GetHeight(), Layout: grid.GetLayout(),
		WrapRows: grid.GetWrapRows(), WrapCols: grid.GetWrapCols(), Links: grid.GetLinks(),
	})
	if err != nil {
		return Joints{}, fmt.Errorf("render: %w", err)
	}
	return Joints{newShape(g)}, nil
}

// Waypoints is [Map.Waypoints].
func (j Joints) Waypoints(path []*pb.Cell) []*pb.Cell { return j.shape.waypoints(path) }

// Pieces cuts a list of every cell of a path where it takes a link or crosses a seam.
func (j Joints) Pieces(path []*pb.Cell) (pieces [][]*pb.Cell) {
	first := 0
	for i := 1; i < len(path); i++ {
		if step := j.shape.step(path[i-1], path[i]); step.link > 0 || step.crossesSeam() {
			pieces, first = append(pieces, path[first:i]), i
		}
	}
	return append(pieces, path[first:])
}
