// Package geo says where a raster lies in the world, and in what units. It carries
// projections from one file to another, and never reprojects.
package geo

import (
	"math"
	"slices"
)

// A Transform places a raster's corners. It has GDAL's order: the x of the top left
// corner, its change by column and by row, and then the same for y.
type Transform [6]float64

// squareness is the relative error in a cell's sides that rounding in a file explains.
const squareness = 1e-6

// FromLowerLeft places square cells by the raster's lower left corner, about which
// yaw turns them anticlockwise.
func FromLowerLeft(x, y, side, yaw float64, rows int) Transform {
	sin, cos := math.Sincos(yaw)
	height := side * float64(rows)
	return Transform{x - height*sin, side * cos, side * sin, y + height*cos, side * sin, -side * cos}
}

// At returns the point that is so many columns and rows from the top left corner.
func (t Transform) At(col, row float64) (x, y float64) {
	return t[0] + col*t[1] + row*t[2], t[3] + col*t[4] + row*t[5]
}

// From returns the transform of the part that starts so many columns and rows in.
func (t Transform) From(col, row float64) Transform {
	t[0], t[3] = t.At(col, row)
	return t
}

// Sides returns the width and the height of a cell.
func (t Transform) Sides() (width, height float64) {
	return math.Hypot(t[1], t[4]), math.Hypot(t[2], t[5])
}

// Yaw returns the angle of the rows, anticlockwise from the x axis.
func (t Transform) Yaw() float64 {
	if t[4] == 0 && t[1] > 0 {
		return 0 // and never -0, which would change a grid's id
	}
	return math.Atan2(t[4], t[1])
}

// IsValid reports whether the numbers are finite, and give a cell an area.
func (t Transform) IsValid() bool {
	// The bound keeps the far corner finite too.
	return t.area() != 0 && !slices.ContainsFunc(t[:], func(n float64) bool { return !(math.Abs(n) < 1e100) })
}

// area is negative for a raster whose first row is its top.
func (t Transform) area() float64 { return t[1]*t[5] - t[2]*t[4] }

// IsMirrored reports whether the first row is the bottom one, or the first column the right one.
func (t Transform) IsMirrored() bool { return t.area() > 0 }

// IsNorthUp reports whether columns run along x, and rows against y.
func (t Transform) IsNorthUp() bool { return t[2] == 0 && t[4] == 0 && t[1] > 0 && t[5] < 0 }

// IsSquare reports whether a cell has equal sides at right angles.
func (t Transform) IsSquare() bool {
	width, height := t.Sides()
	return math.Abs(width-height) <= squareness*width && math.Abs(t[1]*t[2]+t[4]*t[5]) <= squareness*width*height
}

// LooksLikeDegrees goes by a raster's numbers, for one that names no projection: it lies
// within longitudes and latitudes, and has tiny cells or goes round the globe.
func (t Transform) LooksLikeDegrees(cols, rows int) bool {
	const tiny = 0.1 // rasters come in up to five minutes of arc, and seldom in under a decimetre
	width, height := t.Sides()
	right, bottom := t.At(float64(cols), float64(rows))
	fits := t[0] >= -180-width && right <= 360+width && bottom >= -90-height && t[3] <= 90+height
	return t.IsNorthUp() && fits && (width < tiny || bottom < 0 && math.Abs(right-t[0]-360) <= width)
}
