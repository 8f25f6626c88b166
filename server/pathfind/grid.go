package pathfind

import (
	"cmp"
	"math"
	"unicode/utf8"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
)

// A Cell is a position {Row, Col}, from 0 at the top left.
type Cell = grid.Cell

// An Offset is a displacement {DRow, DCol}. Positive is down and to the right.
type Offset = grid.Offset

// A Grid is a rectangle of values. Unless the rules say otherwise, 0 is a wall and any
// other value is the cell's weight.
type Grid struct {
	Width, Height int
	// Cells holds the values row after row. Without it, every value is 1.
	Cells []byte
	// Weights takes the place of Cells, with a weight for each. 0 is then free ground, and NaN
	// and +Inf are walls.
	Weights []float64
	// Heights, if given, has one for each cell. They matter only under a Climb.
	Heights []float64

	Layout Layout
	// WrapRows puts the last row next to the first, and WrapCols the last column. Distances
	// then take the shorter way round.
	WrapRows, WrapCols bool
	Links              []Link
	Frame              *Frame
}

// Validate returns the grid's first fault, if it has one.
func (g Grid) Validate() error {
	switch {
	case g.Width < 1 || g.Width > MaxGridSide:
		return fault.Invalid("grid.width", "is %d, but must be from 1 to %d", g.Width, MaxGridSide)
	case g.Height < 1 || g.Height > MaxGridSide:
		return fault.Invalid("grid.height", "is %d, but must be from 1 to %d", g.Height, MaxGridSide)
	case len(g.Cells) > 0 && int64(len(g.Cells)) != int64(g.Width)*int64(g.Height):
		return fault.Invalid("grid.cells", "has %d bytes, but width %d and height %d need %d", len(g.Cells), g.Width, g.Height, int64(g.Width)*int64(g.Height))
	case len(g.Cells) > 0 && len(g.Weights) > 0:
		return fault.Invalid("grid.weights", "cannot be combined with cells or rows; give one or the other")
	}
	if err := CheckSize(g.Width, g.Height); err != nil {
		return err
	}
	o := g.Outline()
	return cmp.Or(
		checkWeights("grid.weights", g.Weights, g.Width, g.Height),
		checkEach("grid.heights", g.Heights, g.Width, g.Height, isFinite, "must be a finite number"),
		o.checkShape(), o.checkLinks(g.Links), g.Frame.check(),
	)
}

const weightRule = "must be from 0 to 1e+12, or NaN or Infinity for a wall"

func isWeight(weight float64) bool {
	return !(weight < 0 || weight > MaxPrice) || math.IsInf(weight, 1)
}

func checkWeights(field string, weights []float64, width, height int) error {
	return checkEach(field, weights, width, height, isWeight, weightRule)
}

// checkEach takes no numbers, or one for each cell of a rectangle.
func checkEach(field string, numbers []float64, width, height int, isValid func(float64) bool, rule string) error {
	if len(numbers) > 0 && len(numbers) != width*height {
		return fault.Invalid(field, "has %d numbers, but width %d and height %d need %d", len(numbers), width, height, width*height)
	}
	for i, number := range numbers {
		if (number < 0 || !(number <= MaxPrice)) && !isValid(number) {
			return fault.Invalid(fault.Element(field, i), "is %v, in row %d and column %d, but %s", number, i/width, i%width, rule)
		}
	}
	return nil
}

func (g Grid) compile() *grid.Grid {
	compiled := &grid.Grid{Width: g.Width, Height: g.Height, Heights: g.Heights, Shape: g.Outline().shape()}
	if len(g.Cells) > 0 {
		compiled.Values = g.Cells
	}
	if len(g.Weights) > 0 {
		compiled.Weights = g.Weights
	}
	for _, l := range g.Links {
		compiled.Links = append(compiled.Links, grid.Link{From: l.From, To: l.To, Cost: valueOr(l.Cost, 1)})
	}
	return compiled
}

// CheckSize returns a fault if a grid would be past the limits.
func CheckSize(width, height int) error {
	if max(width, height) > MaxGridSide || int64(width)*int64(height) > MaxGridCells {
		return fault.Invalid("grid", "is %d wide and %d high, but the limits are %d a side and %d cells", width, height, MaxGridSide, MaxGridCells)
	}
	return nil
}

// A Legend gives characters their values. Unless it says otherwise, '.' is 1, and '#'
// and '@' are 0. No digit has a value of its own, because tools disagree on whether 0 or
// 1 is the wall.
type Legend map[rune]byte

// Value returns a character's value, if it has one.
func (l Legend) Value(char rune) (value byte, known bool) {
	if value, known := l[char]; known {
		return value, true
	}
	if char == '.' {
		return 1, true
	}
	return 0, char == '#' || char == '@'
}

// ParseGrid reads a grid from text, with one string for each row and one character for
// each cell. The legend may be nil.
func ParseGrid(rows []string, legend Legend) (Grid, error) {
	g, err := measureRows(rows)
	if err != nil {
		return Grid{}, err
	}
	var ascii [utf8.RuneSelf]struct {
		value byte
		known bool
	}
	for char := range ascii {
		ascii[char].value, ascii[char].known = legend.Value(rune(char))
	}
	g.Cells = make([]byte, 0, g.Width*g.Height)
	for r, row := range rows {
		for _, char := range row {
			value, known := ascii[char%utf8.RuneSelf].value, ascii[char%utf8.RuneSelf].known
			if char >= utf8.RuneSelf {
				value, known = legend.Value(char)
			}
			if !known {
				return Grid{}, fault.Invalid(fault.Element("grid.rows", r), "has %s in column %d, which has no value; add it to grid.legend, "+
					"with 0 for a wall or a weight from 1 to 255", fault.Quote(string(char)), len(g.Cells)%g.Width)
			}
			g.Cells = append(g.Cells, value)
		}
	}
	return g, nil
}

func measureRows(rows []string) (Grid, error) {
	if len(rows) == 0 {
		return Grid{}, fault.Invalid("grid.rows", "needs at least one row")
	}
	g := Grid{Width: utf8.RuneCountInString(rows[0]), Height: len(rows)}
	if g.Width == 0 {
		return Grid{}, fault.Invalid("grid.rows[0]", "is empty, but a row needs at least one character")
	}
	if err := CheckSize(g.Width, g.Height); err != nil {
		return Grid{}, err
	}
	for r, row := range rows {
		if length := utf8.RuneCountInString(row); length != g.Width {
			return Grid{}, fault.Invalid(fault.Element("grid.rows", r), "has %d characters, but must match the first row's %d", length, g.Width)
		}
	}
	return g, nil
}
