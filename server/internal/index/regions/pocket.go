package regions

import "example.com/gridpath/server/internal/grid"

// Pocket returns every cell that has a way to one of the goals, turns aside, or
// nil if there are too many to list in a millisecond. It finds goals that are shut
// in, even by one call's blocked cells, however large the grid around them.
func Pocket(w *grid.World, goals []grid.Cell) map[grid.Cell]bool {
	effortEach := 0
	for _, m := range w.Moves {
		effortEach += 4 + len(m.Clear)
	}
	maxCells := 1 << 14 / effortEach
	if len(goals) > maxCells {
		return nil
	}
	pocket, stack := map[grid.Cell]bool{}, []grid.Cell(nil)
	add := func(c grid.Cell) {
		if !pocket[c] {
			pocket[c], stack = true, append(stack, c)
		}
	}
	for _, goal := range goals {
		add(goal)
	}
	for len(stack) > 0 {
		if len(pocket) > maxCells {
			return nil
		}
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for move, m := range w.Moves {
			if from := w.Step(at, m.Times(-1)); w.Legal(move, from)&1 != 0 {
				add(from)
			}
		}
		for _, link := range w.LinksInto(at, 1) {
			add(w.Links[link].From)
		}
	}
	return pocket
}
