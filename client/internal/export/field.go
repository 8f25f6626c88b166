package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// RasterEndings are those that Field writes.
var RasterEndings = []string{".npy", ".asc", ".tif", ".tiff"}

// IsRaster reports whether Field writes a file of this name.
func IsRaster(out string) bool {
	return slices.ContainsFunc(RasterEndings, func(ending string) bool { return outfile.HasEnding(out, ending) })
}

// Field solves a field, and writes each band to the file out as it arrives.
func Field(ctx context.Context, j *job.Job, request *pb.SolveFieldRequest, out string) error {
	h, head, err := headerOf(ctx, j)
	if err != nil {
		return err
	}
	start, isASC := raster.NewTIFFWriter, outfile.HasEnding(out, ".asc")
	switch {
	case outfile.HasEnding(out, ".npy"):
		start = raster.NewNPYWriter
	case hasHexes(head):
		return errHexes
	case isASC:
		start = raster.NewASCWriter
	case h.Projection.Keys() == nil && !h.Projection.IsNone():
		warnOfLostProjection(j, h.Projection, out, "assign it with gdal_edit -a_srs")
	}
	err = outfile.Replace(out, func(w io.Writer) error {
		if request.GetCrop() {
			return writeCropped(ctx, j, request, h, func(window raster.Header) (raster.Writer, error) { return start(w, window) })
		}
		write, err := start(w, h)
		if err != nil {
			return err
		}
		return j.SolveField(ctx, request, func(band *pb.SolveFieldResponse) error { return write(band.GetCosts()) })
	})
	if err != nil || !isASC {
		return err
	}
	return writePRJ(j, h.Projection, out)
}

// writeCropped starts a raster once the first band has said which part of the map it covers.
func writeCropped(ctx context.Context, j *job.Job, request *pb.SolveFieldRequest, h raster.Header, start func(raster.Header) (raster.Writer, error)) error {
	var write raster.Writer
	err := j.SolveField(ctx, request, func(band *pb.SolveFieldResponse) (err error) {
		if write == nil {
			h.Width, h.Height = int(band.GetWidth()), int(band.GetTotalHeight())
			h.Transform = new(h.Transform.From(float64(band.GetFirstCol()), float64(band.GetFirstRow())))
			if write, err = start(h); err != nil {
				return err
			}
		}
		return write(band.GetCosts())
	})
	if err == nil && write == nil {
		return errors.New("no cell has a cost, so --crop leaves no raster")
	}
	return err
}

// writePRJ writes the file that holds an .asc's projection.
func writePRJ(j *job.Job, projection geo.Projection, out string) error {
	path, text := strings.TrimSuffix(out, filepath.Ext(out))+".prj", projection.PRJ()
	if text == "" && !projection.IsNone() {
		warnOfLostProjection(j, projection, out, "write a .tif to keep it")
	}
	_, absent := os.Stat(path)
	switch wasRead := slices.ContainsFunc(j.Source.OtherFiles, func(other string) bool { return outfile.IsSame(other, path) }); {
	case wasRead:
	case text != "":
		return outfile.Replace(path, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, text)
			return err
		})
	case absent == nil:
		j.Console.Warn("%s was there before, and GIS tools will take it for the projection of %s", path, out)
	}
	return nil
}
