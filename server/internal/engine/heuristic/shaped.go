package heuristic

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A shapedGauge is the gauge of a grid with hexes, seams or links. It grows with the distance
// along each axis of the plane, whichever way that is, so the shorter way round is the cheaper.
type shapedGauge struct {
	layout grid.Layout
	period grid.Offset
	// The gauge is the greater of two sums of the distances.
	facets [2]struct{ perRow, perCol float64 }
	// between has the gauge from each portal's far end to each one's near end.
	portals []portal
	between [][]float64
}

func newShapedGauge(w *grid.World) *shapedGauge {
	g := &shapedGauge{layout: w.Layout, period: w.PlanePeriod()}
	var rows, cols, prices []float64
	for i, m := range w.Moves {
		v := w.Layout.Vector(m.Offset)
		rows, cols, prices = append(rows, math.Abs(float64(v.DRow))), append(cols, math.Abs(float64(v.DCol))), append(prices, w.MovePrice(i)*w.Lightest)
	}
	g.facets[0].perRow, g.facets[0].perCol = steepest(rows, cols, prices)
	g.facets[1].perCol, g.facets[1].perRow = steepest(cols, rows, prices)
	g.portals = gatherPortals(w)
	for _, from := range g.portals {
		var gauges []float64
		for _, to := range g.portals {
			gauges = append(gauges, g.across(from.far, to.near))
		}
		g.between = append(g.between, gauges)
	}
	return g
}

// steepest returns the most that a unit along one axis can be charged, and then along the other,
// with no move being charged more than its price.
func steepest(first, second, prices []float64) (perFirst, perSecond float64) {
	most := func(lengths []float64, spent float64) float64 {
		rate := math.Inf(1)
		for i, length := range lengths {
			if length > 0 {
				rate = min(rate, max(prices[i]-spent*first[i], 0)/length)
			}
		}
		if math.IsInf(rate, 1) {
			return 0
		}
		return rate
	}
	// Rounding must not lift the bound over a whole number.
	const shade = 1 - 0x1p-50
	perFirst = most(first, 0)
	return shade * perFirst, shade * most(second, perFirst)
}

func (g *shapedGauge) across(a, b grid.Rect) float64 {
	return g.over(grid.Apart(a, b, g.period))
}

func (g *shapedGauge) over(gap grid.Offset) float64 {
	rows, cols, f := float64(gap.DRow), float64(gap.DCol), &g.facets
	first, second := float64(f[0].perRow*rows)+float64(f[0].perCol*cols), float64(f[1].perRow*rows)+float64(f[1].perCol*cols)
	return math.Float64frombits(max(math.Float64bits(first), math.Float64bits(second))) // neither is negative
}

// A portal stands for some links, as one that leads from any cell in a box to any in another.
type portal struct {
	near, far grid.Rect
	price     float64
}

// MostPortals is how many links the estimate follows exactly. It may have to look at each.
const MostPortals = 32

// gatherPortals gives each link its own, or else splits the links where they lie furthest apart.
func gatherPortals(w *grid.World) (portals []portal) {
	if len(w.Links) == 0 {
		return nil
	}
	groups := [][]grid.Link{slices.Clone(w.Links)}
	for portals = []portal{portalOf(w, groups[0])}; len(portals) < MostPortals; {
		widest, axis, width := 0, 0, 0
		for i, p := range portals {
			for a, extent := range [...]int{p.near.Height(), p.near.Width(), p.far.Height(), p.far.Width()} {
				if extent > width {
					widest, axis, width = i, a, extent
				}
			}
		}
		if width == 0 {
			break
		}
		along := func(l grid.Link) int {
			from, to := w.Layout.Point(l.From), w.Layout.Point(l.To)
			return [...]int{from.Row, from.Col, to.Row, to.Col}[axis]
		}
		links := groups[widest]
		slices.SortFunc(links, func(a, b grid.Link) int { return cmp.Compare(along(a), along(b)) })
		middle := slices.IndexFunc(links, func(l grid.Link) bool { return along(l) > along(links[0])+width/2 })
		groups[widest], portals[widest] = links[:middle], portalOf(w, links[:middle])
		groups, portals = append(groups, links[middle:]), append(portals, portalOf(w, links[middle:]))
	}
	return portals
}

func portalOf(w *grid.World, links []grid.Link) portal {
	near, far, cost := make([]grid.Cell, len(links)), make([]grid.Cell, len(links)), math.Inf(1)
	for i, l := range links {
		near[i], far[i], cost = l.From, l.To, min(cost, l.Cost)
	}
	return portal{w.Layout.Box(near...), w.Layout.Box(far...), w.StepCost * cost * w.Lightest}
}

// A target is a box from which the goals cost at least so much more.
type target struct {
	box  grid.Rect
	rest float64
}

// aim lists the goals' box, and then the portals that could be a short cut to it, cheapest
// first. It is Dijkstra's algorithm over the portals.
func (g *shapedGauge) aim(targets []target, goals []grid.Cell) []target {
	goal := g.layout.Box(goals...)
	targets = append(targets[:0], target{box: goal})
	var onward [MostPortals]float64
	for i, p := range g.portals {
		onward[i] = g.across(p.far, goal)
	}
	for left := uint64(1)<<len(g.portals) - 1; left != 0; {
		next, rest := 0, math.Inf(1)
		for i, p := range g.portals {
			if left>>i&1 != 0 && p.price+onward[i] <= rest {
				next, rest = i, p.price+onward[i]
			}
		}
		left &^= 1 << next
		near := g.portals[next].near
		if isPoint := near.Height()+near.Width() == 0; isPoint && g.nearest(targets, grid.Cell{Row: near.Top, Col: near.Left}) <= rest {
			continue
		}
		targets = append(targets, target{near, rest})
		for i := range g.portals {
			onward[i] = min(onward[i], g.between[i][next]+rest)
		}
	}
	return targets
}

func (g *shapedGauge) nearest(targets []target, point grid.Cell) float64 {
	least := math.Inf(1)
	for i := 0; i < len(targets) && targets[i].rest < least; i++ {
		box := &targets[i].box
		rows := grid.ApartAlong(point.Row, point.Row, box.Top, box.Bottom, g.period.DRow)
		cols := grid.ApartAlong(point.Col, point.Col, box.Left, box.Right, g.period.DCol)
		if cost := g.over(grid.Offset{DRow: rows, DCol: cols}) + targets[i].rest; cost < least {
			least = cost
		}
	}
	return least
}
