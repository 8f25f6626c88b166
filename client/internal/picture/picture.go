// Package picture runs a search for the sake of a picture, and keeps the old file if it fails.
package picture

import (
	"context"
	"io"

	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Path solves a request, and draws it in the file out.
func Path(ctx context.Context, j *job.Job, request *pb.SolveRequest, out string) (result *pb.Result, err error) {
	format := AskForEveryCell(request.GetOptions())
	var ground *render.Map
	// The file is opened first, so that a bad place for it fails before the search.
	err = outfile.Replace(out, func(w io.Writer) error {
		result, err = j.Solve(ctx, request)
		if err != nil {
			return err
		}
		ground, err = groundOf(ctx, j)
		if err != nil {
			return err
		}
		if outfile.HasEnding(out, ".svg") {
			return ground.WriteSVG(w, request.GetQuery(), result)
		}
		return ground.WritePNG(w, request.GetQuery(), result)
	})
	if err != nil {
		return nil, err
	}
	result.Path = FormatPath(ground, result.GetPath(), format)
	return result, nil
}

// groundOf returns the job's map as its rules see it.
func groundOf(ctx context.Context, j *job.Job) (*render.Map, error) {
	grid, err := j.InlineGrid(ctx)
	if err != nil {
		return nil, err
	}
	return render.NewMapContext(ctx, grid, j.Rules)
}

// AskForEveryCell changes options to get the whole path.
// It returns the format that the path was wanted in.
func AskForEveryCell(options *pb.Options) pb.PathFormat {
	wanted := options.GetPathFormat()
	options.PathFormat = pb.PathFormat_PATH_FORMAT_CELLS
	return wanted
}

// FormatPath lists a path's cells as the server would have in that format.
func FormatPath(ground interface{ Waypoints([]*pb.Cell) []*pb.Cell }, cells []*pb.Cell, format pb.PathFormat) []*pb.Cell {
	switch format {
	case pb.PathFormat_PATH_FORMAT_NONE:
		return nil
	case pb.PathFormat_PATH_FORMAT_WAYPOINTS:
		return ground.Waypoints(cells)
	default:
		return cells
	}
}

// HeatMap solves a field, and writes it as a PNG.
func HeatMap(ctx context.Context, w io.Writer, j *job.Job, request *pb.SolveFieldRequest) error {
	ground, err := groundOf(ctx, j)
	if err != nil {
		return err
	}
	heat := render.NewField(ground, request.GetOrigins())
	err = j.SolveField(ctx, request, func(band *pb.SolveFieldResponse) error {
		heat.Add(band)
		return nil
	})
	if err != nil {
		return err
	}
	return heat.WritePNG(w)
}
