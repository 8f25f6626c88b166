package pathfind

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
)

// A Layout says how cells lie beside each other. Hexes keep their row and column, but every
// offset between them is axial: with shifted rows, DCol is the change in Col − floor(Row / 2)
// if those are the odd ones, or in Col − ceil(Row / 2). With shifted columns, DRow likewise.
type Layout = grid.Layout

// The layouts. The rows named are shifted half a cell right, or the columns half a cell down.
const (
	Square      = grid.Square
	HexOddRows  = grid.HexOddRows
	HexEvenRows = grid.HexEvenRows
	HexOddCols  = grid.HexOddCols
	HexEvenCols = grid.HexEvenCols
)

// A Link is a one-way stair or portal between two different cells. It is priced as a move, and
// counts as a step. Taking it is no turn and leaves no heading, and exits and slopes do not apply.
type Link struct {
	From, To Cell
	// Cost is 1 by default.
	Cost *float64
}

// A Frame says where a grid lies in the world. No search reads it.
type Frame struct {
	// X and Y are the lower left corner's, and Yaw is in radians, anticlockwise.
	CellSize, X, Y, Yaw float64
	// Projection is WKT or an EPSG code, if the frame has one.
	Projection string
}

// An Outline is what rules, queries and edits are checked against: all about a grid but its
// cells and links.
type Outline struct {
	Width, Height          int
	Layout                 Layout
	WrapRows, WrapCols     bool
	HasWeights, HasHeights bool
}

// Outline returns the grid's.
func (g Grid) Outline() Outline {
	return Outline{g.Width, g.Height, g.Layout, g.WrapRows, g.WrapCols, len(g.Weights) > 0, len(g.Heights) > 0}
}

// Step returns the cell at an offset from another, on hexes and across seams too.
func (o Outline) Step(from Cell, by Offset) Cell { return o.shape().Step(from, by) }

func (o Outline) shape() grid.Shape {
	shape := grid.Shape{Layout: o.Layout}
	if o.WrapRows {
		shape.Period.DRow = o.Height
	}
	if o.WrapCols {
		shape.Period.DCol = o.Width
	}
	return shape
}

func (o Outline) checkShape() error {
	switch {
	case o.Layout < Square || o.Layout > HexEvenCols:
		return fault.UnknownEnum("grid.layout", o.Layout)
	case o.WrapRows && o.Layout.ShiftsRows() && o.Height%2 != 0:
		return fault.Invalid("grid.wrap_rows", "needs an even number of rows, since every other one is shifted, but there are %d", o.Height)
	case o.WrapCols && o.Layout.ShiftsCols() && o.Width%2 != 0:
		return fault.Invalid("grid.wrap_cols", "needs an even number of columns, since every other one is shifted, but there are %d", o.Width)
	}
	return nil
}

// checkSeams makes sure that no two moves from a cell end on the same one.
func (o Outline) checkSeams(moves []grid.Move) error {
	for _, m := range moves {
		switch reach := o.Layout.StrideReach(m.Offset); {
		case o.WrapRows && o.Height <= 2*reach.DRow:
			return fault.Invalid("grid.wrap_rows", "needs more than %d rows for the move (%d,%d), but there are %d", 2*reach.DRow, m.DRow, m.DCol, o.Height)
		case o.WrapCols && o.Width <= 2*reach.DCol:
			return fault.Invalid("grid.wrap_cols", "needs more than %d columns for the move (%d,%d), but there are %d", 2*reach.DCol, m.DRow, m.DCol, o.Width)
		}
	}
	return nil
}

func (o Outline) checkLinks(links []Link) error {
	if err := checkLength("grid.links", len(links), MaxLinks); err != nil {
		return err
	}
	for i, l := range links {
		err := cmp.Or(o.checkCell("from", l.From), o.checkCell("to", l.To), fault.Range("cost", valueOr(l.Cost, 1), MaxPrice))
		if err == nil && l.From == l.To {
			err = fault.Invalid("to", "is the same cell as from, but a link must lead to another")
		}
		if err != nil {
			return fault.Within(fault.Element("grid.links", i), err)
		}
	}
	return nil
}

func (f *Frame) check() error {
	switch {
	case f == nil:
	case !(f.CellSize > 0 && isFinite(f.CellSize)):
		return fault.Invalid("grid.frame.cell_size", "is %v, but must be a finite number above 0", f.CellSize)
	case len(f.Projection) > MaxProjectionBytes:
		return fault.Invalid("grid.frame.projection", "has %d bytes, but the limit is %d", len(f.Projection), MaxProjectionBytes)
	default:
		return cmp.Or(checkFinite("grid.frame.x", f.X), checkFinite("grid.frame.y", f.Y), checkFinite("grid.frame.yaw", f.Yaw))
	}
	return nil
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

func checkFinite(field string, value float64) error {
	if !isFinite(value) {
		return fault.Invalid(field, "is %v, but must be a finite number", value)
	}
	return nil
}

func (o Outline) checkCell(field string, c Cell) error {
	if c.Row < 0 || c.Row >= o.Height || c.Col < 0 || c.Col >= o.Width {
		return fault.Invalid(field, "row %d, col %d is off the grid; rows run from 0 to %d, and columns from 0 to %d",
			c.Row, c.Col, o.Height-1, o.Width-1)
	}
	return nil
}

func (o Outline) checkCells(field string, cells []Cell) error {
	for i, c := range cells {
		if err := o.checkCell("", c); err != nil {
			return fault.Within(fault.Element(field, i), err)
		}
	}
	return nil
}

func (o Outline) requireCells(field string, cells []Cell) error {
	if len(cells) == 0 {
		return fault.Invalid(field, "needs at least one cell")
	}
	return o.checkCells(field, cells)
}
