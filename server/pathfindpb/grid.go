package pathfindpb

import (
	"maps"
	"slices"
	"unicode/utf8"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/pathfind"
)

// Grid reads and validates a grid in any form but an id or a name, and makes its edits.
// If there are none, it shares the message's cells.
func Grid(g *pb.Grid) (pathfind.Grid, error) {
	read, err := Unedited(g)
	if err != nil || len(g.Edits) == 0 {
		return read, err
	}
	edits, err := Edits(g.Edits)
	if err == nil {
		read.Cells, read.Weights = slices.Clone(read.Cells), slices.Clone(read.Weights)
		err = read.Apply(edits...)
	}
	return read, fault.Within("grid", err)
}

// Unedited is like [Grid], but leaves the edits to the caller.
func Unedited(g *pb.Grid) (pathfind.Grid, error) {
	read, err := Band(g)
	if err != nil {
		return read, err
	}
	return read, ValidateShape(read, read.Height)
}

// Band is like [Unedited] for some rows of a grid. Its layout, wraps, links and frame
// describe the whole, and are left for [ValidateShape].
func Band(g *pb.Grid) (pathfind.Grid, error) {
	read, err := values(g)
	if err != nil {
		return read, err
	}
	read.Heights = unlessEmpty(g.Heights)
	if err := read.Validate(); err != nil {
		return read, err
	}
	err = readShape(g, &read)
	return read, err
}

func values(g *pb.Grid) (pathfind.Grid, error) {
	switch {
	case g.GetId() != "":
		return pathfind.Grid{}, fault.Invalid("grid.id", "cannot be used here; send the cells themselves")
	case g.GetName() != "":
		return pathfind.Grid{}, fault.Invalid("grid.name", "cannot be used here; send the cells themselves")
	case g.GetRevision() != 0:
		return pathfind.Grid{}, fault.Invalid("grid.revision", "only applies to a name, and there is none")
	case len(g.GetRows()) > 0:
		return textGrid(g)
	case len(g.GetLegend()) > 0:
		return pathfind.Grid{}, fault.Invalid("grid.legend", "only applies to rows, and there are none")
	case g.GetWidth() == 0 && g.GetHeight() == 0 && len(g.GetCells())+len(g.GetWeights()) == 0:
		return pathfind.Grid{}, fault.Invalid("grid", "is required: give rows, or width and height with cells, weights or neither, or an id, or a name")
	}
	return pathfind.Grid{Width: int(g.Width), Height: int(g.Height), Cells: unlessEmpty(g.Cells), Weights: unlessEmpty(g.Weights)}, nil
}

func unlessEmpty[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}

func textGrid(g *pb.Grid) (pathfind.Grid, error) {
	switch width := utf8.RuneCountInString(g.Rows[0]); {
	case len(g.Cells) > 0:
		return pathfind.Grid{}, fault.Invalid("grid.cells", "cannot be combined with rows")
	case len(g.Weights) > 0:
		return pathfind.Grid{}, fault.Invalid("grid.weights", "cannot be combined with rows")
	case g.Width != 0 && int(g.Width) != width:
		return pathfind.Grid{}, fault.Invalid("grid.width", "is %d, but the first row has %d characters; leave it out", g.Width, width)
	case g.Height != 0 && int(g.Height) != len(g.Rows):
		return pathfind.Grid{}, fault.Invalid("grid.height", "is %d, but there are %d rows; leave it out", g.Height, len(g.Rows))
	}
	legend, err := Legend(g.Legend)
	if err != nil {
		return pathfind.Grid{}, err
	}
	return pathfind.ParseGrid(g.Rows, legend)
}

// Legend reads a grid's legend.
func Legend(entries map[string]int32) (pathfind.Legend, error) {
	legend := make(pathfind.Legend, len(entries))
	// In order, so that a request always gets the same error.
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		char, size := utf8.DecodeRuneInString(key)
		value, err := byteValue("", entries[key])
		if size == 0 || size != len(key) {
			err = fault.Invalid("", "a key must be exactly one Unicode character")
		}
		if err != nil {
			return nil, fault.Within("grid.legend["+fault.Quote(key)+"]", err)
		}
		legend[char] = value
	}
	return legend, nil
}

func byteValue(field string, value int32) (byte, error) {
	return byte(value), fault.Range(field, float64(value), 255)
}
