package request

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/pathfind"
)

// CheckOutput checks the options that say what to send back.
func CheckOutput(o *pb.Options, g pathfind.Outline) error {
	switch {
	case pb.PathFormat_name[int32(o.GetPathFormat())] == "":
		return fault.UnknownEnum("options.path_format", o.PathFormat)
	case o.GetDraw() && max(g.Width, g.Height) > MaxDrawSide:
		return fault.Invalid("options.draw", "needs a grid of at most %d cells a side, but this one is %d wide and %d high; leave it out",
			MaxDrawSide, g.Width, g.Height)
	}
	return nil
}
