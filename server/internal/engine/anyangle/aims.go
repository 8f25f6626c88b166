package anyangle

import (
	"math"

	"example.com/gridpath/server/internal/engine/sight"
)

// Aims are a few discs that cover some goals. The distance to the nearest is a consistent
// estimate, however many goals there are.
type Aims []disc

type disc struct {
	centre sight.Point
	radius float64
}

// Beyond side² goals, there is a disc for each part of a box around them.
const side = 4

// Set aims at some goals, of which there is at least one.
func (a *Aims) Set(goals sight.Targets) {
	*a = (*a)[:0]
	if len(goals) <= side*side {
		for _, goal := range goals {
			*a = append(*a, disc{centre: sight.Centre(goal.Cell)})
		}
		return
	}
	var all box
	for _, goal := range goals {
		all.add(sight.Centre(goal.Cell))
	}
	var parts [side * side]box
	for _, goal := range goals {
		at := sight.Centre(goal.Cell)
		within, size := all.least.To(at), all.least.To(all.most)
		parts[side*within.Y/(size.Y+1)*side+side*within.X/(size.X+1)].add(at)
	}
	for _, part := range parts {
		if part != (box{}) {
			centre := sight.Point{Y: (part.least.Y + part.most.Y) / 2, X: (part.least.X + part.most.X) / 2}
			*a = append(*a, disc{centre, centre.Distance(part.most)})
		}
	}
}

// A box holds centres, so the zero box is empty.
type box struct{ least, most sight.Point }

func (b *box) add(p sight.Point) {
	if *b == (box{}) {
		b.least = p
	}
	b.least = sight.Point{Y: min(b.least.Y, p.Y), X: min(b.least.X, p.X)}
	b.most = sight.Point{Y: max(b.most.Y, p.Y), X: max(b.most.X, p.X)}
}

// From returns a lower bound on the length of a line from a point to a goal, or 0 with no aims.
func (a Aims) From(p sight.Point) float64 {
	least := math.MaxFloat64
	for _, d := range a {
		if gap := p.Distance(d.centre) - d.radius; gap < least {
			least = gap
		}
	}
	if least < 0 || len(a) == 0 {
		return 0
	}
	return least
}

// Through is From for the source of a beam, and lines that pass its front.
func (a Aims) Through(b *sight.Beam) float64 {
	least := math.MaxFloat64
	for _, d := range a {
		least = min(least, b.Via(d.centre)-d.radius)
	}
	return max(least, b.Depth())
}
