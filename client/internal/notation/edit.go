package notation

import (
	"fmt"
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
		value, err := ParseGridValue(valueText)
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
			edits = append(edits, fillBetween(corners[0], corners[1], value))
			continue
		}
		cells, err := u.ParseCells([]string{place}, m, mapfile.MaxListCells)
		if err != nil {
			return nil, err
		}
		for _, cell := range cells {
			edits = append(edits, client.Set(cell, value))
		}
	}
	return edits, nil
}

func cutLast(text, separator string) (before, after string, found bool) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return text, "", false
	}
	return text[:at], text[at+len(separator):], true
}

// fillBetween takes any two opposite corners, since in metres y runs up.
func fillBetween(a, b *pb.Cell, value byte) *pb.Edit {
	top, bottom := int(min(a.GetRow(), b.GetRow())), int(max(a.GetRow(), b.GetRow()))
	left, right := int(min(a.GetCol(), b.GetCol())), int(max(a.GetCol(), b.GetCol()))
	return client.Fill(client.Cell(top, left), bottom-top+1, right-left+1, value)
}
