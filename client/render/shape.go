package render

import (
	"math"
	"slices"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// A shape says how a map's cells lie and join.
type shape struct {
	outline pathfind.Outline
	links   []pathfind.Link
	// linkIndex finds the first link between two cells.
	linkIndex map[[2]pathfind.Cell]int
}

func newShape(g pathfind.Grid) *shape {
	s := &shape{outline: g.Outline(), links: g.Links, linkIndex: make(map[[2]pathfind.Cell]int, len(g.Links))}
	for i, link := range slices.Backward(g.Links) {
		s.linkIndex[[2]pathfind.Cell{link.From, link.To}] = i
	}
	return s
}

func (s *shape) shiftsRows() bool {
	return s.outline.Layout == pathfind.HexOddRows || s.outline.Layout == pathfind.HexEvenRows
}

func (s *shape) shiftsCols() bool {
	return s.outline.Layout == pathfind.HexOddCols || s.outline.Layout == pathfind.HexEvenCols
}

// shift is 1 for a row or column of hexes that lies half a cell along, and otherwise 0.
func (s *shape) shift(line int) int {
	switch s.outline.Layout {
	case pathfind.HexOddRows, pathfind.HexOddCols:
		return line & 1
	case pathfind.HexEvenRows, pathfind.HexEvenCols:
		return ^line & 1
	}
	return 0
}

// halves places a cell in half cells, so that a move is the same everywhere on hexes too.
func (s *shape) halves(c pathfind.Cell) pathfind.Cell {
	if s.shiftsCols() {
		return pathfind.Cell{Row: 2*c.Row + s.shift(c.Col), Col: 2 * c.Col}
	}
	return pathfind.Cell{Row: 2 * c.Row, Col: 2*c.Col + s.shift(c.Row)}
}

// A step joins two cells of a path.
type step struct {
	from, to pathfind.Cell
	// ahead is where the move would end, and behind where it would begin, if the grid went on past its seams.
	ahead, behind pathfind.Cell
	// move is in half cells.
	move pathfind.Offset
	// link is 0 for a move, and otherwise 1 + its index. A path's cells do not say which of the
	// two was taken where both join them, and it is taken to be the link.
	link int
}

func (s *shape) step(from, to *pb.Cell) step {
	a, b := pathfindpb.Cell(from), pathfindpb.Cell(to)
	if i, isLink := s.linkIndex[[2]pathfind.Cell{a, b}]; isLink {
		return step{from: a, to: b, link: 1 + i}
	}
	dRow := shorterWay(b.Row-a.Row, s.outline.Height, s.outline.WrapRows)
	dCol := shorterWay(b.Col-a.Col, s.outline.Width, s.outline.WrapCols)
	ahead := pathfind.Cell{Row: a.Row + dRow, Col: a.Col + dCol}
	return step{a, b, ahead, pathfind.Cell{Row: b.Row - dRow, Col: b.Col - dCol}, s.halves(a).To(s.halves(ahead)), 0}
}

func shorterWay(difference, side int, wraps bool) int {
	if !wraps {
		return difference
	}
	return difference - side*int(math.Round(float64(difference)/float64(side)))
}

func (s step) crossesSeam() bool { return s.link == 0 && s.ahead != s.to }

func (s step) leaps() bool { return max(s.move.DRow, -s.move.DRow, s.move.DCol, -s.move.DCol) > 2 }

// repeats reports whether two steps are the same move.
func (s step) repeats(last step) bool { return s.link+last.link == 0 && s.move == last.move }

// goesOn reports whether two steps are moves in one direction.
func (s step) goesOn(last step) bool {
	a, b := s.move, last.move
	return a.DRow*b.DCol == a.DCol*b.DRow && a.DRow*b.DRow+a.DCol*b.DCol > 0
}

// Waypoints shortens a list of every cell of a path as PATH_FORMAT_WAYPOINTS would.
func (m *Map) Waypoints(path []*pb.Cell) []*pb.Cell { return m.waypoints(path) }

func (s *shape) waypoints(path []*pb.Cell) (waypoints []*pb.Cell) {
	for i, cell := range path {
		if i == 0 || i == len(path)-1 || !s.step(cell, path[i+1]).repeats(s.step(path[i-1], cell)) {
			waypoints = append(waypoints, cell)
		}
	}
	return waypoints
}
