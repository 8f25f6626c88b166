package pathfind

import (
	"iter"
	"math"

	"example.com/gridpath/server/internal/grid"
)

// Draw returns the map as lines of text, with a query's ends and its result's path: 'S'
// is the start, 'G' a goal, '*' the path, '#' where the agent does not fit, 'o' an occupied
// cell, '.' weight 1, '2' to '9' those weights, and '~' any other. Hexes are drawn by
// their row and column, with no shift. A result with Points has its line drawn in place of its path.
func (m *Map) Draw(q Query, result Result) string {
	text := make([]byte, 0, (m.Width()+1)*m.Height())
	for row := range m.Height() {
		for col := range m.Width() {
			text = append(text, groundMark(m.At(Cell{Row: row, Col: col})))
		}
		text = append(text, '\n')
	}
	mark := func(at Cell, char byte) {
		if m.outline.checkCell("", at) == nil {
			text[at.Row*(m.Width()+1)+at.Col] = char
		}
	}
	if result.HasPath && len(result.Points) == 0 {
		for at := range result.Path.Cells() {
			mark(at, '*')
		}
	}
	for at := range CellsUnder(result.Points, m.solver.World().Enterable) {
		mark(at, '*')
	}
	for _, goal := range q.Goals {
		mark(goal, 'G')
	}
	mark(q.Start, 'S')
	return string(text)
}

// CellsUnder yields the cells that draw a line: one for each row or column that a segment crosses,
// whichever are more. Where it runs along an edge, that is a cell beside it which is open.
func CellsUnder(line []Point, open func(Cell) bool) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		if len(line) == 1 {
			yield(Cell{Row: int(line[0].Row), Col: int(line[0].Col)})
		}
		for i := 1; i < len(line); i++ {
			from, dRow, dCol := line[i-1], line[i].Row-line[i-1].Row, line[i].Col-line[i-1].Col
			first, extent := from.Col, dCol
			if math.Abs(dRow) > math.Abs(dCol) {
				first, extent = from.Row, dRow
			}
			for whole := math.Ceil(min(first, first+extent)); whole <= max(first, first+extent) && extent != 0; whole++ {
				row, col := from.Row+dRow*(whole-first)/extent, from.Col+dCol*(whole-first)/extent
				at := Cell{Row: int(math.Floor(row + 0.5)), Col: int(math.Floor(col + 0.5))}
				if !open(at) {
					at = Cell{Row: int(math.Ceil(row - 0.5)), Col: int(math.Ceil(col - 0.5))}
				}
				if open(at) && !yield(at) {
					return
				}
			}
		}
	}
}

func groundMark(ground Ground, weight float64) byte {
	switch {
	case ground == Occupied:
		return 'o'
	case ground != Open:
		return '#'
	case weight == 1:
		return '.'
	case weight >= 2 && weight <= 9 && grid.IsWhole(weight):
		return '0' + byte(weight)
	}
	return '~'
}
