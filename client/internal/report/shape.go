package report

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// describeCells counts a grid's walls and its kinds of ground.
func describeCells(g *pb.Grid) string {
	values, cells := g.GetCells(), int(g.GetWidth())*int(g.GetHeight())
	if len(g.GetWeights()) > 0 {
		open, lightest, heaviest := 0, math.Inf(1), 0.0
		for _, weight := range g.GetWeights() {
			if weight < math.Inf(1) {
				open, lightest, heaviest = open+1, min(lightest, weight), max(heaviest, weight)
			}
		}
		return fmt.Sprintf("%d with weights from %s to %s, %d walls", open, wording.Number(min(lightest, heaviest)), wording.Number(heaviest), cells-open)
	}
	walls, weighted := bytes.Count(values, []byte{0}), 0
	if len(values) > 0 {
		weighted = cells - walls - bytes.Count(values, []byte{1})
	}
	return fmt.Sprintf("%d plain, %d weighted, %d walls", cells-walls-weighted, weighted, walls)
}

// describeShape gives a line to each of a grid's heights, layout, wraps and links.
func describeShape(g *pb.Grid, line func(name, format string, args ...any)) {
	if heights := g.GetHeights(); len(heights) > 0 {
		line("heights", "%s to %s", wording.Number(slices.Min(heights)), wording.Number(slices.Max(heights)))
	}
	if g.GetLayout() > pb.Layout_LAYOUT_SQUARE {
		line("layout", "%s", wording.EnumName(g.GetLayout()))
	}
	switch {
	case g.GetWrapRows() && g.GetWrapCols():
		line("wrap", "both")
	case g.GetWrapRows():
		line("wrap", "rows")
	case g.GetWrapCols():
		line("wrap", "cols")
	}
	if links := len(g.GetLinks()); links > 0 {
		line("links", "%d", links)
	}
}
