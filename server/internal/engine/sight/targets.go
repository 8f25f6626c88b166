package sight

import (
	"cmp"
	"slices"
	"sort"

	"example.com/gridpath/server/internal/grid"
)

// Targets are cells to look out for, by row and then column.
type Targets []Target

// A Target is a cell with its place in a caller's list.
type Target struct {
	grid.Cell
	Index int
}

// TargetBytes is the size of a Target, for metering.
const TargetBytes = 24

// Set makes them those of some cells that are wanted.
func (t *Targets) Set(cells []grid.Cell, wanted func(grid.Cell) bool) {
	*t = (*t)[:0]
	for i, c := range cells {
		if wanted(c) {
			*t = append(*t, Target{c, i})
		}
	}
	slices.SortFunc(*t, func(a, b Target) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) })
}

// Rows returns those that an eye must watch.
func (t Targets) Rows() Rows {
	if len(t) == 0 {
		return Rows{}
	}
	return Rows{t[0].Row, t[len(t)-1].Row + 1}
}

// In returns those in a span.
func (t Targets) In(s Span) Targets {
	t = t[t.before(s.Row, s.First):]
	end := 0
	for end < len(t) && t[end].Row == s.Row && t[end].Col <= s.Last {
		end++
	}
	return t[:end]
}

// Between returns those in some rows.
func (t Targets) Between(r Rows) Targets { return t[t.before(r.Top, 0):t.before(r.Bottom, 0)] }

func (t Targets) before(row, col int) int {
	return sort.Search(len(t), func(i int) bool { return t[i].Row > row || t[i].Row == row && t[i].Col >= col })
}
