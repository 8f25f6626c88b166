package batch

import (
	"context"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/job"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// CellsWithNoRoom returns those of cells that are no walls, but too tight for the
// job's agent. It asks the server, which may be alone in having the grid.
func CellsWithNoRoom(ctx context.Context, j *job.Job, cells []*pb.Cell) ([]*pb.Cell, error) {
	if !j.HasBody() {
		return nil, nil
	}
	probes, seen := NewList(""), map[pathfind.Cell]bool{}
	var distinct, tight []*pb.Cell
	for _, cell := range cells {
		if at := pathfindpb.Cell(cell); !seen[at] {
			seen[at], distinct = true, append(distinct, cell)
			probes.Add(0, client.Between(cell, cell))
		}
	}
	err := probes.Solve(ctx, j, &pb.Options{PathFormat: pb.PathFormat_PATH_FORMAT_NONE}, func(index int, result *pb.Result) error {
		if result.GetNoRoom() {
			tight = append(tight, distinct[index])
		}
		return nil
	})
	return tight, err
}
