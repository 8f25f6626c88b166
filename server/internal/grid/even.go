package grid

import "example.com/gridpath/server/internal/work"

// UnlikeCells returns the first open cell, and the first of another weight. Those are the same
// cell if all weigh the same, as they may for a body even where the ground does not.
func (w *World) UnlikeCells(meter work.Meter) (first, other Cell, err error) {
	pace, weight := work.Pace(meter), -1.0
	for word := range WordsIn([]Rect{w.Bounds()}) {
		for c := range CellsOf(word, w.OpenCells.Word(word)) {
			if weight < 0 {
				first, weight = c, w.Weight(c)
			} else if w.Weight(c) != weight {
				return first, c, nil
			}
		}
		if err := pace.Spend(256); err != nil {
			return first, first, err
		}
	}
	return first, first, nil
}
