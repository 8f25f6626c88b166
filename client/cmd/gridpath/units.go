package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// units reads and writes places as the user gives them: in cells, or, with a
// frame, in metres.
type units struct {
	frame *mapfile.Frame
	// yawMatters is called for a place whose cell depends on the frame's yaw. It may be nil.
	yawMatters func()
}

// axes names the two numbers of a place, for a table's header.
func (u units) axes(prefix string) []string {
	if u.frame != nil {
		return []string{prefix + "x", prefix + "y"}
	}
	return []string{prefix + "row", prefix + "col"}
}

// cost converts from cells. In metres, a cell of plain ground costs its length.
func (u units) cost(cost float64) float64 {
	if u.frame == nil {
		return cost
	}
	return cost * u.frame.Resolution
}

func (u units) cellAt(first, second float64) (*pb.Cell, error) {
	if u.frame != nil {
		cell, err := u.frame.Cell(first, second)
		u.checkYaw(first, second, cell)
		return cell, err
	}
	if !isInt32(first) || !isInt32(second) {
		return nil, fmt.Errorf("%g,%g is not a cell: a row and a column are whole numbers (for a ROS map, see --metres)", first, second)
	}
	return client.Cell(int(first), int(second)), nil
}

// place is the inverse of cellAt. In metres it gives the cell's centre, less the
// noise of arithmetic.
func (u units) place(cell *pb.Cell) (first, second float64) {
	if u.frame == nil {
		return float64(cell.GetRow()), float64(cell.GetCol())
	}
	x, y := u.frame.Point(cell)
	u.checkYaw(x, y, cell)
	return math.Round(x*1e9) / 1e9, math.Round(y*1e9) / 1e9
}

// checkYaw takes a point and its cell, which is nil if the point is off the map.
func (u units) checkYaw(x, y float64, cell *pb.Cell) {
	if u.frame.Yaw == 0 || u.yawMatters == nil {
		return
	}
	level := *u.frame
	level.Yaw = 0
	if unturned, _ := level.Cell(x, y); !proto.Equal(unturned, cell) {
		u.yawMatters()
	}
}

func (u units) format(cell *pb.Cell) string {
	first, second := u.place(cell)
	return formatNumber(first) + "," + formatNumber(second)
}

// objects returns places for JSON, as {"row", "col"} or {"x", "y"}.
func (u units) objects(cells []*pb.Cell) []map[string]float64 {
	axes := u.axes("")
	objects := make([]map[string]float64, len(cells))
	for i, cell := range cells {
		first, second := u.place(cell)
		objects[i] = map[string]float64{axes[0]: first, axes[1]: second}
	}
	return objects
}

// parseCells reads the values of a flag: places, @FILE, or the marks S and G.
func (u units) parseCells(flag string, values []string, m *mapfile.Map, most int) ([]*pb.Cell, error) {
	var all []*pb.Cell
	for _, value := range values {
		cells, err := u.parseCellValue(value, m, most-len(all))
		if err == nil && len(all)+len(cells) > most {
			err = fmt.Errorf("%s takes it past the limit of %d cells", value, most)
		}
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
		}
		all = append(all, cells...)
	}
	return all, nil
}

func (u units) parseCellValue(value string, m *mapfile.Map, room int) ([]*pb.Cell, error) {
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
		return nil, fmt.Errorf("%q is not %s", value, strings.ToUpper(strings.Join(u.axes(""), ",")))
	}
	cell, err := u.cellAt(first, second)
	return []*pb.Cell{cell}, err
}

// loadCells stops reading at the first cell that there is no room for.
func (u units) loadCells(path string, room int) ([]*pb.Cell, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var cells []*pb.Cell
	for row, err := range mapfile.ReadList(file, u.axes("")...) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		cell, err := u.cellAt(row.Numbers[0], row.Numbers[1])
		if err != nil {
			return nil, &mapfile.Error{File: path, Line: row.Line, Err: err}
		}
		if cells = append(cells, cell); len(cells) > room {
			break
		}
	}
	return cells, nil
}
