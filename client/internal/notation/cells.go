package notation

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// ParseCells reads the values of a flag: places, @FILE, or the marks S and G.
func (u Units) ParseCells(values []string, m *mapfile.Map, most int) ([]*pb.Cell, error) {
	var all []*pb.Cell
	for _, value := range values {
		cells, err := u.parseCellValue(value, m, most-len(all))
		if err == nil && len(all)+len(cells) > most {
			err = fmt.Errorf("%s takes it past the limit of %d cells", value, most)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, cells...)
	}
	return all, nil
}

func (u Units) parseCellValue(value string, m *mapfile.Map, room int) ([]*pb.Cell, error) {
	if path, ok := strings.CutPrefix(value, "@"); ok {
		return u.loadCells(path, room)
	}
	if marked, isMark := map[string][]*pb.Cell{"S": m.Starts, "G": m.Goals, "E": m.Goals}[value]; isMark {
		if len(marked) == 0 {
			return nil, fmt.Errorf("the map has no %s", value)
		}
		return slices.Clone(marked), nil
	}
	first, second, ok := parsePair(value)
	if !ok {
		return nil, fmt.Errorf("%q is not %s", value, strings.ToUpper(strings.Join(u.Axes(""), ",")))
	}
	if f := m.Frame; f != nil && u.Frame == nil && (min(first, second) < 0 || first >= float64(f.Height) || second >= float64(f.Width)) {
		return nil, fmt.Errorf("%s is not a row under %d and a column under %d; for X,Y, give --metres", value, f.Height, f.Width)
	}
	cell, err := u.CellAt(first, second)
	return []*pb.Cell{cell}, err
}

// loadCells stops reading at the first cell that there is no room for.
func (u Units) loadCells(path string, room int) ([]*pb.Cell, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var cells []*pb.Cell
	for row, err := range mapfile.ReadList(file, u.Axes("")...) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		cell, err := u.CellAt(row.Numbers[0], row.Numbers[1])
		if err != nil {
			return nil, &mapfile.Error{File: path, Line: row.Line, Err: err}
		}
		cells = append(cells, cell)
		if len(cells) > room {
			break
		}
	}
	return cells, nil
}
