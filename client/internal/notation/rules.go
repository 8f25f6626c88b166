package notation

import (
	"fmt"
	"strconv"
	"strings"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// ParseMove reads DROW,DCOL, with any :cost=N and :clear=DROW,DCOL after it.
func ParseMove(text string) (*pb.Move, error) {
	parts := strings.Split(text, ":")
	offset, err := parseOffset(parts[0])
	if err != nil {
		return nil, err
	}
	move := &pb.Move{DRow: offset.GetDRow(), DCol: offset.GetDCol()}
	for _, part := range parts[1:] {
		switch name, value, _ := strings.Cut(part, "="); name {
		case "cost":
			move.Cost = new(0.0)
			*move.Cost, err = ParseNumber(value)
		case "clear":
			offset, err = parseOffset(value)
			move.Clear = append(move.Clear, offset)
		default:
			err = fmt.Errorf("%q is not cost=N or clear=DROW,DCOL", part)
		}
		if err != nil {
			return nil, err
		}
	}
	return move, nil
}

// ParseTerrain reads VALUE=WEIGHT or VALUE=wall.
func ParseTerrain(text string) (*pb.Terrain, error) {
	left, right, paired := strings.Cut(text, "=")
	value, err := strconv.ParseUint(strings.TrimSpace(left), 10, 8)
	if !paired || err != nil {
		return nil, fmt.Errorf("%q is not VALUE=WEIGHT or VALUE=wall, for a value from 0 to 255", text)
	}
	terrain := &pb.Terrain{Value: int32(value), Wall: strings.TrimSpace(right) == "wall"}
	if terrain.Wall {
		return terrain, nil
	}
	weight, err := ParseNumber(right)
	terrain.Weight = &weight
	return terrain, err
}
