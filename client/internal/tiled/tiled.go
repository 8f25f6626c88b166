package tiled

import (
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Options say what a map's tiles mean.
type Options struct {
	// WallLayers have the walls, and beyond FloorLayers all is wall. With either, the
	// map's properties and shapes are not read.
	WallLayers, FloorLayers []string
	// Legend gives a value, 0 for a wall, by a class or a tile's global number. "" is a cell with no tile.
	Legend map[string]int32
	// Open opens a tileset that the map names.
	Open  func(name string) (io.ReadCloser, error)
	Guard raster.Guard
}

// A Map has a weight for each cell, and NaN for a wall.
type Map struct {
	raster.Raster
	Layout pb.Layout
}

// ErrWhichLayer says that the caller has to name a layer.
var ErrWhichLayer = errors.New("its layers are")

// Read reads TMX or JSON, as UTF-8.
func Read(r io.Reader, options Options) (*Map, error) {
	d := &document{}
	if err := decode(r, d, options.Guard); err != nil {
		return nil, err
	}
	if d.Orientation == "" {
		return nil, errors.New("the file is no Tiled map, as it has no orientation")
	}
	leaves, err := leavesOf(d.Layers, nil)
	if err == nil {
		err = readTiles(d, leaves, options.Guard)
	}
	if err != nil {
		return nil, err
	}
	c := &canvas{document: d, leaves: leaves, options: options, bounds: boundsOf(d, leaves)}
	if err := raster.Admit(options.Guard, int64(c.bounds.Dx()), int64(c.bounds.Dy()), canvasCellBytes); err != nil {
		return nil, err
	}
	m := &Map{}
	if m.Layout, err = d.layout(c.bounds.Min); err != nil {
		return nil, err
	}
	c.weights, c.hasTile = slices.Repeat([]float64{1}, c.bounds.Dx()*c.bounds.Dy()), make([]bool, c.bounds.Dx()*c.bounds.Dy())
	if err := c.paint(); err != nil {
		return nil, err
	}
	m.Width, m.Height, m.Values = c.bounds.Dx(), c.bounds.Dy(), c.weights
	if corner := c.bounds.Min; corner != (image.Point{}) {
		m.Notes = []string{fmt.Sprintf("the map is infinite, and its cell 0,0 is Tiled's x %d, y %d", corner.X, corner.Y)}
	}
	return m, nil
}

// boundsOf returns a finite map's size, or the least rectangle round an infinite one's tiles.
func boundsOf(d *document, leaves []*leaf) (bounds image.Rectangle) {
	if !d.Infinite {
		return image.Rectangle{Max: image.Pt(int(d.Width), int(d.Height))}
	}
	for _, l := range leaves {
		for at := range l.each() {
			bounds = bounds.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
		}
	}
	return bounds
}

// layout returns the shape of a grid whose first cell is at corner.
func (d *document) layout(corner image.Point) (pb.Layout, error) {
	switch d.Orientation {
	case "orthogonal", "isometric", "oblique":
		return pb.Layout_LAYOUT_UNSPECIFIED, nil
	case "hexagonal":
	default:
		return 0, fmt.Errorf("the map's orientation is %.40q, and only orthogonal, isometric and hexagonal ones are grids here", d.Orientation)
	}
	odd, even, first := pb.Layout_LAYOUT_HEX_ODD_ROWS, pb.Layout_LAYOUT_HEX_EVEN_ROWS, corner.Y
	if d.StaggerAxis == "x" {
		odd, even, first = pb.Layout_LAYOUT_HEX_ODD_COLS, pb.Layout_LAYOUT_HEX_EVEN_COLS, corner.X
	}
	if (d.StaggerIndex == "even") == (first%2 == 0) {
		return even, nil
	}
	return odd, nil
}
