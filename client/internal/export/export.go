// Package export writes answers as NumPy and GIS tools read them, in the map's own frame.
package export

import (
	"context"
	"errors"

	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
)

var errHexes = errors.New("a GIS file would put hexes where squares lie: write a picture, or a field as .npy or .csv")

// headerOf says where the job's map lies. One that lies nowhere has cells of side 1, and its lower left corner at 0,0.
func headerOf(ctx context.Context, j *job.Job) (raster.Header, *pb.Grid, error) {
	head, err := j.Head(ctx, j.Client)
	if err != nil {
		return raster.Header{}, nil, err
	}
	h := raster.Header{Width: int(head.GetWidth()), Height: int(head.GetHeight())}
	h.Transform = new(geo.FromLowerLeft(0, 0, 1, 0, h.Height))
	j.Source.PlaceBy(head)
	if p := j.Source.Placement; p != nil {
		h.Transform, h.Projection = new(geo.Transform(p.Transform)), geo.Projection(p.Projection)
	}
	return h, head, nil
}

func hasHexes(g *pb.Grid) bool { return g.GetLayout() > pb.Layout_LAYOUT_SQUARE }

func warnOfLostProjection(j *job.Job, p geo.Projection, out, advice string) {
	j.Console.Warn("%s cannot name the projection, %s: %s", out, p.Name(), advice)
}
