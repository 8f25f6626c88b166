package upload

import (
	"errors"

	"example.com/gridpath/client/mapfile"
)

// explain adds what can be done about a fault without the command's flags.
func explain(err error) Fault {
	if advice := adviceOn(err); advice != "" {
		return Fault(err.Error() + ".\n" + advice)
	}
	return Fault(err.Error())
}

func adviceOn(err error) string {
	_, isMissing := errors.AsType[*mapfile.MissingError](err)
	_, isAboutWeight := errors.AsType[*mapfile.WeightError](err)
	switch {
	case isMissing:
		return "Choose or drop it together with the map."
	case isAboutWeight:
		return "If it marks the walls, change it to 0, or to the file's no-data."
	case errors.Is(err, mapfile.ErrWhichZero):
		return "Change each 0 to a small weight if it is ground, or else to a wall: # in a table, and no-data in a raster."
	case errors.Is(err, mapfile.ErrWhichLayer):
		return `In Tiled, give the layer of walls the property "collides", set to true.`
	case errors.Is(err, mapfile.ErrWhichLabels):
		return "Save the table without labels, or as JSON rows if those are cells."
	case errors.Is(err, mapfile.ErrEmptyCell):
		return "Give every cell a number, or # for a wall, and end no row with a separator."
	case errors.Is(err, mapfile.ErrNotInLegend):
		return "Draw with . for ground, # for a wall, and S and G for the ends. Weights go in a table, with commas between them."
	}
	return ""
}
