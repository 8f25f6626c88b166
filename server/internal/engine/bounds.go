package engine

import "example.com/gridpath/server/internal/grid"

// Enclose grows some bounds, which are the zero Rect at first, to hold the cells of an area that
// cost less than a limit. costsIn gives those of one of its rows, counted from its top.
func Enclose(bounds, area grid.Rect, limit float64, costsIn func(row int) []float64) grid.Rect {
	if area.Within(bounds) == area {
		return bounds
	}
	for row := area.Top; row < area.Bottom; row++ {
		costs := costsIn(row - area.Top)[:area.Width()]
		left, right := 0, len(costs)
		for left < right && costs[left] >= limit {
			left++
		}
		if left == right {
			continue
		}
		for costs[right-1] >= limit {
			right--
		}
		found := grid.Rect{Top: row, Left: area.Left + left, Bottom: row + 1, Right: area.Left + right}
		if bounds == (grid.Rect{}) {
			bounds = found
		}
		bounds = grid.Rect{Top: min(bounds.Top, row), Left: min(bounds.Left, found.Left), Bottom: max(bounds.Bottom, row+1), Right: max(bounds.Right, found.Right)}
	}
	return bounds
}
