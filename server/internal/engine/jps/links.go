package jps

import (
	"math"
	"sync"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// linking is what a table needs for a world with links. Jumps stop at the ends of every link,
// open or closed, so a survey still depends only on the cells that it saw.
type linking struct {
	// plain has a bit set for every cell but those ends.
	plain *lanes.Lanes
	// bound allows for the short cuts that links are.
	bound func() heuristic.Heuristic
}

// newLinking returns nil for a world with no links.
func newLinking(meter work.Meter, w *grid.World) (*linking, error) {
	if len(w.Links) == 0 {
		return nil, nil
	}
	rows, err := w.OpenCells.Derive(meter, func(grid.Cell) uint64 { return math.MaxUint64 })
	if err != nil {
		return nil, err
	}
	for _, l := range w.Links {
		for _, end := range [...]grid.Cell{l.From, l.To} {
			rows[end.Row][end.Col/64] &^= 1 << (end.Col % 64)
		}
	}
	plain, err := lanes.New(meter, rows, w.Width)
	return linking{plain: plain}.pricedFor(w), err
}

func (l linking) pricedFor(w *grid.World) *linking {
	l.bound = sync.OnceValue(func() heuristic.Heuristic { return heuristic.New(w) })
	return &l
}

// LinkEnds returns a bit for each of 64 open cells from c rightwards, set where a link starts or ends.
func (t *Table) LinkEnds(c grid.Cell) uint64 {
	if t.links == nil {
		return 0
	}
	return t.world.OpenCells.Word(c) &^ t.links.plain.Bitmap().Word(c)
}

// IsLinkEnd reports whether a link starts or ends on a cell of the grid.
func (t *Table) IsLinkEnd(c grid.Cell) bool { return t.links != nil && !t.links.plain.Bitmap().Has(c) }

// followLinks puts on the frontier each point that a link from a visit makes cheaper.
func (s *Searcher) followLinks(id uint32, from grid.Cell) {
	const effortOfLink = 8
	for _, link := range s.world.LinksFrom(from, 1) {
		s.survey.effort += effortOfLink
		cost, to := s.visits[id].cost+s.world.LinkPrice(int(link)), s.world.Links[link].To
		if !grid.IsFinite(cost) {
			continue
		}
		// A path may go any way after a link, as it may from its start.
		a := s.arcFor(jump{to, compass.Anywhere}, s.Rules, s.hasRoom(s.graph))
		if cost >= s.points[a.point].cost {
			continue
		}
		if total := cost + s.bound.Estimate(to.Row, to.Col); total <= s.limit {
			s.frontier.Push(total, s.record(visit{a, cost, id, 1 + link}))
		}
	}
}
