package route

import "example.com/gridpath/server/internal/grid"

// A Point is a place on the grid. A cell's centre has its whole row and column.
type Point struct{ Row, Col float64 }

// PointBytes is the size of a Point, for metering.
const PointBytes = 16

// Centre returns the point in the middle of a cell.
func Centre(c grid.Cell) Point { return Point{float64(c.Row), float64(c.Col)} }
