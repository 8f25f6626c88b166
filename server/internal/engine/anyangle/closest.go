package anyangle

import (
	"math"

	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
)

// nearest is the centre that is closest to a goal so far, as seen from the searcher's end.
type nearest struct {
	wanted bool
	at     sight.Point
	// gap is its squared distance from a goal, and no centre that can be reached has less than leastGap.
	gap, leastGap int
	length        float64
}

// considerSpan looks among the centres in sight of a node for one that is closer to a goal.
func (s *Searcher) considerSpan(from int32, span sight.Span) error {
	n, best := &s.nodes[from], &s.nearest
	lengthTo := func(col int) float64 {
		return n.length + n.at.Distance(sight.Centre(grid.Cell{Row: span.Row, Col: col}))
	}
	if !math.IsInf(s.limit, 1) {
		// Rounding may leave the ends a cell too far out, but never too far in.
		source := n.at.InCells()
		spare, rows := s.limit-n.length, float64(span.Row)-source.Row
		across := min(math.Sqrt(max(spare*spare-rows*rows, 0))+0.5, float64(s.world.Width))
		span.First, span.Last = max(span.First, int(math.Ceil(source.Col-across))), min(span.Last, int(math.Floor(source.Col+across)))
		for span.First <= span.Last && lengthTo(span.First) > s.limit {
			span.First++
		}
		for span.First <= span.Last && lengthTo(span.Last) > s.limit {
			span.Last--
		}
	}
	if span.First > span.Last {
		return nil
	}
	goals := s.goals.Between(s.rowsWithin(span.Row, best.gap))
	for _, goal := range goals {
		c := grid.Cell{Row: span.Row, Col: min(max(goal.Col, span.First), span.Last)}
		if gap := s.world.Gap(c, goal.Cell); gap < best.gap || gap == best.gap && lengthTo(c.Col) < best.length {
			best.at, best.gap, best.length, s.end = sight.Centre(c), gap, lengthTo(c.Col), from
			s.boundByNearest()
		}
	}
	s.eye.Effort += int64(1 + len(goals)/4)
	return s.pace.Spend(sight.StepNanos * (1 + len(goals)/4))
}

// rowsWithin returns those that lie within a squared distance of one.
func (s *Searcher) rowsWithin(row, gap int) sight.Rows {
	reach := int(min(math.Sqrt(float64(gap)), float64(s.world.Height)))
	return sight.Rows{Top: row - reach, Bottom: row + reach + 1}
}

// boundByNearest drops the states that cannot lead to a better centre. With a straight line on
// to its goal, a line to one is no shorter than their key.
func (s *Searcher) boundByNearest() {
	const rounding = 1e-6
	longest := s.limit
	if s.nearest.gap == s.nearest.leastGap {
		longest = s.nearest.length
	}
	s.bound = (longest+math.Sqrt(float64(s.nearest.gap)))*(1+rounding) + rounding
}

// findLeastGap measures from the goals to the cells that a flood has reached.
func (s *Searcher) findLeastGap(reached grid.Bitmap) error {
	least := s.nearest.gap
	for _, goal := range s.goals {
		rows := s.rowsWithin(goal.Row, least)
		for row := max(rows.Top, 0); row < min(rows.Bottom, len(reached)); row++ {
			for _, col := range [...]int{sight.NextOpen(reached[row], goal.Col, s.world.Width), sight.LastOpen(reached[row], goal.Col)} {
				if c := (grid.Cell{Row: row, Col: col}); reached.Has(c) {
					least = min(least, s.world.Gap(c, goal.Cell))
				}
			}
			if err := s.pace.Spend(16 + len(reached[row])); err != nil {
				return err
			}
		}
	}
	s.nearest.leastGap = least
	s.boundByNearest()
	return nil
}
