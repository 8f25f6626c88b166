package raster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
)

// A Writer takes a raster's values in order, in pieces of any size.
type Writer func(values []float64) error

// noDataOut stands for infinity in a GIS file. No cost is negative.
const noDataOut = -9999

func newWriter(w io.Writer, appendValue func([]byte, float64) []byte) Writer {
	const flushAt = 64 << 10
	var buffer []byte
	return func(values []float64) error {
		for i, value := range values {
			if buffer = appendValue(buffer, value); len(buffer) >= flushAt || i == len(values)-1 {
				if _, err := w.Write(buffer); err != nil {
					return err
				}
				buffer = buffer[:0]
			}
		}
		return nil
	}
}

func appendDouble(data []byte, value float64) []byte {
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
}

func orNoData(value float64) float64 {
	if math.IsInf(value, 1) {
		return noDataOut
	}
	return value
}

// NewASCWriter starts an ESRI ASCII grid, in which infinity is no-data. The header needs its Transform.
func NewASCWriter(w io.Writer, h Header) (Writer, error) {
	if !h.Transform.IsNorthUp() {
		return nil, errors.New("the map is turned or mirrored, which an .asc cannot say: write a .tif")
	}
	plain := func(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
	left, bottom := h.Transform.At(0, float64(h.Height))
	width, height := h.Transform.Sides()
	size := "cellsize     " + plain(width)
	if !h.Transform.IsSquare() {
		size = "dx           " + plain(width) + "\ndy           " + plain(height) // as GDAL writes it
	}
	_, err := fmt.Fprintf(w, "ncols        %d\nnrows        %d\nxllcorner    %s\nyllcorner    %s\n%s\nNODATA_value %d\n",
		h.Width, h.Height, plain(left), plain(bottom), size, noDataOut)
	written := 0
	return newWriter(w, func(data []byte, value float64) []byte {
		data = strconv.AppendFloat(data, orNoData(value), 'g', -1, 64)
		if written++; written%h.Width == 0 {
			return append(data, '\n')
		}
		return append(data, ' ')
	}), err
}
