package mapfile

import (
	"fmt"
	"math"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Frame places a grid in a world measured in metres, where y grows upwards.
type Frame struct {
	// Resolution is the side of a cell.
	Resolution float64
	// X and Y are the lower left corner of the bottom row's first cell. Yaw turns
	// the grid anticlockwise about that corner, in radians.
	X, Y, Yaw float64
	// Width and Height are the grid's, in cells.
	Width, Height int
}

// Cell returns the cell that holds a point. A point on a border belongs to the
// cell further from the origin.
func (f *Frame) Cell(x, y float64) (*pb.Cell, error) {
	sin, cos := math.Sincos(f.Yaw)
	dx, dy := x-f.X, y-f.Y
	right, up := math.Floor(f.Cells(dx*cos+dy*sin)), math.Floor(f.Cells(dy*cos-dx*sin))
	if inside := 0 <= right && right < float64(f.Width) && 0 <= up && up < float64(f.Height); !inside {
		return nil, fmt.Errorf("%.10g,%.10g is off the map, which is %.6g m × %.6g m from its origin at %.10g,%.10g",
			x, y, float64(f.Width)*f.Resolution, float64(f.Height)*f.Resolution, f.X, f.Y)
	}
	return client.Cell(f.Height-1-int(up), int(right)), nil
}

// Point returns the centre of a cell.
func (f *Frame) Point(cell *pb.Cell) (x, y float64) { return f.Place(client.Centre(cell)) }

// Place returns where a point of a line lies.
func (f *Frame) Place(point *pb.Point) (x, y float64) {
	sin, cos := math.Sincos(f.Yaw)
	right := (point.GetCol() + 0.5) * f.Resolution
	up := (float64(f.Height) - point.GetRow() - 0.5) * f.Resolution
	return f.X + right*cos - up*sin, f.Y + right*sin + up*cos
}

// Cells converts a length, such as a robot's radius, from metres. It rounds away
// the error of division, so that 0.15 m at 0.05 m a cell is 3 and not just under.
func (f *Frame) Cells(metres float64) float64 {
	return math.Round(metres/f.Resolution*1e9) / 1e9
}
