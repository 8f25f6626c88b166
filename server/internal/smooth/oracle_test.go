package smooth

import (
	"math"

	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
)

// An oracle holds every cell near a segment against it, one by one.
type oracle struct {
	*naive.World
	radius   float64
	occupied map[grid.Cell]bool
}

// price is +Inf unless the agent can follow a segment.
func (o oracle) price(a, b grid.Cell) (total float64) {
	reach := int(o.radius) + 1
	for row := min(a.Row, b.Row) - reach; row <= max(a.Row, b.Row)+reach; row++ {
		for col := min(a.Col, b.Col) - reach; col <= max(a.Col, b.Col)+reach; col++ {
			c := grid.Cell{Row: row, Col: col}
			share := shareInside(a, b, c)
			if share > 0 && (!o.Open(c) || o.occupied[c] && c != a) || o.pinchedBelowRightOf(c, a, b) ||
				o.radius > 0 && o.IsWall(c) && distance(a, b, c) < o.radius-1e-9 {
				return math.Inf(1)
			}
			if share > 0 {
				total += share * a.To(b).Length() * o.Weights[c]
			}
		}
	}
	return total
}

// shareInside clips a segment to a cell. Equal fractions divide to equal floats, so a mere touch is 0.
func shareInside(a, b, c grid.Cell) float64 {
	enters, leaves := 0.0, 1.0
	for _, axis := range [][3]int{{a.Row, b.Row, c.Row}, {a.Col, b.Col, c.Col}} {
		from, to, centre := float64(axis[0]), float64(axis[1]), float64(axis[2])
		near, far := (centre-0.5-from)/(to-from), (centre+0.5-from)/(to-from)
		enters, leaves = max(enters, min(near, far)), min(leaves, max(near, far))
	}
	return max(leaves-enters, 0)
}

func (o oracle) pinchedBelowRightOf(c, a, b grid.Cell) bool {
	way, corner := a.To(b), grid.Offset{DRow: 2*(c.Row-a.Row) + 1, DCol: 2*(c.Col-a.Col) + 1}
	closed := func(down, right int) bool { return !o.Open(c.Plus(grid.Offset{DRow: down, DCol: right})) }
	return way.Cross(corner) == 0 && way.Dot(corner) > 0 && way.Dot(corner) < 2*way.Dot(way) &&
		(closed(0, 0) && closed(1, 1) || closed(0, 1) && closed(1, 0))
}

// distance is from a cell's square to a segment that does not enter it.
func distance(a, b, c grid.Cell) float64 {
	least, way := math.Inf(1), a.To(b)
	for _, end := range []grid.Offset{c.To(a), c.To(b)} {
		least = min(least, math.Hypot(max(math.Abs(float64(end.DRow))-0.5, 0), max(math.Abs(float64(end.DCol))-0.5, 0)))
	}
	for _, half := range [][2]float64{{-0.5, -0.5}, {-0.5, 0.5}, {0.5, -0.5}, {0.5, 0.5}} {
		row, col, dRow, dCol := float64(c.Row-a.Row)+half[0], float64(c.Col-a.Col)+half[1], float64(way.DRow), float64(way.DCol)
		t := min(max((row*dRow+col*dCol)/float64(way.Dot(way)), 0), 1)
		least = min(least, math.Hypot(row-t*dRow, col-t*dCol))
	}
	return least
}

func (o oracle) priceAll(line []grid.Cell) (total float64) {
	for i := 1; i < len(line); i++ {
		total += o.price(line[i-1], line[i])
	}
	return total
}
