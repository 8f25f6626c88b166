package pathfind

import "example.com/gridpath/server/internal/grid"

// Draw returns the map as lines of text, with a query's ends and its result's path: 'S'
// is the start, 'G' a goal, '*' the path, '#' where the agent does not fit, 'o' an occupied
// cell, '.' weight 1, '2' to '9' those weights, and '~' any other. Hexes are drawn by
// their row and column, with no shift.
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
	if result.HasPath {
		for at := range result.Path.Cells() {
			mark(at, '*')
		}
	}
	for _, goal := range q.Goals {
		mark(goal, 'G')
	}
	mark(q.Start, 'S')
	return string(text)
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
