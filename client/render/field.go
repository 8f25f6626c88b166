package render

import (
	"cmp"
	"image/color"
	"io"
	"math"
	"slices"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// A Field gathers the bands of a SolveField call into a heat map.
type Field struct {
	board   *board
	origins []*pb.Cell
	costs   []float64 // the lowest in each tile
	highest float64   // of any cell with a path
}

// NewField starts a heat map on which no cell has a cost yet.
func NewField(m *Map, origins []*pb.Cell) *Field {
	return &Field{board: &m.board, origins: origins, costs: slices.Repeat([]float64{math.Inf(1)}, len(m.tiles))}
}

// Add takes in one band.
func (f *Field) Add(band *pb.SolveFieldResponse) {
	row := band.GetFirstRow()
	for costs := range slices.Chunk(band.GetCosts(), max(int(cmp.Or(band.GetWidth(), int32(f.board.width))), 1)) {
		for col, cost := range costs {
			if i, ok := f.board.tileAt(row, band.GetFirstCol()+int32(col)); ok && cost < math.Inf(1) {
				f.costs[i], f.highest = min(f.costs[i], cost), max(f.highest, cost)
			}
		}
		row++
	}
}

// WritePNG draws cheap cells light and dear ones dark. Cells with no path keep
// the colour of their ground.
func (f *Field) WritePNG(w io.Writer) error {
	p := newPicture(f.board, stillSide)
	p.color = func(i int) color.RGBA {
		if math.IsInf(f.costs[i], 1) {
			return f.board.ground(i)
		}
		return f.board.withObstacles(i, ramp(f.costs[i]/max(f.highest, math.SmallestNonzeroFloat64)))
	}
	p.addEnds(f.origins, nil)
	p.caption = count(int32(len(f.origins)), "origin")
	p.scale = &scale{"cost 0", formatCost(f.highest)}
	return p.writePNG(w)
}
