// Package raster reads and writes rectangles of numbers as NumPy and GIS tools keep them.
package raster

import (
	"errors"
	"fmt"
	"io"
	"math"

	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/server/pathfind"
)

// A Header says how large a raster is, and where it lies.
type Header struct {
	Width, Height int
	// Transform is nil for a raster that lies nowhere.
	Transform  *geo.Transform
	Projection geo.Projection
}

// A Raster is a number for each cell.
type Raster struct {
	Header
	// Values run row after row. No-data is NaN.
	Values []float64
	// HasNoData is set if the file names a number for no-data, used or not.
	HasNoData bool
	// Notes say what else in the file a user should know of.
	Notes []string
}

// CheckSize refuses a raster that is empty or past a grid's limits.
func CheckSize(width, height int64) error {
	switch {
	case width < 1 || height < 1:
		return errors.New("the map has no cells")
	case pathfind.CheckSize(int(min(width, math.MaxInt32)), int(min(height, math.MaxInt32))) != nil:
		return fmt.Errorf("a map of %d × %d is past the limit of %d cells, and %d on a side", width, height, pathfind.MaxGridCells, pathfind.MaxGridSide)
	}
	return nil
}

// MarkNoData makes NaN of the cells that hold a number.
func (r *Raster) MarkNoData(noData float64) {
	r.HasNoData = true
	// A fraction or a vast number is seldom printed as it is stored: -3.40282e38 stands for float32's least.
	slack := 0.0
	if !math.IsInf(noData, 0) && (noData != math.Trunc(noData) || math.Abs(noData) > pathfind.MaxPrice) {
		slack = 2e-6 * math.Abs(noData)
	}
	for i, value := range r.Values {
		if value == noData || math.Abs(value-noData) <= slack {
			r.Values[i] = math.NaN()
		}
	}
}

var errCutShort = errors.New("the file is cut short")

// readFull is io.ReadFull with an error that a user can act on.
func readFull(r io.Reader, p []byte) error {
	_, err := io.ReadFull(r, p)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}
