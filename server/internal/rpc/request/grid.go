package request

import (
	"errors"
	"unicode/utf8"
	"unsafe"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// ID checks the form of a stored grid's id.
func ID(field, id string) error {
	if store.ValidID(id) {
		return nil
	}
	return fault.Invalid(field, "%s is not an id; use the 64 hexadecimal digits that PutGrid returned", fault.Quote(id))
}

// Name checks the form of a map's name.
func Name(field, name string) error {
	if store.ValidName(name) {
		return nil
	}
	return fault.Invalid(field, "%s is not a name; use 1 to %d of a-z 0-9 . _ - and start with a letter or digit", fault.Quote(name), store.MaxNameLength)
}

// Source returns the stored grid or map that a grid names, if it is not inline.
func Source(g *pb.Grid) (catalog.Source, error) {
	source := catalog.Source{ID: g.GetId(), Name: g.GetName(), Revision: g.GetRevision()}
	if source.Inline() {
		return catalog.Source{}, nil
	}
	if g.Width != 0 || g.Height != 0 || len(g.Rows) > 0 || len(g.Legend) > 0 || len(g.Cells)+len(g.Weights) > 0 {
		field := "grid.id"
		if g.Id == "" {
			field = "grid.name"
		}
		return source, fault.Invalid(field, "cannot be combined with width, height, rows, legend, cells or weights")
	}
	field := pathfindpb.ShapeField(g)
	if len(g.Heights) > 0 {
		field = "heights"
	}
	if field != "" {
		return source, fault.Invalid("grid."+field, "is stored with a grid, so it cannot be given beside an id or a name")
	}
	return source, fault.Within("grid", CheckSource(source))
}

// CheckSource checks the fields id, name and revision of a message.
func CheckSource(s catalog.Source) error {
	switch {
	case s.Name != "" && s.ID != "":
		return fault.Invalid("name", "cannot be combined with id")
	case s.Name != "":
		return Name("name", s.Name)
	case s.Revision != 0:
		return fault.Invalid("revision", "only applies to a name, and there is none")
	}
	return ID("id", s.ID)
}

// Grid reads an inline grid, without its edits. It shares the message's cells, and reserves the rest.
func Grid(meter work.Meter, g *pb.Grid) (pathfind.Grid, error) {
	if err := meter.Reserve(unsharedBytes(g)); err != nil {
		return pathfind.Grid{}, err
	}
	return pathfindpb.Unedited(g)
}

// Band is [Grid] for a [pathfindpb.Band].
func Band(meter work.Meter, g *pb.Grid) (pathfind.Grid, error) {
	if err := meter.Reserve(unsharedBytes(g)); err != nil {
		return pathfind.Grid{}, err
	}
	return pathfindpb.Band(g)
}

func unsharedBytes(g *pb.Grid) int64 {
	bytes := len(g.GetLinks()) * int(unsafe.Sizeof(pathfind.Link{}))
	for _, row := range g.GetRows() {
		bytes += utf8.RuneCountInString(row)
	}
	return int64(bytes)
}

// Edits reads a list of edits, and bounds the work that they ask for.
func Edits(meter work.Meter, list []*pb.Edit) ([]pathfind.Edit, error) {
	if len(list) == 0 {
		return nil, nil
	}
	if err := meter.Reserve(int64(len(list)) * int64(unsafe.Sizeof(pathfind.Edit{}))); err != nil {
		return nil, err
	}
	edits, err := pathfindpb.Edits(list)
	cells := int64(0)
	for _, e := range edits {
		// One that is larger than any grid gets a more exact fault later.
		if area := int64(max(e.Height, 1)) * int64(max(e.Width, 1)); area <= pathfind.MaxGridCells {
			cells += area
		}
	}
	if cells > MaxEditedCells {
		return nil, fault.Invalid("edits", "cover %d cells in all, but the limit is %d; split them", cells, MaxEditedCells)
	}
	return edits, err
}

// InBand says which message of an upload a fault is in, if not the first.
func InBand(index int, err error) error {
	if invalid, ok := errors.AsType[*fault.Error](err); ok && index > 0 {
		return fault.Invalid(invalid.Field, "%s (in message %d of the upload)", invalid.Problem, index+1)
	}
	return err
}
