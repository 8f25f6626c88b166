package report

import (
	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/internal/wording"
	"example.com/gridpath/client/mapfile"
)

// describePlace gives lines to a map's cell size, lower left corner and projection.
func describePlace(m *mapfile.Map, line func(name, format string, args ...any)) {
	if m.Placement == nil {
		return
	}
	t, projection := geo.Transform(m.Placement.Transform), geo.Projection(m.Placement.Projection)
	width, height := t.Sides()
	size := wording.Number(width)
	if !t.IsSquare() {
		size += " × " + wording.Number(height)
	}
	line("resolution", "%s%s", size, map[geo.Unit]string{geo.Metres: " m", geo.Degrees: " degrees"}[projection.Unit()])
	x, y := t.At(0, float64(m.Grid.GetHeight()))
	yaw := t.Yaw()
	if f := m.Frame; f != nil {
		x, y, yaw = f.X, f.Y, f.Yaw // as they were written
	}
	line("origin", "%s,%s, yaw %g", wording.Number(x), wording.Number(y), yaw)
	if !projection.IsNone() {
		line("projection", "%.100s", wording.Printable(projection.Name()))
	}
}
