// Package placement chooses where landmarks go.
package placement

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// SpreadOut chooses cells evenly round the edge of some, where a landmark lies behind the
// most goals, and then each as far as it can be from those before.
func SpreadOut(cells []grid.Cell, count int) (chosen []int) {
	box := grid.Rect{Top: math.MaxInt, Left: math.MaxInt}
	gaps := make([]int, len(cells))
	for i, c := range cells {
		box, gaps[i] = grid.Rect{Top: min(box.Top, c.Row), Left: min(box.Left, c.Col), Bottom: max(box.Bottom, c.Row), Right: max(box.Right, c.Col)}, math.MaxInt
	}
	onEdge := count * 5 / 8
	for len(chosen) < count {
		best, bestScore, target := 0, math.MinInt, roundBox(box, len(chosen), onEdge)
		for i, c := range cells {
			score := gaps[i]
			if len(chosen) < onEdge {
				score = -squared(c, target)
			}
			if score > bestScore {
				best, bestScore = i, score
			}
		}
		chosen = append(chosen, best)
		for i, c := range cells {
			gaps[i] = min(gaps[i], squared(c, cells[best]))
		}
	}
	return chosen
}

func squared(a, b grid.Cell) int { return a.To(b).Dot(a.To(b)) }

// roundBox returns the cell that is a share of the way round a box's edge.
func roundBox(box grid.Rect, part, whole int) grid.Cell {
	half := box.Height() + box.Width()
	along := 2 * half * part / max(whole, 1)
	if along < half {
		return grid.Cell{Row: box.Top + max(along-box.Width(), 0), Col: box.Left + min(along, box.Width())}
	}
	along -= half
	return grid.Cell{Row: box.Bottom - max(along-box.Width(), 0), Col: box.Right - min(along, box.Width())}
}
