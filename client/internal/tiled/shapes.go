package tiled

import (
	"errors"
	"image"
	"math"
	"slices"
	"strings"
)

const (
	// ellipseCorners is enough to be within a pixel of an ellipse 1,600 pixels across.
	ellipseCorners = 64
	// graze is the part of a cell that a shape may cover by rounding alone.
	graze = 1e-6
	// farthest keeps every sum of coordinates exact enough, and within an int.
	farthest = 1e9
)

func (o object) hasExtent() bool {
	return o.Width > 0 || o.Height > 0 || len(o.Polygon) > 1 || len(o.Polyline) > 1
}

// An outline is a polygon or a line, measured in cells.
type outline struct {
	corners  points
	isClosed bool
}

// outline places an object whose layer starts at origin. Alignment is its tileset's, if it is a tile.
func (o object) outline(origin, tileSize point, alignment string) (outline, error) {
	shape := outline{o.ownCorners(alignment), len(o.Polyline) == 0 && (len(o.Polygon) > 0 || o.Width > 0 && o.Height > 0)}
	sin, cos := math.Sincos(o.Rotation * math.Pi / 180)
	for i, p := range shape.corners {
		p = point{(origin.X + o.X + p.X*cos - p.Y*sin) / tileSize.X, (origin.Y + o.Y + p.X*sin + p.Y*cos) / tileSize.Y}
		if !(math.Abs(p.X) < farthest && math.Abs(p.Y) < farthest) {
			return shape, errors.New("an object lies too far away, or the map has no tile size")
		}
		shape.corners[i] = p
	}
	return shape, nil
}

func (o object) ownCorners(alignment string) (corners points) {
	switch {
	case len(o.Polygon)+len(o.Polyline) > 0:
		return slices.Concat(o.Polygon, o.Polyline)
	case bool(o.Ellipse):
		for i := range ellipseCorners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / ellipseCorners)
			corners = append(corners, point{o.Width * (1 + cos) / 2, o.Height * (1 + sin) / 2})
		}
		return corners
	case o.GID == 0:
		alignment = "topleft"
	case alignment == "" || alignment == "unspecified":
		alignment = "bottomleft"
	}
	start := func(length float64, first, last string) float64 {
		switch {
		case strings.Contains(alignment, first):
			return 0
		case strings.Contains(alignment, last):
			return -length
		}
		return -length / 2
	}
	left, top := start(o.Width, "left", "right"), start(o.Height, "top", "bottom")
	return points{{left, top}, {left + o.Width, top}, {left + o.Width, top + o.Height}, {left, top + o.Height}}
}

// inset is how far into a cell the outline must reach. A line takes the cells that it
// only touches too, or else one along a border would stop nothing.
func (o outline) inset() float64 {
	if o.isClosed {
		return graze
	}
	return -graze
}

func (o outline) cellsBetween(from, to float64) (first, end int) {
	return int(math.Floor(min(from, to) + o.inset())), int(math.Ceil(max(from, to) - o.inset()))
}

func (o outline) bounds() (r image.Rectangle) {
	low, high := o.corners[0], o.corners[0]
	for _, p := range o.corners {
		low, high = point{min(low.X, p.X), min(low.Y, p.Y)}, point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	r.Min.X, r.Max.X = o.cellsBetween(low.X, high.X)
	r.Min.Y, r.Max.Y = o.cellsBetween(low.Y, high.Y)
	return r
}

// cover marks the cells of one row that the outline overlaps. The first of them is in column left.
func (o outline) cover(cells []bool, row, left int) {
	mark := func(from, to float64) {
		first, end := o.cellsBetween(from, to)
		for col := max(first-left, 0); col < min(end-left, len(cells)); col++ {
			cells[col] = true
		}
	}
	top, middle, bottom := float64(row)+o.inset(), float64(row)+0.5, float64(row+1)-o.inset()
	var crossings []float64
	for i, a := range o.corners {
		if i == len(o.corners)-1 && !o.isClosed {
			break
		}
		b := o.corners[(i+1)%len(o.corners)]
		if a.Y > b.Y {
			a, b = b, a
		}
		xAt := func(y float64) float64 { return a.X + (b.X-a.X)*(y-a.Y)/(b.Y-a.Y) }
		switch {
		case b.Y < top || a.Y > bottom:
		case a.Y == b.Y:
			mark(a.X, b.X)
		default:
			mark(xAt(max(a.Y, top)), xAt(min(b.Y, bottom)))
			if o.isClosed && a.Y <= middle && middle < b.Y {
				crossings = append(crossings, xAt(middle))
			}
		}
	}
	slices.Sort(crossings)
	for inside := range slices.Chunk(crossings, 2) {
		mark(inside[0], inside[len(inside)-1])
	}
}
