package pathfindpb

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/pathfind"
)

// Edits reads a list of edits, and shares their cells. Whether they fit a grid is for
// [pathfind.ValidateEdits] to say.
func Edits(edits []*pb.Edit) ([]pathfind.Edit, error) {
	read := make([]pathfind.Edit, len(edits))
	for i, e := range edits {
		var err error
		if read[i], err = edit(e); err != nil {
			return nil, fault.Within(fault.Element("edits", i), err)
		}
	}
	return read, nil
}

func edit(e *pb.Edit) (pathfind.Edit, error) {
	switch {
	case e.GetAt() == nil:
		return pathfind.Edit{}, fault.Invalid("at", "is required")
	case countTrue(e.Value != nil, len(e.Cells) > 0, e.Weight != nil, len(e.Weights) > 0) != 1:
		return pathfind.Edit{}, fault.Invalid("", "needs exactly one of value, cells, weight and weights")
	case e.Height != nil && *e.Height < 1:
		return pathfind.Edit{}, fault.Invalid("height", "is %d, but must be at least 1; leave it out for 1", *e.Height)
	case e.Width != nil && *e.Width < 1:
		return pathfind.Edit{}, fault.Invalid("width", "is %d, but must be at least 1; leave it out for 1", *e.Width)
	}
	value, err := byteValue("value", e.GetValue())
	return pathfind.Edit{
		At: Cell(e.At), Height: int(e.GetHeight()), Width: int(e.GetWidth()), Value: value, Cells: e.Cells, Weight: e.Weight, Weights: e.Weights,
	}, err
}

func countTrue(conditions ...bool) (count int) {
	for _, holds := range conditions {
		if holds {
			count++
		}
	}
	return count
}
