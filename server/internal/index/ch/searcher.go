package ch

import (
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Network is a world as a graph, which paths between open cells can follow.
type Network interface {
	Graph
	Bytes() int64
	Cell(node int32) grid.Cell
	// Ends appends the nodes where a path from or to a cell joins the graph.
	Ends(links []Link, c grid.Cell) []Link
	// Leave appends the moves from a start to one of its Ends, and Arrive those from
	// one of a goal's Ends to it.
	Leave(legs []route.Leg, start, to grid.Cell) []route.Leg
	Arrive(legs []route.Leg, from, goal grid.Cell) []route.Leg
	// Bypass returns less than cost if there is a cheaper path that follows no link,
	// but Leaves for via and Arrives from there. ends are the start's.
	Bypass(start grid.Cell, ends []Link, goal grid.Cell, cost float64) (least float64, via grid.Cell)
	// NewBypasses prepares Bypass for many goals, which may be walls. Their memory stays reserved.
	NewBypasses(meter work.Meter, goals []grid.Cell) (Bypasses, error)
}

// Bypasses lead to some goals. They cost the same backwards, so they lead from them too.
type Bypasses interface {
	// Lower applies Bypass to the cost from an open cell to each, and returns the effort for a work.Pacer.
	Lower(start grid.Cell, ends []Link, costs []float64) (effort int)
}

// An Index is a hierarchy over a world's network.
type Index struct {
	World     *grid.World
	Network   Network
	Hierarchy *Hierarchy
}

// Bytes returns the memory that the index holds, not counting its world.
func (x *Index) Bytes() int64 { return x.Network.Bytes() + x.Hierarchy.Bytes() }

// A Searcher is an engine.Searcher on an Index. It works goal by goal.
type Searcher struct {
	*Index
	meter            work.Account
	query            *Query
	sources, targets []Link
	found            route.Route
}

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (x *Index) NewSearcher(meter work.Meter) (s *Searcher, err error) {
	s = &Searcher{Index: x, meter: work.Account{Meter: meter}}
	s.query, err = x.Hierarchy.NewQuery(&s.meter)
	return s, err
}

// Close implements engine.Searcher.
func (s *Searcher) Close() {
	s.query.Close()
	s.meter.Close()
}

// Begin implements engine.Searcher, and does all of the search.
func (s *Searcher) Begin(q *route.Query) error {
	s.query.Visited = 0
	s.found.Found, s.found.Legs = s.findLegs(q, s.found.Legs[:0])
	if s.World.Traits().Any(grid.Linked | grid.Wrapped) {
		s.found.Legs = tidy(s.World, s.found.Legs)
	}
	return s.meter.Cover(route.LegBytes * int64(cap(s.found.Legs)))
}

// Advance implements engine.Searcher.
func (*Searcher) Advance() (done bool, err error) { return true, nil }

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route {
	s.found.Expanded = s.query.Visited
	return s.found
}

func (s *Searcher) findLegs(q *route.Query, legs []route.Leg) (bool, []route.Leg) {
	if !s.World.Open(q.Start) {
		return false, legs
	}
	net, best := s.Network, math.Inf(1)
	s.sources = net.Ends(s.sources[:0], q.Start)
	for _, goal := range q.Goals {
		if goal == q.Start {
			return true, legs[:0]
		}
		if !s.World.Open(goal) {
			continue
		}
		s.targets = net.Ends(s.targets[:0], goal)
		linked := s.query.Search(s.sources, s.targets)
		// A bypass wins a tie, since it has the fewest turns.
		bound := min(best, linked+min(linked*1e-14, 0.5))
		if cost, via := net.Bypass(q.Start, s.sources, goal, bound); cost < bound {
			best, legs = cost, net.Arrive(net.Leave(legs[:0], q.Start, via), via, goal)
		} else if linked < best {
			first, last := s.query.Ends()
			legs = s.query.AppendLegs(net.Leave(legs[:0], q.Start, net.Cell(first)))
			best, legs = linked, net.Arrive(legs, net.Cell(last), goal)
		}
	}
	return grid.IsFinite(best), legs
}
