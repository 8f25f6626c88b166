package solver

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
	"example.com/gridpath/server/internal/landmark"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// A network is a world as a graph, which paths between open cells can follow.
type network interface {
	hierarchy.Graph
	Bytes() int64
	Cell(node int32) grid.Cell
	// Ends appends the nodes where a path from or to a cell joins the graph.
	Ends(links []hierarchy.Link, c grid.Cell) []hierarchy.Link
	// Leave appends the moves from a start to one of its Ends, and Arrive those from
	// one of a goal's Ends to it.
	Leave(legs []search.Leg, start, to grid.Cell) []search.Leg
	Arrive(legs []search.Leg, from, goal grid.Cell) []search.Leg
	// Bypass returns less than cost if there is a cheaper path that follows no link,
	// but Leaves for via and Arrives from there. ends are the start's.
	Bypass(start grid.Cell, ends []hierarchy.Link, goal grid.Cell, cost float64) (least float64, via grid.Cell)
}

// An index works goal by goal. With more goals than this, one is usually near,
// and a single search for them all is faster.
const mostIndexedGoals = 16

// preparedSession is a session's scratch memory for using the index.
type preparedSession struct {
	*index
	account          work.Account
	searcher         *hierarchy.Searcher
	sources, targets []hierarchy.Link
	legs             []search.Leg
	goals            []grid.Cell
	guide            landmark.Guide
}

func (p *preparedSession) close() {
	if p.searcher != nil {
		p.searcher.Close()
	}
	if p.account.Meter != nil {
		p.account.Close()
	}
}

// openHierarchy readies s.prepared, and returns nil if there is no hierarchy.
func (s *Session) openHierarchy() (p *preparedSession, err error) {
	if p = &s.prepared; p.searcher == nil {
		if p.index = s.index.Load(); p.index == nil || p.hierarchy == nil {
			return nil, nil
		}
		p.account.Meter = s.meter
		if p.searcher, err = p.hierarchy.Searcher(&p.account); err != nil {
			return nil, err
		}
	}
	p.searcher.Visited = 0
	return p, nil
}

// solvePrepared answers a query from the hierarchy, if that is sure to be exact.
// The hierarchy knows nothing of blocked cells, but they only take paths away. So
// a miss is still a miss, and a cheapest path that avoids them is still cheapest.
func (s *Session) solvePrepared(q *search.Query) (result search.Result, ok bool, err error) {
	w := s.world
	if len(q.Goals) > mostIndexedGoals || q.HeadingsMatter(w) {
		return result, false, nil
	}
	p, err := s.openHierarchy()
	if p == nil {
		return result, false, err
	}
	if p.route(w, q) {
		result = q.Reached(w, p.legs)
	} else {
		result = q.Missed(w)
	}
	if err := p.account.Cover(search.LegBytes * int64(cap(p.legs))); err != nil {
		return search.Result{}, false, err
	}
	if result.HasPath && s.blocked() && !walkable(w, result.Path) || !result.HasPath && q.Closest {
		return search.Result{}, false, nil
	}
	result.Engine, result.Expanded = p.name, p.searcher.Visited
	return result, true, nil
}

// route sets p.legs to the cheapest path to any goal.
func (p *preparedSession) route(w *grid.World, q *search.Query) (found bool) {
	if !w.Open(q.Start) {
		return false
	}
	net, best := p.network, math.Inf(1)
	p.sources = net.Ends(p.sources[:0], q.Start)
	for _, goal := range q.Goals {
		if goal == q.Start {
			p.legs = p.legs[:0]
			return true
		}
		if !w.Open(goal) {
			continue
		}
		p.targets = net.Ends(p.targets[:0], goal)
		linked := p.searcher.Search(p.sources, p.targets)
		// A bypass wins a tie, since it has the fewest turns.
		bound := min(best, linked+min(linked*1e-14, 0.5))
		if cost, via := net.Bypass(q.Start, p.sources, goal, bound); cost < bound {
			best, p.legs = cost, net.Arrive(net.Leave(p.legs[:0], q.Start, via), via, goal)
		} else if linked < best {
			first, last := p.searcher.Ends()
			p.legs = p.searcher.AppendLegs(net.Leave(p.legs[:0], q.Start, net.Cell(first)))
			best, p.legs = linked, net.Arrive(p.legs, net.Cell(last), goal)
		}
	}
	return !math.IsInf(best, 1)
}

func walkable(w *grid.World, path search.Path) bool {
	at := path.Start
	for _, leg := range path.Legs {
		move := w.MoveAt(leg.Offset)
		for range leg.Count {
			if w.Legal(move, at)&1 == 0 {
				return false
			}
			at = at.Plus(leg.Offset)
		}
	}
	return true
}

// solveGeneral answers any query by A*, guided by landmarks if there are some.
func (s *Session) solveGeneral(q *search.Query) (search.Result, error) {
	x, p := s.index.Load(), &s.prepared
	if x == nil || x.landmarks == nil || len(q.Goals) > mostIndexedGoals {
		return s.searcher(false).Solve(*q, search.AStar)
	}
	p.goals = p.goals[:0]
	for _, goal := range q.Goals {
		if s.world.Open(goal) {
			p.goals = append(p.goals, goal)
		}
	}
	p.guide.Aim(x.landmarks, q.Start, p.goals)
	if x.hierarchy != nil && !s.world.Turns.Matter() && !p.guideRepays(s.world, q.Start) {
		return s.searcher(false).Solve(*q, search.AStar)
	}
	result, err := s.searcher(false).SolveGuided(*q, &p.guide)
	result.Engine = landmarkEngine
	return result, err
}

// guideRepays reports whether the few landmarks beside a hierarchy see enough of a
// detour to beat plain A*, whose expansions are several times cheaper.
func (p *preparedSession) guideRepays(w *grid.World, start grid.Cell) bool {
	const leastDetour = 1.75
	if len(p.goals) == 0 {
		return false
	}
	plain := search.NewHeuristic(w)
	plain.Aim(p.goals)
	return p.guide.Estimate(start, -1) > leastDetour*plain.Estimate(start.Row, start.Col)
}

// matrixPrepared fills in a matrix from the hierarchy, if that is the faster way.
func (s *Session) matrixPrepared(sources, targets []grid.Cell, maxCost float64, costs []float64) (ok bool, err error) {
	p, err := s.openHierarchy()
	if p == nil || s.blocked() {
		return false, err
	}
	// In expansions of a search, roughly.
	const perClimb, perPair = 1024, 32
	w := s.world
	fewer, more := min(len(sources), len(targets)), max(len(sources), len(targets))
	if more*(perClimb+fewer*perPair) > fewer*max(w.Width*w.Height, 1<<16) {
		return false, nil
	}
	err = p.fillMatrix(w, sources, targets, (&search.Query{MaxCost: maxCost}).Limit(w), costs)
	s.expanded += int64(p.searcher.Visited)
	return true, err
}

func (p *preparedSession) fillMatrix(w *grid.World, sources, targets []grid.Cell, limit float64, costs []float64) error {
	const climbEffort, pairEffort = 1 << 16, 1 << 10
	account := work.Account{Meter: p.account.Meter}
	defer account.Close()
	pace, climbs := work.Pace(&account), make([]hierarchy.Target, len(targets))
	for j, target := range targets {
		climbs[j] = p.searcher.Target(p.ends(w, target))
		if err := cmp.Or(account.Reserve(climbs[j].Bytes()), pace.Spend(climbEffort)); err != nil {
			return err
		}
	}
	for i, source := range sources {
		row, ends := costs[i*len(targets):][:len(targets)], p.ends(w, source)
		p.searcher.CostsFrom(ends, climbs, row)
		for j, target := range targets {
			if w.Open(source) && w.Open(target) {
				row[j], _ = p.network.Bypass(source, ends, target, row[j])
			}
			if row[j] > limit {
				row[j] = math.Inf(1)
			}
			// A bypass may walk the whole way.
			if err := pace.Spend(pairEffort + 8*source.To(target).Reach()); err != nil {
				return err
			}
		}
		if err := pace.Spend(climbEffort); err != nil {
			return err
		}
	}
	return nil
}

// ends returns a cell's Ends, of which a wall has none, until the next call.
func (p *preparedSession) ends(w *grid.World, c grid.Cell) []hierarchy.Link {
	if p.sources = p.sources[:0]; w.Open(c) {
		p.sources = p.network.Ends(p.sources, c)
	}
	return p.sources
}
