package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func addSolveOutFlag(cmd *cobra.Command, out *string) {
	addPictureOutFlag(cmd, out, "draw the map and the path in this `FILE`: .png or .svg", ".png", ".svg")
}

// solveAndDraw solves a request, and draws it in the file out unless that is "".
func solveAndDraw(cmd *cobra.Command, j *job, request *pb.SolveRequest, out string) (result *pb.Result, err error) {
	if out == "" {
		return solve(cmd, j, request)
	}
	format := askForPicture(cmd, request.GetOptions())
	// The file is opened first, so that a bad place for it fails before the search.
	err = replaceFile(out, func(w io.Writer) error {
		if result, err = solve(cmd, j, request); err != nil {
			return err
		}
		ground, err := j.ground(cmd.Context())
		if err != nil {
			return err
		}
		if hasEnding(out, ".svg") {
			return ground.WriteSVG(w, request.GetQuery(), result)
		}
		return ground.WritePNG(w, request.GetQuery(), result)
	})
	if err != nil {
		return nil, err
	}
	result.Path = formatPath(result.GetPath(), format)
	return result, nil
}

// ground returns the job's map as its rules see it.
func (j *job) ground(ctx context.Context) (*render.Map, error) {
	grid, err := j.inlineGrid(ctx)
	if err != nil {
		return nil, err
	}
	return render.NewMapContext(ctx, grid, j.rules)
}

// askForPicture changes options to get every cell of the path, and a drawing in
// text only if the user asked. It returns the format that the path was wanted in.
func askForPicture(cmd *cobra.Command, options *pb.Options) pb.PathFormat {
	wanted := options.GetPathFormat()
	options.PathFormat = pb.PathFormat_PATH_FORMAT_CELLS
	options.Draw = options.GetDraw() && cmd.Flags().Changed("draw")
	return wanted
}

// formatPath lists a path's cells as the server would have in that format.
func formatPath(cells []*pb.Cell, format pb.PathFormat) []*pb.Cell {
	switch format {
	case pb.PathFormat_PATH_FORMAT_NONE:
		return nil
	case pb.PathFormat_PATH_FORMAT_WAYPOINTS:
		moveTo := func(i int) [2]int32 {
			return [2]int32{cells[i].GetRow() - cells[i-1].GetRow(), cells[i].GetCol() - cells[i-1].GetCol()}
		}
		var waypoints []*pb.Cell
		for i, cell := range cells {
			if i == 0 || i == len(cells)-1 || moveTo(i) != moveTo(i+1) {
				waypoints = append(waypoints, cell)
			}
		}
		return waypoints
	default:
		return cells
	}
}
