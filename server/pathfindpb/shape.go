package pathfindpb

import (
	"slices"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/pathfind"
)

// A grid's shape is what describes the whole of it: its layout, wraps, links and frame.

var layouts = [...]pathfind.Layout{
	pb.Layout_LAYOUT_UNSPECIFIED:   pathfind.Square,
	pb.Layout_LAYOUT_SQUARE:        pathfind.Square,
	pb.Layout_LAYOUT_HEX_ODD_ROWS:  pathfind.HexOddRows,
	pb.Layout_LAYOUT_HEX_EVEN_ROWS: pathfind.HexEvenRows,
	pb.Layout_LAYOUT_HEX_ODD_COLS:  pathfind.HexOddCols,
	pb.Layout_LAYOUT_HEX_EVEN_COLS: pathfind.HexEvenCols,
}

// ShapeField names the first of layout, wrap_rows, wrap_cols, links and frame that a grid
// sets, or returns "".
func ShapeField(g *pb.Grid) string {
	switch {
	case g.GetLayout() != 0:
		return "layout"
	case g.GetWrapRows():
		return "wrap_rows"
	case g.GetWrapCols():
		return "wrap_cols"
	case len(g.GetLinks()) > 0:
		return "links"
	case g.GetFrame() != nil:
		return "frame"
	}
	return ""
}

func readShape(g *pb.Grid, into *pathfind.Grid) error {
	if g.Layout < 0 || int(g.Layout) >= len(layouts) {
		return fault.UnknownEnum("grid.layout", g.Layout)
	}
	for i, l := range g.Links {
		if l.GetFrom() == nil || l.GetTo() == nil {
			return fault.Invalid(fault.Element("grid.links", i), "needs both from and to")
		}
	}
	into.Layout, into.WrapRows, into.WrapCols = layouts[g.Layout], g.WrapRows, g.WrapCols
	into.Links = convertAll(g.Links, func(l *pb.Link) pathfind.Link {
		return pathfind.Link{From: Cell(l.From), To: Cell(l.To), Cost: l.Cost}
	})
	if f := g.Frame; f != nil {
		into.Frame = &pathfind.Frame{CellSize: f.CellSize, X: f.X, Y: f.Y, Yaw: f.Yaw, Projection: f.Projection}
	}
	return nil
}

// ValidateShape returns the first fault in the shape that a first [Band] gives to a grid of this height.
func ValidateShape(first pathfind.Grid, height int) error {
	first.Height, first.Cells, first.Weights, first.Heights = height, nil, nil, nil
	return first.Validate()
}

// WriteShape gives a message the layout, wraps, links and frame of a valid grid, and leaves out defaults.
func WriteShape(into *pb.Grid, g pathfind.Grid) {
	into.Layout, into.WrapRows, into.WrapCols = pb.Layout(slices.Index(layouts[:], g.Layout)), g.WrapRows, g.WrapCols
	cell := func(c pathfind.Cell) *pb.Cell { return &pb.Cell{Row: int32(c.Row), Col: int32(c.Col)} }
	into.Links = convertAll(g.Links, func(l pathfind.Link) *pb.Link {
		link := &pb.Link{From: cell(l.From), To: cell(l.To)}
		if l.Cost != nil && *l.Cost != 1 {
			link.Cost = l.Cost
		}
		return link
	})
	if f := g.Frame; f != nil {
		into.Frame = &pb.Frame{CellSize: f.CellSize, X: f.X, Y: f.Y, Yaw: f.Yaw, Projection: f.Projection}
	}
}
