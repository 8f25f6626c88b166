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
	FormatPath(ground, result, format)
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

// FormatPath cuts a result with every cell down to what the server would have sent in a format.
func FormatPath(ground interface{ Waypoints([]*pb.Cell) []*pb.Cell }, result *pb.Result, format pb.PathFormat) {
	switch {
	case format == pb.PathFormat_PATH_FORMAT_WAYPOINTS:
		result.Path = ground.Waypoints(result.GetPath())
	case format != pb.PathFormat_PATH_FORMAT_NONE:
	case len(result.GetPath()) > 0: // any points are those of --smooth
		result.Path = nil
	default:
		result.Points = nil
	}
}

// HeatMap solves a field, and writes it as a PNG.
func HeatMap(ctx context.Context, w io.Writer, j *job.Job, request *pb.SolveFieldRequest) error {
	ground, err := groundOf(ctx, j)
	if err != nil {
		return err
	}
	request.Crop = true // the cells outside keep their colour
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
