package pathfind

import (
	"cmp"
	"context"
	"slices"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// An Edit gives new values to a rectangle of cells.
type Edit struct {
	// At is the top left cell. A Height or Width of 0 stands for 1.
	At            Cell
	Height, Width int
	// Cells holds the new values row after row. Without it, every cell gets Value.
	Value byte
	Cells []byte
	// A grid of weights takes one of these instead.
	Weight  *float64
	Weights []float64
}

// ValidateEdits returns the first fault in some edits of a grid, in a field such as
// "edits[2].width".
func ValidateEdits(g Outline, edits []Edit) error {
	for i, e := range edits {
		if err := e.check(g); err != nil {
			return fault.Within(fault.Element("edits", i), err)
		}
	}
	return nil
}

func (e Edit) check(g Outline) error {
	if err := g.checkCell("at", e.At); err != nil {
		return err
	}
	switch area := e.area(); {
	case e.Height < 0 || e.Height > g.Height-e.At.Row:
		return fault.Invalid("height", "is %d, but from row %d the grid has room for 1 to %d", e.Height, e.At.Row, g.Height-e.At.Row)
	case e.Width < 0 || e.Width > g.Width-e.At.Col:
		return fault.Invalid("width", "is %d, but from column %d the grid has room for 1 to %d", e.Width, e.At.Col, g.Width-e.At.Col)
	case g.HasWeights:
		return e.checkWeights()
	case e.Weight != nil || len(e.Weights) > 0:
		return fault.Invalid("", "cannot give weights to a grid of bytes; give value or cells")
	case len(e.Cells) > 0 && e.Value != 0:
		return fault.Invalid("", "needs exactly one of value and cells")
	case len(e.Cells) > 0 && len(e.Cells) != area.Height()*area.Width():
		return fault.Invalid("cells", "has %d bytes, but width %d and height %d need %d", len(e.Cells), area.Width(), area.Height(), area.Height()*area.Width())
	}
	return nil
}

func (e Edit) checkWeights() error {
	switch {
	case e.Value != 0 || len(e.Cells) > 0 || (e.Weight == nil) == (len(e.Weights) == 0):
		return fault.Invalid("", "needs exactly one of weight and weights, since the grid is one of weights")
	case !isWeight(valueOr(e.Weight, 0)):
		return fault.Invalid("weight", "is %v, but %s", *e.Weight, weightRule)
	}
	return checkWeights("weights", e.Weights, e.area().Width(), e.area().Height())
}

func (e Edit) area() grid.Rect {
	return grid.Rect{Top: e.At.Row, Left: e.At.Col, Bottom: e.At.Row + cmp.Or(e.Height, 1), Right: e.At.Col + cmp.Or(e.Width, 1)}
}

func (e Edit) compile() grid.Edit {
	edit := grid.Edit{Rect: e.area(), Value: e.Value, Weight: valueOr(e.Weight, 0)}
	if len(e.Cells) > 0 {
		edit.Values = e.Cells
	}
	if len(e.Weights) > 0 {
		edit.Weights = e.Weights
	}
	return edit
}

// Apply makes edits to a valid grid, in order and in place. If one is at fault, none is made.
func (g *Grid) Apply(edits ...Edit) error {
	if err := ValidateEdits(g.Outline(), edits); err != nil || len(edits) == 0 {
		return err
	}
	if len(g.Cells)+len(g.Weights) == 0 {
		g.Cells = slices.Repeat([]byte{1}, g.Width*g.Height)
	}
	for _, e := range edits {
		edit := e.compile()
		for row := edit.Top; row < edit.Bottom; row++ {
			if len(g.Weights) > 0 {
				edit.ReadWeights(row, g.Weights[row*g.Width:][edit.Left:edit.Right])
			} else {
				edit.ReadRow(row, g.Cells[row*g.Width:][edit.Left:edit.Right])
			}
		}
	}
	return nil
}

// Edit returns the map after some edits, in order, and leaves m as it is. It takes time
// and memory in proportion to the edits: the two maps share all the rest, and the new one
// goes on using m's tables and index wherever they still hold.
func (m *Map) Edit(ctx context.Context, edits ...Edit) (*Map, error) {
	if err := cmp.Or(ValidateEdits(m.outline, edits), ctx.Err()); err != nil {
		return nil, err
	}
	if len(edits) == 0 {
		return m, nil
	}
	compiled := make([]grid.Edit, len(edits))
	for i, e := range edits {
		compiled[i] = e.compile()
	}
	edited, err := m.solver.Edited(work.HostOf(ctx), compiled)
	if err != nil {
		return nil, err
	}
	return &Map{solver: edited, outline: m.outline, radius: m.radius}, nil
}
