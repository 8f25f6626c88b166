package notation

import (
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/wording"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Units reads and writes places as the user gives them: in cells, or, with a
// frame, in metres.
type Units struct {
	// Frame is nil for cells.
	Frame *mapfile.Frame
	// YawMatters is called for a place whose cell depends on the frame's yaw. It may be nil.
	YawMatters func()
	// Head gives the map's shape and first rows, for what is written differently on hexes or
	// on weights. It may call a server, and is nil for a plain grid.
	Head func() (*pb.Grid, error)
}

func (u Units) head() (*pb.Grid, error) {
	if u.Head == nil {
		return nil, nil
	}
	return u.Head()
}

// Axes names the two numbers of a place, for a table's header.
func (u Units) Axes(prefix string) []string {
	if u.Frame != nil {
		return []string{prefix + "x", prefix + "y"}
	}
	return []string{prefix + "row", prefix + "col"}
}

// Cost converts from cells. In metres, a cell of plain ground costs its length.
func (u Units) Cost(cost float64) float64 {
	if u.Frame == nil {
		return cost
	}
	return cost * u.Frame.Resolution
}

// CellAt returns the cell at a place.
func (u Units) CellAt(first, second float64) (*pb.Cell, error) {
	if u.Frame != nil {
		cell, err := u.Frame.Cell(first, second)
		u.checkYaw(first, second, cell)
		return cell, err
	}
	if !isInt32(first) || !isInt32(second) {
		return nil, fmt.Errorf("%g,%g is not a cell: a row and a column are whole numbers (for a ROS map or a raster, see --metres)", first, second)
	}
	return client.Cell(int(first), int(second)), nil
}

// place is the inverse of CellAt. In metres it leaves out the noise of arithmetic.
func (u Units) place(point *pb.Point) (first, second float64) {
	if u.Frame == nil {
		return point.GetRow(), point.GetCol()
	}
	x, y := u.Frame.Place(point)
	if cell := client.Cell(int(point.GetRow()), int(point.GetCol())); point.GetRow() == float64(cell.GetRow()) {
		u.checkYaw(x, y, cell) // a corner lies in no one cell
	}
	return math.Round(x*1e9) / 1e9, math.Round(y*1e9) / 1e9
}

// checkYaw takes a point and its cell, which is nil if the point is off the map.
func (u Units) checkYaw(x, y float64, cell *pb.Cell) {
	if u.Frame.Yaw == 0 || u.YawMatters == nil {
		return
	}
	level := *u.Frame
	level.Yaw = 0
	if unturned, _ := level.Cell(x, y); !proto.Equal(unturned, cell) {
		u.YawMatters()
	}
}

// Format writes the place of a cell's centre.
func (u Units) Format(cell *pb.Cell) string { return u.FormatPoint(client.Centre(cell)) }

// FormatPoint writes a place.
func (u Units) FormatPoint(point *pb.Point) string { return string(u.AppendPoint(nil, point)) }

// Append adds what [Units.Format] writes.
func (u Units) Append(b []byte, cell *pb.Cell) []byte { return u.AppendPoint(b, client.Centre(cell)) }

// AppendPoint adds what [Units.FormatPoint] writes.
func (u Units) AppendPoint(b []byte, point *pb.Point) []byte {
	first, second := u.place(point)
	return wording.AppendNumber(append(wording.AppendNumber(b, first), ','), second)
}

// Objects returns the places of cells for JSON, as {"row", "col"} or {"x", "y"}.
func (u Units) Objects(cells []*pb.Cell) []map[string]float64 {
	return u.PointObjects(client.Line(&pb.Result{Path: cells}))
}

// PointObjects is Objects for a line.
func (u Units) PointObjects(line []*pb.Point) []map[string]float64 {
	axes := u.Axes("")
	objects := make([]map[string]float64, len(line))
	for i, point := range line {
		first, second := u.place(point)
		objects[i] = map[string]float64{axes[0]: first, axes[1]: second}
	}
	return objects
}
