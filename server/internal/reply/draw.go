package reply

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
)

// draw returns the world as lines of text, with the query's ends and any path.
func draw(w *grid.World, query *search.Query, result *search.Result) []byte {
	text := make([]byte, 0, (w.Width+1)*w.Height)
	for row := range w.Height {
		for col := range w.Width {
			text = append(text, ground(w, grid.Cell{Row: row, Col: col}))
		}
		text = append(text, '\n')
	}
	mark := func(at grid.Cell, char byte) { text[at.Row*(w.Width+1)+at.Col] = char }
	if result.HasPath {
		for at := range result.Path.Cells() {
			mark(at, '*')
		}
	}
	for _, goal := range query.Goals {
		mark(goal, 'G')
	}
	mark(query.Start, 'S')
	return text
}

func ground(w *grid.World, at grid.Cell) byte {
	switch weight := w.Weight(at); {
	case !w.Open(at):
		return '#'
	case weight == 1:
		return '.'
	case weight >= 2 && weight <= 9 && grid.IsWhole(weight):
		return '0' + byte(weight)
	default:
		return '~'
	}
}
