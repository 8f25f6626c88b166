// Package pathfindpb turns the API's messages into the values of package pathfind.
//
// It checks only what a message can get wrong and a value cannot, such as a field that is
// missing, or two that exclude each other. The values check the rest themselves. Every
// fault is a [*pathfind.Error].
package pathfindpb

import (
	"context"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
)

// Compile makes the map that an inline grid and rules describe, obstacles included.
// The rules may be nil.
func Compile(ctx context.Context, grid *pb.Grid, rules *pb.Rules) (*pathfind.Map, error) {
	g, err := Grid(grid)
	if err != nil {
		return nil, err
	}
	r, err := Rules(rules)
	if err != nil {
		return nil, err
	}
	m, err := pathfind.Compile(ctx, g, r)
	if err != nil {
		return nil, err
	}
	return m.WithObstacles(ctx, Obstacles(rules))
}

// Cell converts a cell. Nil is the top left one.
func Cell(c *pb.Cell) pathfind.Cell { return pathfind.Cell{Row: int(c.GetRow()), Col: int(c.GetCol())} }

// Cells converts a list of cells.
func Cells(cells []*pb.Cell) []pathfind.Cell { return convertAll(cells, Cell) }

// Points converts a line.
func Points(line []*pb.Point) []pathfind.Point {
	return convertAll(line, func(p *pb.Point) pathfind.Point { return pathfind.Point{Row: p.GetRow(), Col: p.GetCol()} })
}

// Offset converts an offset. Nil is the zero one.
func Offset(o *pb.Offset) pathfind.Offset {
	return pathfind.Offset{DRow: int(o.GetDRow()), DCol: int(o.GetDCol())}
}

func convertAll[From, To any](list []From, convert func(From) To) []To {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
