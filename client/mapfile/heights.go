package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/internal/raster"
)

// LoadHeights gives the map the heights in a raster or a table of its size. A cell
// with no height becomes a wall. A map with no place or projection takes the raster's.
// Of the options, it heeds Format, Labels, IgnoreEmptyEnds and AssumeMetres.
func (m *Map) LoadHeights(path string, options Options) error {
	if m.IsStored() {
		return errors.New("a stored grid has to be fetched before it is given heights")
	}
	in, err := disk{}.open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	heights, err := in.readHeights(Options{Format: options.Format, Labels: options.Labels, IgnoreEmptyEnds: options.IgnoreEmptyEnds, AssumeMetres: options.AssumeMetres})
	if err == nil {
		err = m.setHeights(heights)
	}
	m.OtherFiles = append(append(m.OtherFiles, path), in.others...)
	return inFile(path, in.nameOtherFormat(err))
}

func (in *input) readHeights(options Options) (*raster.Raster, error) {
	format, err := in.format(options)
	if err != nil {
		return nil, err
	}
	options.areHeights = true
	var table *Map
	switch format {
	case ASC, GeoTIFF, NPY:
		return in.readRaster(format, options)
	case Table, Text:
		table, err = readTable(in, options)
	case JSON:
		table, err = readJSON(in, options)
	default:
		err = fmt.Errorf("heights come from an .asc, a GeoTIFF, an .npy or a table, and the file's format is %s", format)
	}
	if err != nil {
		return nil, err
	}
	return &raster.Raster{Header: raster.Header{Width: int(table.Grid.Width), Height: int(table.Grid.Height)}, Values: table.Grid.Weights}, nil
}

func (m *Map) setHeights(r *raster.Raster) error {
	g := m.Grid
	if r.Width != int(g.Width) || r.Height != int(g.Height) {
		return fmt.Errorf("the heights are %dx%d, and the map is %dx%d", r.Width, r.Height, g.Width, g.Height)
	}
	if m.Placement != nil {
		if err := m.Placement.checkSame(r.Header); err != nil {
			return err
		}
	}
	if r.Transform != nil && (m.Placement == nil || geo.Projection(m.Placement.Projection).IsNone() && !r.Projection.IsNone()) {
		m.Placement, m.Frame, g.Frame = nil, nil, nil
		m.placeAs(r.Header)
	}
	for i, height := range r.Values {
		switch {
		case isFinite(height):
			continue
		case len(g.Weights) > 0:
			g.Weights[i] = math.Inf(1)
		case len(g.Cells) == 0: // an open board
			g.Cells = bytes.Repeat([]byte{1}, len(r.Values))
			fallthrough
		default:
			g.Cells[i] = 0
		}
		r.Values[i] = 0
	}
	g.Heights = r.Values
	for _, note := range r.Notes {
		m.Notes = append(m.Notes, "the heights' file: "+note)
	}
	return nil
}
