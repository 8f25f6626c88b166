package anyangle

import (
	"cmp"
	"slices"

	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// cellsFloodedPerStep is the fewest that a flood covers in the time of an eye's step.
const cellsFloodedPerStep = 2

// floodIfLong drops the goals that are cut off, once the search has taken as long as that will.
// Looking for one from every corner would take far longer on open ground.
func (s *Searcher) floodIfLong() error {
	if s.flooded || s.Algorithm != route.Fastest || s.eye.Effort*cellsFloodedPerStep < int64(s.world.Width*s.world.Height) {
		return nil
	}
	s.flooded = true
	scratch := &work.Account{Meter: s.account.Meter}
	defer scratch.Close()
	reached, err := flood(scratch, s.eye.Open, s.world.Width, s.nodes[0].at.Cell())
	if err != nil {
		return err
	}
	if s.nearest.wanted {
		return s.findLeastGap(reached)
	}
	s.goals = slices.DeleteFunc(s.goals, func(goal sight.Target) bool { return !reached.Has(goal.Cell) })
	unsettled := 0
	for _, goal := range s.goals {
		if _, settled := s.settledLength(goal.Cell); !settled {
			unsettled++
		}
	}
	s.wanted = min(s.wanted, unsettled)
	return nil
}

// flood returns the cells that orthogonal steps lead to from an open one. Lines reach the same.
func flood(account *work.Account, open grid.Bitmap, width int, start grid.Cell) (grid.Bitmap, error) {
	reached, err := grid.NewBitmap(account, width, len(open))
	if err != nil {
		return nil, err
	}
	var runs []sight.Span
	fill := func(row, col int) (end int) {
		first, end := sight.RunStart(open[row], col, 0), sight.RunEnd(open[row], col, width)
		if !reached.Has(grid.Cell{Row: row, Col: col}) {
			for at := first; at < end; at = (at | 63) + 1 {
				reached[row][at>>6] |= ^uint64(0) >> max(64-(end-at), 0) << (at & 63)
			}
			runs = append(runs, sight.Span{Row: row, First: first, Last: end - 1})
		}
		return end
	}
	pace := work.Pace(account)
	for fill(start.Row, start.Col); len(runs) > 0; {
		r := runs[len(runs)-1]
		runs = runs[:len(runs)-1]
		for _, row := range [...]int{r.Row - 1, r.Row + 1} {
			for col := r.First; row >= 0 && row < len(open); col = fill(row, col) {
				if col = sight.NextOpen(open[row], col, r.Last); col > r.Last {
					break
				}
			}
		}
		if err := cmp.Or(account.Cover(24*int64(cap(runs))), pace.Spend(64+r.Last-r.First)); err != nil {
			return nil, err
		}
	}
	return reached, nil
}
