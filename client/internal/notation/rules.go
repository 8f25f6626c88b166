package notation

import (
	"fmt"
	"slices"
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

// AddExits reads VALUE=MOVE:MOVE..., where a move is DROW,DCOL or a name such as up, and gives
// those exits to the value's terrain.
func (u Units) AddExits(terrain []*pb.Terrain, text string) ([]*pb.Terrain, error) {
	left, right, paired := strings.Cut(text, "=")
	value, err := strconv.ParseUint(strings.TrimSpace(left), 10, 8)
	if !paired || err != nil {
		return nil, fmt.Errorf("%q is not VALUE=MOVE:MOVE..., such as 2=right:up, for a value from 0 to 255", text)
	}
	i := slices.IndexFunc(terrain, func(t *pb.Terrain) bool { return t.GetValue() == int32(value) })
	if i < 0 {
		i, terrain = len(terrain), append(terrain, &pb.Terrain{Value: int32(value)})
	}
	for move := range strings.SplitSeq(right, ":") {
		exit, err := parseOffset(move)
		if _, named := namedHeadings[move]; named {
			exit, err = u.ParseHeading(move)
		} else if err != nil {
			err = fmt.Errorf("%w, or a name such as up or down-left; put colons between moves", err)
		}
		if err != nil {
			return nil, err
		}
		terrain[i].Exits = append(terrain[i].Exits, exit)
	}
	return terrain, nil
}
