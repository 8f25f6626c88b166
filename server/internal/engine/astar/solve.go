package astar

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Options say how to answer a query.
type Options struct {
	// Algorithm is A*, unless it names another.
	Algorithm route.Algorithm
	// Emit, if set, is shown each expansion, which it must not keep. Its error ends
	// the search.
	Emit func(*route.Expansion) error
	// Guide, if set, adds to A*'s estimate. It says nothing of the cells near the goals,
	// so the search then ignores Closest.
	Guide engine.Guide
	// CutOff, if set, knows of cells that the start cannot reach.
	CutOff func(grid.Cell) bool
}

// arrivals is what a search has made of the goals that it has expanded.
type arrivals struct {
	// The cheapest, counting the turn to finalHeading.
	arrived      bool
	cheapest     float64
	end          uint32
	finalHeading grid.Offset
	// closestTo has the query's goals if a partial path will do, and substitutes says
	// that the plan's goals are only the nearest cells to them.
	closestTo   []grid.Cell
	substitutes bool
	found       route.Route
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) (err error) {
	s.start[0] = q.Start
	p := plan{algorithm: s.Options.Algorithm, guide: s.Options.Guide, heading: q.StartHeading, goals: s.feasible(q, q.Goals)}
	p.asTextbook = s.canonical && p.algorithm != route.Fastest
	p.bound(q.Limit(s.world), q.Whole(s.world))
	if s.Options.Emit != nil {
		p.recorder = newRecorder(s.Options.Emit)
	}
	want := arrivals{finalHeading: q.GoalHeading}
	if q.Closest && p.guide == nil && s.world.Open(q.Start) {
		want.closestTo, p.mayStopShort = q.Goals, true
		p.keyLimit = math.MaxFloat64 // any state within the limit may be the nearest
		if len(p.goals) == 0 {
			want.finalHeading, want.substitutes = grid.Offset{}, true
			// Reaching one of the nearest cells that a path could end on spares flooding the grid.
			p.goals, err = s.world.NearestAccepted(s.states.meter, q.Goals, func(c grid.Cell) bool { return s.mayReach(q, c) })
		}
	}
	if len(p.goals) > 0 || want.closestTo != nil {
		p.origins = s.start[:]
	}
	s.begin(p)
	s.arrivals = want
	return err
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	if err := s.advanceMetered(); err != nil || !s.finished {
		return false, err
	}
	if !s.arrived {
		if s.closestTo == nil {
			return true, nil
		}
		s.end, err = s.nearestState(s.closestTo)
		if err != nil {
			return false, err
		}
	}
	if err := s.walkBack(s.end); err != nil {
		return false, err
	}
	partial := s.substitutes || !s.arrived
	s.found = route.Route{Found: !partial, Partial: partial, Legs: s.legs}
	return true, nil
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route {
	s.found.Expanded = s.expanded
	return s.found
}

// Bound returns what the rules alone say of a query's cost.
func (s *Searcher) Bound(q *route.Query) float64 {
	s.aimed.Aim(q.Goals)
	return s.aimed.Estimate(q.Start.Row, q.Start.Col)
}

// mayReach reports false only if no path leads from the start to a cell.
func (s *Searcher) mayReach(q *route.Query, c grid.Cell) bool {
	return q.MayReach(s.world, c) && (s.Options.CutOff == nil || !s.Options.CutOff(c))
}

// feasible returns the goals that are worth searching for.
func (s *Searcher) feasible(q *route.Query, goals []grid.Cell) []grid.Cell {
	s.feasibleGoals = s.feasibleGoals[:0]
	for _, goal := range goals {
		if s.mayReach(q, goal) {
			s.feasibleGoals = append(s.feasibleGoals, goal)
		}
	}
	return s.feasibleGoals
}

// arrive is told of each expansion on a goal, and says whether that ends the search.
// It does once no state on a goal can be cheaper.
func (s *Searcher) arrive(at *page, index int) (done bool) {
	if s.everyGoal {
		return s.settle(at, index)
	}
	heading := s.heading
	if move := s.arrival(at, index); move >= len(s.moves) {
		heading = grid.Offset{}
	} else if move >= 0 {
		heading = s.world.Moves[move].Offset
	}
	turn, inOrder := s.world.TurnPrice(heading, s.finalHeading), s.algorithm != route.BFS || s.evenPrices
	if total := at.cost[index] + turn; total <= s.costLimit && (!s.arrived || total < s.cheapest) {
		s.arrived, s.cheapest, s.end = true, total, at.first+uint32(index)
		if inOrder {
			s.stopKey = total
		}
	}
	return inOrder && turn == 0
}

// walkBack sets s.legs to the path that reached a state.
func (s *Searcher) walkBack(state uint32) error {
	s.legs = s.legs[:0]
	pace := work.Pace(s.states.meter)
	p, index := s.states.locate(state)
	for s.arrival(p, index) >= 0 && s.states.err == nil {
		if s.asTextbook {
			s.takeFirstParent(p, index)
		}
		if len(s.legs) == cap(s.legs) {
			if !s.states.reserve(route.LegBytes * int64(len(s.legs)+16)) {
				return s.states.err
			}
			s.legs = slices.Grow(s.legs, len(s.legs)+16)
		}
		p, index = s.stepBack(p, index, s.arrival(p, index))
		if err := pace.Spend(16); err != nil {
			return err
		}
	}
	slices.Reverse(s.legs)
	return s.states.err
}

// stepBack adds the move, run or link that reached a state to the legs, and returns its parent.
func (s *Searcher) stepBack(p *page, index, move int) (*page, int) {
	if link := move - len(s.moves); link >= 0 {
		from := s.world.Links[link].From
		s.legs = append(s.legs, route.LinkLeg(s.world, link))
		return s.states.pageAt(from, int(s.linkArrivals[p.first+uint32(index)].layer)), grid.IndexInTile(from.Row, from.Col)
	}
	offset, layer, count := s.world.Moves[move].Offset, 0, 1
	if s.turnsMatter {
		layer = int(p.marks[index] & wayBack)
	}
	if s.wholeRuns {
		layer, count = layer%(1<<runShift), 1+layer>>runShift
	}
	s.legs = route.AppendLeg(s.legs, offset, count)
	stride := s.world.Layout.Stride(p.cell(index), offset.Times(-count))
	from := s.states.placeBeside(p.tile, index>>grid.TileShift+stride.DRow, index&grid.TileMask+stride.DCol)
	return s.states.pageOf(from.tile, layer), from.index
}
