package request

import (
	"maps"
	"slices"
	"unicode/utf8"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/internal/work"
)

// ID checks the form of a stored grid's id.
func ID(field, id string) error {
	if store.ValidID(id) {
		return nil
	}
	return Invalid(field, "%s is not an id; use the 64 hexadecimal digits that PutGrid returned", quote(id))
}

// StoredID returns the id in a grid, or "" if the grid is inline.
func StoredID(g *pb.Grid) (string, error) {
	if g.GetId() == "" {
		return "", nil
	}
	if g.Width != 0 || g.Height != 0 || len(g.Rows) > 0 || len(g.Legend) > 0 || len(g.Cells) > 0 {
		return "", Invalid("grid.id", "cannot be combined with width, height, rows, legend or cells")
	}
	return g.Id, ID("grid.id", g.Id)
}

// Grid reads an inline grid. It shares the message's cells.
func Grid(meter work.Meter, g *pb.Grid) (*grid.Grid, error) {
	switch {
	case g.GetId() != "":
		return nil, Invalid("grid.id", "cannot be used here; send the cells themselves")
	case len(g.GetRows()) > 0:
		return textGrid(meter, g)
	case len(g.GetLegend()) > 0:
		return nil, Invalid("grid.legend", "only applies to rows, and there are none")
	case g.GetWidth() == 0 && g.GetHeight() == 0 && len(g.GetCells()) == 0:
		return nil, Invalid("grid", "is required: give rows, or width and height with or without cells, or an id")
	case g.Width < 1 || g.Width > MaxGridSide:
		return nil, Invalid("grid.width", "is %d, but must be from 1 to %d", g.Width, MaxGridSide)
	case g.Height < 1 || g.Height > MaxGridSide:
		return nil, Invalid("grid.height", "is %d, but must be from 1 to %d", g.Height, MaxGridSide)
	}
	width, height := int(g.Width), int(g.Height)
	if err := Size(width, height); err != nil {
		return nil, err
	}
	if len(g.Cells) == 0 {
		return &grid.Grid{Width: width, Height: height}, nil
	}
	if len(g.Cells) != width*height {
		return nil, Invalid("grid.cells", "has %d bytes, but width %d and height %d need %d", len(g.Cells), width, height, width*height)
	}
	return &grid.Grid{Width: width, Height: height, Values: g.Cells}, nil
}

// Size checks a grid's size against the limits.
func Size(width, height int) error {
	if max(width, height) > MaxGridSide || int64(width)*int64(height) > MaxGridCells {
		return Invalid("grid", "is %d wide and %d high, but the limits are %d a side and %d cells", width, height, MaxGridSide, MaxGridCells)
	}
	return nil
}

func textGrid(meter work.Meter, g *pb.Grid) (*grid.Grid, error) {
	width, height := utf8.RuneCountInString(g.Rows[0]), len(g.Rows)
	switch {
	case len(g.Cells) > 0:
		return nil, Invalid("grid.cells", "cannot be combined with rows")
	case width == 0:
		return nil, Invalid("grid.rows[0]", "is empty, but a row needs at least one character")
	case g.Width != 0 && int(g.Width) != width:
		return nil, Invalid("grid.width", "is %d, but the first row has %d characters; leave it out", g.Width, width)
	case g.Height != 0 && int(g.Height) != height:
		return nil, Invalid("grid.height", "is %d, but there are %d rows; leave it out", g.Height, height)
	}
	if err := Size(width, height); err != nil {
		return nil, err
	}
	for r, row := range g.Rows {
		if length := utf8.RuneCountInString(row); length != width {
			return nil, Invalid(element("grid.rows", r), "has %d characters, but must match the first row's %d", length, width)
		}
	}
	legend, err := newLegend(g.Legend)
	if err != nil {
		return nil, err
	}
	if err := meter.Reserve(int64(width * height)); err != nil {
		return nil, err
	}
	values := make([]byte, 0, width*height)
	for r, row := range g.Rows {
		for _, char := range row {
			value, known := legend.value(char)
			if !known {
				return nil, Invalid(element("grid.rows", r), "has %s in column %d, which has no value; add it to grid.legend, "+
					"with 0 for a wall or a weight from 1 to 255", quote(string(char)), len(values)%width)
			}
			values = append(values, value)
		}
	}
	return &grid.Grid{Width: width, Height: height, Values: values}, nil
}

// A legend gives characters their values, ASCII ones without a map look-up.
type legend struct {
	ascii [utf8.RuneSelf]struct {
		value byte
		known bool
	}
	others map[rune]byte
}

func newLegend(entries map[string]int32) (*legend, error) {
	l := &legend{others: map[rune]byte{}}
	l.set('.', 1)
	l.set('#', 0)
	l.set('@', 0)
	// In order, so that a request always gets the same error.
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		char, size := utf8.DecodeRuneInString(key)
		switch value := entries[key]; {
		case size == 0 || size != len(key):
			return nil, Invalid("grid.legend["+quote(key)+"]", "a key must be exactly one Unicode character")
		case value < 0 || value > 255:
			return nil, Invalid("grid.legend["+quote(key)+"]", "is %d, but must be from 0 to 255", value)
		default:
			l.set(char, byte(value))
		}
	}
	return l, nil
}

func (l *legend) set(char rune, value byte) {
	if char < utf8.RuneSelf {
		l.ascii[char].value, l.ascii[char].known = value, true
	} else {
		l.others[char] = value
	}
}

func (l *legend) value(char rune) (value byte, known bool) {
	if char < utf8.RuneSelf {
		return l.ascii[char].value, l.ascii[char].known
	}
	value, known = l.others[char]
	return value, known
}
