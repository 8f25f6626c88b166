package notation

import (
	"fmt"
	"math"
	"strings"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// ParseEdits reads edits, each CELLS=VALUE or, for a rectangle, CORNER:CORNER=VALUE.
func (u Units) ParseEdits(texts []string, m *mapfile.Map) (edits []*pb.Edit, _ error) {
	for _, text := range texts {
		place, valueText, ok := cutLast(text, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not CELL=VALUE or CORNER:CORNER=VALUE, such as 3,4=wall or 3,4:5,9=1", text)
		}
		write, err := u.parseEditValue(valueText)
		if err != nil {
			return nil, err
		}
		first, second, isRectangle := strings.Cut(place, ":")
		if isRectangle && !strings.HasPrefix(place, "@") {
			corners, err := u.ParseCells([]string{first, second}, m, 2)
			if err != nil {
				return nil, err
			} else if len(corners) < 2 {
				return nil, fmt.Errorf("%q lacks a corner", place)
			}
			edits = append(edits, write(between(corners[0], corners[1])))
			continue
		}
		cells, err := u.ParseCells([]string{place}, m, mapfile.MaxListCells)
		if err != nil {
			return nil, err
		}
		for _, cell := range cells {
			edits = append(edits, write(&pb.Edit{At: cell}))
		}
	}
	return edits, nil
}

// parseEditValue returns a function that gives an edit its value, or on a grid of weights its weight.
func (u Units) parseEditValue(text string) (func(*pb.Edit) *pb.Edit, error) {
	head, err := u.head()
	if err != nil {
		return nil, err
	}
	if len(head.GetWeights()) == 0 {
		value, err := ParseGridValue(text)
		return func(e *pb.Edit) *pb.Edit { e.Value = new(int32(value)); return e }, err
	}
	weight := math.Inf(1)
	if text != "wall" {
		if weight, err = ParseNumber(text); err != nil {
			return nil, fmt.Errorf("%w, or wall", err)
		}
	}
	return func(e *pb.Edit) *pb.Edit { e.Weight = &weight; return e }, nil
}

func cutLast(text, separator string) (before, after string, found bool) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return text, "", false
	}
	return text[:at], text[at+len(separator):], true
}

// between takes any two opposite corners, since in metres y runs up.
func between(a, b *pb.Cell) *pb.Edit {
	top, bottom := int(min(a.GetRow(), b.GetRow())), int(max(a.GetRow(), b.GetRow()))
	left, right := int(min(a.GetCol(), b.GetCol())), int(max(a.GetCol(), b.GetCol()))
	edit := client.Fill(client.Cell(top, left), bottom-top+1, right-left+1, 0)
	edit.Value = nil
	return edit
}
