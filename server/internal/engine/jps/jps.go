// Package jps is jump point search (Harabor and Grastien, Improving Jump Point
// Search, 2014), over a graph that it learns as it goes.
//
// It is A* over the canonical paths of package compass, which branch only beside the
// corners of walls. The jumps from one such jump point to the next are found by scanning
// rows and columns 64 cells at a time. They do not depend on the goal, so they are kept
// for later searches, and an edit costs only those that looked where it changed.
//
// The ends of links are jump points too, and a path starts afresh after each link.
package jps

import (
	"slices"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Supports is what the engine is exact under.
const Supports = grid.FourWay | grid.EightWay | compass.Supports | grid.Occupied | grid.Linked | grid.VastPrices

// A Guide knows more of the way to a goal than its distance.
type Guide interface {
	Aim(goal grid.Cell)
	// Estimate returns a consistent lower bound, in which a step is compass.StraightCost.
	Estimate(from grid.Cell) int64
}

// A Searcher is an engine.Searcher on a Table.
type Searcher struct {
	*Table
	// Guide may be nil, and must be if there are links.
	Guide Guide

	// graph follows the lasting open cells. It and frontier are nil at rest.
	*graph
	lasting  grid.Bitmap
	meter    work.Account
	frontier *bucket.Queue
	survey   survey
	searches int
	goal     goal
	fares    fares
	// bound is the estimate if there are links.
	bound heuristic.Heuristic
	limit float64
	// best is the cheapest path so far, which reaches the goal from its parent.
	best  visit
	legs  []route.Leg
	found route.Route
}

// A visit is a way that a search has found to a node. It is out of date once its
// point has been reached for less.
type visit struct {
	arc
	cost   float64
	parent uint32
	// link is as in a route.Leg.
	link int32
}

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (t *Table) NewSearcher(meter work.Meter) *Searcher { return t.NewViewSearcher(meter, t.world) }

// NewViewSearcher is NewSearcher for a table whose world is a lasting one with obstacles.
func (t *Table) NewViewSearcher(meter work.Meter, lasting *grid.World) *Searcher {
	s := &Searcher{Table: t, meter: work.Account{Meter: meter}, survey: survey{Table: t}, fares: faresOf(t.world, t.Steps)}
	if t.links != nil {
		s.bound = t.links.bound()
	}
	s.settleOn(lasting.OpenCells)
	return s
}

func (s *Searcher) settleOn(open grid.Bitmap) {
	s.lasting, s.survey.obstacles = open, obstaclesIn(s.world, open)
}

// takeGraph borrows one if the searcher has none, and brings it up to date.
func (s *Searcher) takeGraph() {
	if s.graph == nil {
		s.graph, s.frontier = s.graphs.take(), bucket.NewQueue()
	}
	s.follow(s.lasting)
}

// Rest lets others use what the searcher has learnt, until its next search.
func (s *Searcher) Rest() {
	if s.graph == nil {
		return
	}
	const visitsWorthKeeping = 1 << 12
	if s.forgetVisits(); cap(s.visits) > visitsWorthKeeping {
		s.visits = nil
	}
	s.graphs.giveBack(s.graph, s.mostGraphBytes)
	s.frontier.Recycle()
	s.graph, s.frontier = nil, nil
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	s.Rest()
	s.meter.Close()
}

func (s *Searcher) forgetVisits() {
	for _, v := range s.visits {
		s.points[v.point].cost = unreached
	}
	s.visits = s.visits[:0]
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	s.best, s.found = visit{cost: unreached}, route.Route{}
	// The extra step covers rounding; the caller prices the path exactly.
	s.limit = (q.Limit(s.world)/s.world.LightestPrice(compass.Offsets[0]) + 1) * s.fares.straight
	// Walls that have stood for a few searches are worth remembering.
	const searchesToSettle = 4
	if s.searches++; s.searches == searchesToSettle {
		s.settleOn(s.world.OpenCells)
	}
	s.takeGraph()
	s.forgetVisits()
	const usualRiseInSteps = 512
	s.frontier.Reset(usualRiseInSteps*s.fares.straight, s.fares.slack)
	if q.MayReach(s.world, q.Goals[0]) {
		s.goal = s.aimAt(q.Goals[0])
		if s.Guide != nil {
			s.Guide.Aim(q.Goals[0])
		}
		estimate := s.fares.across(q.Start.To(q.Goals[0]))
		if s.links != nil {
			s.bound.Aim(q.Goals)
			estimate = s.bound.Estimate(q.Start.Row, q.Start.Col)
		}
		s.points[0].place = placeOf(q.Start)
		s.frontier.Push(estimate, s.record(visit{arc: arc{node: uint32(compass.Anywhere)}}))
	}
	return nil
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	s.survey.effort = 0
	for effort := 0; s.frontier.Ready(); effort += 4 {
		if effort+s.survey.effort > 1<<15 {
			return false, s.meter.Cover(s.bytes())
		}
		_, id := s.frontier.Pop()
		v := &s.visits[id]
		at := &s.points[v.point]
		if at.cost < v.cost {
			continue
		}
		s.found.Expanded++
		if from := at.cell(); s.goal.mayBeReachedFrom(from, s.FourWay) && s.reaches(from, &s.goal) {
			if cost := v.cost + s.fares.across(from.To(s.goal.Cell)); cost < s.best.cost {
				s.best = visit{cost: cost, parent: id}
			}
		}
		// Only a link can beat a way straight to the goal, so with none the first ends the search.
		if s.best.cost <= s.frontier.Level() {
			break
		}
		s.expand(id)
	}
	if s.best.cost < unreached {
		s.found.Found, s.found.Legs = true, s.walkBack()
	}
	return true, s.meter.Cover(s.bytes())
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }

// bytes leaves out the part of the graph that the table's Bytes count.
func (s *Searcher) bytes() int64 {
	return s.graph.bytes() - s.counted + s.frontier.Bytes() + bytesOf(s.survey.obstacles) + bytesOf(s.survey.jumps) + bytesOf(s.legs)
}

// expand puts on the frontier each point that a visit's jumps make cheaper.
func (s *Searcher) expand(id uint32) {
	v := s.visits[id]
	arcs := s.arcsAfter(v.arc, &s.survey)
	points, from := s.points, s.points[v.point].cell()
	// Where there is no choice of way, the guide can wait for the next point.
	guided := s.Guide != nil && len(arcs) > 1
	for _, a := range arcs {
		to := &points[a.point]
		at := to.cell()
		cost := v.cost + s.fares.across(from.To(at))
		if cost >= to.cost {
			continue
		}
		estimate := s.fares.across(at.To(s.goal.Cell))
		if s.links != nil {
			estimate = s.bound.Estimate(at.Row, at.Col)
		} else if guided && to.turning {
			estimate = float64(max(int64(estimate), s.Guide.Estimate(at)))
		}
		if cost+estimate <= s.limit {
			s.frontier.Push(cost+estimate, s.record(visit{arc: a, cost: cost, parent: id}))
		}
	}
	if s.IsLinkEnd(from) {
		s.followLinks(id, from)
	}
}

// record makes a visit the cheapest to its point, and returns its number.
func (g *graph) record(v visit) (id uint32) {
	g.points[v.point].cost, g.visits = v.cost, append(g.visits, v)
	return uint32(len(g.visits) - 1)
}

// walkBack returns the best path, from the start.
func (s *Searcher) walkBack() []route.Leg {
	jumps := 1
	for id := s.best.parent; id != 0; id = s.visits[id].parent {
		jumps++
	}
	s.legs = slices.Grow(s.legs[:0], 2*jumps)
	v, to := &s.best, s.goal.Cell
	for range jumps {
		parent := &s.visits[v.parent]
		from := s.points[parent.point].cell()
		if v.link != 0 {
			s.legs = append(s.legs, route.LinkLeg(s.world, int(v.link-1)))
		} else {
			sweep, scan := s.Legs(from.To(to))
			s.legs = route.AppendLeg(route.AppendLeg(s.legs, scan.Offset, scan.Count), sweep.Offset, sweep.Count)
		}
		v, to = parent, from
	}
	slices.Reverse(s.legs)
	return s.legs
}
