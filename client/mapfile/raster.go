package mapfile

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
)

// readRaster reads a format that has a number for each cell and nothing else.
func (in *input) readRaster(format Format, options Options) (r *raster.Raster, err error) {
	switch format {
	case NPY:
		return raster.ReadNPY(in, options.Guard)
	case GeoTIFF:
		r, err = in.readTIFF(options.Guard)
	default:
		r, err = in.readASC(options.Guard)
	}
	switch {
	case err != nil || r.Transform == nil:
	case options.AssumeMetres:
		r.Projection = r.Projection.AssumingMetres()
	case r.Projection == "" && r.Transform.LooksLikeDegrees(r.Width, r.Height):
		r.Projection = geo.SomeDegrees
	}
	return r, err
}

func (in *input) readASC(guard Guard) (*raster.Raster, error) {
	r, err := readASC(in, guard)
	if err != nil {
		return nil, err
	}
	var path string
	if r.Projection, path, err = in.readPRJ(); path != "" {
		in.others = append(in.others, path)
	}
	return r, err
}

// readTIFF holds the whole file only if it is a stream, as a TIFF's parts come in any order.
func (in *input) readTIFF(guard Guard) (*raster.Raster, error) {
	if in.file != nil {
		return raster.ReadTIFF(in.file, guard)
	}
	data, err := io.ReadAll(&cappedReader{Reader: in, what: "the file", limit: maxFileBytes})
	if err != nil {
		return nil, err
	}
	return raster.ReadTIFF(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), guard)
}

// mapOfRaster takes over r's values.
func mapOfRaster(format Format, r *raster.Raster, options Options) (*Map, error) {
	if err := weigh(r, options); err != nil {
		return nil, err
	}
	m := &Map{Format: format, Grid: gridOfWeights(r.Width, r.Height, r.Values), Notes: r.Notes}
	m.placeAs(r.Header)
	return m, nil
}

// weigh makes weights of a raster's numbers, with infinity for a wall.
func weigh(r *raster.Raster, options Options) error {
	wall, named := math.Inf(1), map[float64]float64{}
	if options.Wall != nil {
		named[float64(*options.Wall)] = wall
	}
	for symbol, value := range options.Legend {
		number, ok := parseNumber(symbol)
		if !ok {
			return fmt.Errorf("the legend has %s, but a raster's cells are numbers", quote(symbol))
		}
		named[number] = weightOf(byte(value))
	}
	zero, isNamed := named[0]
	if !isNamed && slices.Contains(r.Values, 0) {
		var err error
		if zero, err = weightOfZero(r, options); err != nil {
			return err
		}
	}
	for i, number := range r.Values {
		switch weight, isNamed := named[number]; {
		case isNamed:
			r.Values[i] = weight
		case number == 0:
			r.Values[i] = zero
		case math.IsNaN(number) || number == wall:
			r.Values[i] = wall
		case checkWeight(number) != nil:
			return fmt.Errorf("row %d, column %d: %w", i/r.Width, i%r.Width, checkWeight(number))
		}
	}
	return nil
}

// weightOfZero takes 0 for free ground only in a raster that has another way to say wall, and is no mask.
func weightOfZero(r *raster.Raster, options Options) (float64, error) {
	other, isMask, hasNoData := 0.0, true, r.HasNoData
	for _, number := range r.Values {
		switch {
		case !isFinite(number):
			hasNoData = true
		case number != 0:
			isMask = isMask && isValue(number) && (other == 0 || other == number)
			other = number
		}
	}
	switch {
	case options.Zero == ZeroIsWall:
		return math.Inf(1), nil
	case options.Zero == ZeroIsFree, hasNoData && !isMask:
		return 0, nil
	case isMask && options.Wall != nil:
		return 1, nil
	case isMask:
		return 0, &WallError{Other: max(int(other), 1), OnlyThose: true}
	}
	return 0, ErrWhichZero
}

// isValue reports whether a weight is one that a byte stands for.
func isValue(weight float64) bool {
	return weight >= 1 && weight <= 255 && weight == math.Trunc(weight)
}

func weightOf(value byte) float64 {
	if value == 0 {
		return math.Inf(1)
	}
	return float64(value)
}

func checkWeight(number float64) error {
	if number < 0 || number > pathfind.MaxPrice {
		return &WeightError{Number: number}
	}
	return nil
}

// gridOfWeights uses bytes where they lose nothing: they are an eighth of the size, and can be repriced.
func gridOfWeights(width, height int, weights []float64) *pb.Grid {
	if slices.ContainsFunc(weights, func(weight float64) bool { return !isValue(weight) && isFinite(weight) }) {
		return client.Weights(width, height, weights)
	}
	values := make([]byte, len(weights))
	for i, weight := range weights {
		if isFinite(weight) {
			values[i] = byte(weight)
		}
	}
	return client.Cells(width, height, values)
}
