package regions

import (
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Edited returns the regions of a world that differs from r's only in some areas. It joins
// those that new moves link. New walls split none, so the labels only ever say less.
func (r *Regions) Edited(meter work.Meter, w *grid.World, areas []grid.Rect) (*Regions, error) {
	next, pace := new(*r), work.Pace(meter)
	next.current = w
	reach := w.MoveReach() + w.ClearReach()
	for _, area := range areas {
		if w.ChangeFrom(r.current, area).Cheaper == 0 {
			continue
		}
		for first := range grid.WordsIn(w.Covered(area.Grown(reach, reach))) {
			if err := pace.Spend(next.joinNewLinks(r, first)); err != nil {
				return nil, err
			}
		}
	}
	return next, nil
}

// joinNewLinks follows the moves from a word of cells that were not legal before, and
// returns the effort that took.
func (r *Regions) joinNewLinks(before *Regions, first grid.Cell) (effort int) {
	for move, m := range r.current.Moves {
		added := r.current.Legal(move, first) &^ before.current.Legal(move, first)
		effort += 32 * (1 + len(m.Clear) + bits.OnesCount64(added))
		for ; added != 0; added &= added - 1 {
			from := first.Plus(grid.Offset{DCol: bits.TrailingZeros64(added)})
			r.join(before, from, r.current.Step(from, m.Offset))
		}
	}
	for _, link := range slices.Concat(r.current.LinksFrom(first, 64), r.current.LinksInto(first, 64)) {
		if l := r.current.Links[link]; grid.IsFinite(r.current.LinkPrice(int(link))) {
			r.join(before, l.From, l.To)
		}
		effort += 64
	}
	return effort
}

func (r *Regions) join(before *Regions, from, to grid.Cell) {
	if a, b := r.region(from), r.region(to); a != b {
		r.merged.set(before.merged, max(a, b), min(a, b))
	}
}

// region names that of an open cell. Those that edits have opened share a label by tile.
func (r *Regions) region(c grid.Cell) uint32 {
	if r.world.Open(c) {
		return r.merged.root(r.labels[r.run(c)])
	}
	return r.merged.root(uint32(len(r.labels) + c.Row>>grid.TileShift*grid.Tiles(r.world.Width) + c.Col>>grid.TileShift))
}

// merges gives a label one more than that of the region which it has joined, or 0. Versions
// share the pages that they have in common.
type merges []*[mergesInPage]uint32

const mergesInPage = 1024

func (m merges) page(label uint32) *[mergesInPage]uint32 {
	if int(label/mergesInPage) >= len(m) {
		return nil
	}
	return m[label/mergesInPage]
}

func (m merges) root(label uint32) uint32 {
	for page := m.page(label); page != nil && page[label%mergesInPage] != 0; page = m.page(label) {
		label = page[label%mergesInPage] - 1
	}
	return label
}

// set changes a draft, and not the base that it came from.
func (m *merges) set(base merges, label, joined uint32) {
	if shared := base.page(label); m.page(label) == shared {
		if len(base) > 0 && &(*m)[0] == &base[0] {
			*m = slices.Clone(base)
		}
		*m = append(*m, make(merges, max(int(label/mergesInPage)+1-len(*m), 0))...)
		page := new([mergesInPage]uint32)
		if shared != nil {
			*page = *shared
		}
		(*m)[label/mergesInPage] = page
	}
	m.page(label)[label%mergesInPage] = joined + 1
}
