package export

import (
	"context"
	"encoding/json"
	"io"
	"math"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/picture"
	"example.com/gridpath/client/internal/raster"
	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// IsRoute reports whether Route writes a file of this name.
func IsRoute(out string) bool { return outfile.HasEnding(out, ".geojson") }

type object = map[string]any

// Route solves a request, and writes its path to the file out as GeoJSON. With no path, that has no features.
func Route(ctx context.Context, j *job.Job, request *pb.SolveRequest, out string) (result *pb.Result, err error) {
	h, head, err := headerOf(ctx, j)
	if err != nil {
		return nil, err
	}
	if hasHexes(head) {
		return nil, errHexes
	}
	joints, err := render.NewJoints(head)
	if err != nil {
		return nil, err
	}
	collection := object{"type": "FeatureCollection", "features": []object{}}
	// RFC 7946 has only WGS 84, but GDAL and QGIS still heed the "crs" that came before it.
	if name := h.Projection.GeoJSONName(); name != "" {
		collection["crs"] = object{"type": "name", "properties": object{"name": name}}
	} else {
		warnOfLostProjection(j, h.Projection, out, "give it the map's with ogr2ogr -a_srs")
	}
	wanted := picture.AskForEveryCell(request.GetOptions())
	err = outfile.Replace(out, func(w io.Writer) error {
		if result, err = j.Solve(ctx, request); err != nil {
			return err
		}
		if lines := linesOf(joints, result); len(lines) > 0 {
			collection["features"] = []object{{
				"type": "Feature", "geometry": geometryOf(h, lines),
				"properties": object{"cost": result.GetCost(), "steps": result.GetSteps(), "turns": result.GetTurns(), "partial": result.GetPartial()},
			}}
		}
		return json.NewEncoder(w).Encode(collection)
	})
	if err != nil {
		return nil, err
	}
	picture.FormatPath(joints, result, wanted)
	return result, nil
}

// linesOf returns a result's line, or else the pieces of its path.
func linesOf(joints render.Joints, result *pb.Result) (lines [][]*pb.Point) {
	if len(result.GetPoints()) > 0 {
		return [][]*pb.Point{result.GetPoints()}
	}
	if len(result.GetPath()) == 0 {
		return nil
	}
	for _, piece := range joints.Pieces(result.GetPath()) {
		lines = append(lines, client.Line(&pb.Result{Path: piece}))
	}
	return lines
}

func geometryOf(h raster.Header, pieces [][]*pb.Point) object {
	lines := make([][][2]float64, len(pieces))
	for i, piece := range pieces {
		if len(piece) == 1 { // a line needs two points
			piece = []*pb.Point{piece[0], piece[0]}
		}
		for _, point := range piece {
			x, y := h.Transform.At(point.GetCol()+0.5, point.GetRow()+0.5)
			lines[i] = append(lines[i], [2]float64{withoutNoise(x), withoutNoise(y)})
		}
	}
	if len(lines) == 1 {
		return object{"type": "LineString", "coordinates": lines[0]}
	}
	return object{"type": "MultiLineString", "coordinates": lines}
}

// withoutNoise rounds to a tenth of a millimetre, even in degrees.
func withoutNoise(coordinate float64) float64 { return math.Round(coordinate*1e9) / 1e9 }
