package grid

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// A Link is a one-way move between any two cells.
type Link struct {
	From, To Cell
	Cost     float64
}

// A linkTable finds links by the cell that they leave.
type linkTable struct {
	// Links keep the grid's order.
	Links []Link
	// order sorts them by row and column, and backOrder does so by their other ends.
	order, backOrder []int32
	backLinks        []Link
	linkCosts        spectrum
}

func newLinkTable(meter work.Meter, links []Link) (t linkTable, err error) {
	const bytesPerLink = 88
	if err := meter.Reserve(bytesPerLink * int64(len(links))); err != nil {
		return t, err
	}
	var costs tally
	for _, l := range links {
		cost := math.Abs(l.Cost)
		costs.add(cost, 1)
		t.Links, t.backLinks = append(t.Links, Link{l.From, l.To, cost}), append(t.backLinks, Link{l.To, l.From, cost})
	}
	t.order, t.backOrder, t.linkCosts = orderOf(t.Links), orderOf(t.backLinks), costs.spectrum()
	return t, meter.Check()
}

func compareCells(a, b Cell) int { return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Col, b.Col)) }

func orderOf(links []Link) []int32 {
	order := make([]int32, len(links))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(compareCells(links[a].From, links[b].From), cmp.Compare(a, b)) })
	return order
}

func (t linkTable) reversed() linkTable {
	return linkTable{t.backLinks, t.backOrder, t.order, t.Links, t.linkCosts}
}

// repriced returns the table with each cost changed.
func (t linkTable) repriced(cost func(float64) float64) linkTable {
	var costs tally
	t.Links, t.backLinks = slices.Clone(t.Links), slices.Clone(t.backLinks)
	for i, l := range t.Links {
		t.Links[i].Cost, t.backLinks[i].Cost = cost(l.Cost), cost(l.Cost)
		costs.add(cost(l.Cost), 1)
	}
	t.linkCosts = costs.spectrum()
	return t
}

// LinksFrom returns the indexes of the links that leave some cells, from c rightwards.
func (t *linkTable) LinksFrom(c Cell, cells int) []int32 {
	before := func(c Cell) int {
		i, _ := slices.BinarySearchFunc(t.order, c, func(link int32, c Cell) int { return compareCells(t.Links[link].From, c) })
		return i
	}
	return t.order[before(c):before(Cell{c.Row, c.Col + cells})]
}

// LinksInto is LinksFrom for those that enter them.
func (t *linkTable) LinksInto(c Cell, cells int) []int32 {
	return new(t.reversed()).LinksFrom(c, cells)
}
