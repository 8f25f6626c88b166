package mapfile

import (
	"errors"
	"fmt"
	"math"

	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A Placement says where a map lies, in whatever unit and with cells of whatever shape.
type Placement struct {
	// Transform is GDAL's: the x of the top left corner, its change by column and
	// by row, and then the same for y.
	Transform [6]float64
	// Projection is as in the API's Frame.
	Projection string
}

// Faults of [Map.Metres].
var (
	ErrNoFrame = errors.New("the map has no frame: that needs a ROS map's YAML, an .asc or a GeoTIFF")
	// ErrWhichUnit calls for Options.AssumeMetres.
	ErrWhichUnit = errors.New("the map does not say that its unit is the metre")
)

// Metres returns the map's Frame, or the reason that it has none.
func (m *Map) Metres() (*Frame, error) {
	switch {
	case m.Placement == nil:
		return nil, ErrNoFrame
	case m.hasHexes:
		return nil, errors.New("a frame places squares, and the map has hexes")
	}
	return m.Frame, m.Placement.CheckMetres()
}

// CheckMetres says why steps between cells cannot be measured in metres, or returns nil.
func (p *Placement) CheckMetres() error {
	const warp = "; warp it to square cells in a local projection in metres, as with gdalwarp -t_srs and -tr"
	t, projection := geo.Transform(p.Transform), geo.Projection(p.Projection)
	width, height := t.Sides()
	switch unit := projection.Unit(); {
	case !t.IsSquare():
		return fmt.Errorf("the map's cells are not square, but %.7g × %.7g%s", width, height, warp)
	case projection == geo.SomeDegrees:
		return fmt.Errorf("cells of %.7g at %.7g,%.7g look like degrees, and %w", width, t[0], t[3], ErrWhichUnit)
	case unit == geo.Degrees:
		return errors.New("the map's cells are in degrees, which are not of one length" + warp)
	case unit == geo.MercatorMetres:
		return errors.New("the map is in a projection such as Mercator's, which stretches lengths by their latitude" + warp)
	case unit == geo.OtherLength:
		return errors.New("the map's unit is not the metre" + warp)
	case unit == geo.Unstated:
		return ErrWhichUnit
	case t.IsMirrored():
		return errors.New("the map is stored upside down or mirrored; gdalwarp puts north up")
	}
	return nil
}

// IsDistorted reports whether steps of one length on the grid differ on the ground.
func (p *Placement) IsDistorted() bool {
	return !geo.Transform(p.Transform).IsSquare() || geo.Projection(p.Projection).Unit() == geo.Degrees
}

// PlaceBy places a map that lies nowhere yet by a grid's frame, if that has one. It
// is for a stored grid, of which it needs only the frame and the whole size.
func (m *Map) PlaceBy(grid *pb.Grid) {
	frame, width, height := grid.GetFrame(), int(grid.GetWidth()), int(grid.GetHeight())
	m.hasHexes = grid.GetLayout() > pb.Layout_LAYOUT_SQUARE
	if m.hasHexes {
		m.Frame = nil
	}
	if frame == nil || m.Placement != nil {
		return
	}
	m.Placement = &Placement{geo.FromLowerLeft(frame.X, frame.Y, frame.CellSize, frame.Yaw, height), frame.Projection}
	if m.Placement.CheckMetres() == nil && !m.hasHexes {
		m.Frame = &Frame{Resolution: frame.CellSize, X: frame.X, Y: frame.Y, Yaw: frame.Yaw, Width: width, Height: height}
	}
}

// placeAs gives the grid a frame too, if one can say where the raster lies.
func (m *Map) placeAs(h raster.Header) {
	t := h.Transform
	if t == nil {
		return
	}
	if t.IsSquare() && !t.IsMirrored() {
		x, y := t.At(0, float64(h.Height))
		side, _ := t.Sides()
		m.Grid.Frame = &pb.Frame{CellSize: side, X: x, Y: y, Yaw: t.Yaw(), Projection: string(h.Projection)}
		m.PlaceBy(m.Grid)
	}
	m.Placement = &Placement{*t, string(h.Projection)}
}

// checkSame refuses heights that lie elsewhere.
func (p *Placement) checkSame(h raster.Header) error {
	const slack = 0.1 // of a cell, for a header's rounding
	if h.Transform == nil {
		return nil
	}
	if own, other := geo.Projection(p.Projection).Code(), h.Projection.Code(); own != 0 && other != 0 && own != other {
		return fmt.Errorf("the heights are in EPSG:%d, and the map in EPSG:%d", other, own)
	}
	t := geo.Transform(p.Transform)
	width, height := t.Sides()
	for _, corner := range [][2]float64{{0, 0}, {float64(h.Width), 0}, {0, float64(h.Height)}} {
		x, y := t.At(corner[0], corner[1])
		if otherX, otherY := h.Transform.At(corner[0], corner[1]); math.Hypot(x-otherX, y-otherY) > slack*min(width, height) {
			return fmt.Errorf("the heights have a corner at %.10g,%.10g, where the map's is at %.10g,%.10g", otherX, otherY, x, y)
		}
	}
	return nil
}
