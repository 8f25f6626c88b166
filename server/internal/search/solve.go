package search

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Solve answers a query. The result's path is valid until the next search.
func (s *Searcher) Solve(q Query, algorithm Algorithm) (Result, error) {
	return s.solve(&q, plan{algorithm: algorithm})
}

// Trace is Solve, but shows each expansion to emit, which must not keep it.
// An error from emit ends the search.
func (s *Searcher) Trace(q Query, algorithm Algorithm, emit func(*Expansion) error) (Result, error) {
	return s.solve(&q, plan{algorithm: algorithm, recorder: newRecorder(emit)})
}

// A Guide knows more than the rules say about the way to a query's goals.
type Guide interface {
	// Estimate returns at most the cost to a goal from a cell, reached by the given
	// move. It may be +Inf where no goal can be reached.
	Estimate(at grid.Cell, move int) float64
}

// SolveGuided is Solve by A*, with a guide's help.
func (s *Searcher) SolveGuided(q Query, guide Guide) (Result, error) {
	// A guide says nothing of the cells near the goals, so it can only find goals.
	closest := q.Closest
	q.Closest = false
	result, err := s.solve(&q, plan{algorithm: AStar, guide: guide})
	if closest && !result.HasPath && err == nil {
		q.Closest = true
		return s.Solve(q, AStar)
	}
	return result, err
}

// SolveWithout is Solve by A*, given a test for cells that are known to be out of reach.
func (s *Searcher) SolveWithout(q Query, cutOff func(grid.Cell) bool) (Result, error) {
	s.cutOff = cutOff
	defer func() { s.cutOff = nil }()
	return s.Solve(q, AStar)
}

func (s *Searcher) solve(q *Query, p plan) (Result, error) {
	s.expanded = 0
	result, err := s.answer(q, p)
	result.Expanded, result.Engine = s.expanded, cmp.Or(s.name, p.algorithm.String())
	return result, err
}

func (s *Searcher) answer(q *Query, p plan) (Result, error) {
	w := s.world
	missed := q.Missed(w)
	if missed.Outcome == StartBlocked {
		return missed, nil
	}
	p.origins, p.heading, p.goals = []grid.Cell{q.Start}, q.StartHeading, s.feasible(q.Start, q.Goals)
	p.bound(q.Limit(w), q.whole(w))
	hopeless, finalHeading := len(p.goals) == 0, q.GoalHeading
	if q.Closest {
		p.keyLimit = math.MaxFloat64 // any state within the limit may be the nearest
		if hopeless {
			var err error
			if p.goals, err = s.nextBest(q); err != nil {
				return Result{}, err
			}
			finalHeading = grid.Offset{}
		}
	} else if hopeless {
		return missed, nil
	}
	end, found, err := s.cheapestArrival(p, finalHeading)
	if err != nil {
		return Result{}, err
	}
	if !found {
		if !q.Closest {
			return missed, nil
		}
		if end, err = s.nearestState(q.Goals); err != nil {
			return Result{}, err
		}
		finalHeading = grid.Offset{}
	}
	if err := s.walkBack(end); err != nil {
		return Result{}, err
	}
	result := Path{q.Start, s.legs}.measure(w, q.StartHeading, finalHeading)
	if result.Outcome = Found; hopeless || !found {
		result.Outcome, result.Partial = missed.Outcome, true
	}
	return result, nil
}

// mayReach reports false only if no path leads from start to a cell.
func (s *Searcher) mayReach(start, c grid.Cell) bool {
	return s.world.Open(c) && s.world.Spans(start.To(c)) && (s.cutOff == nil || !s.cutOff(c))
}

// feasible returns the goals that are worth searching for.
func (s *Searcher) feasible(start grid.Cell, goals []grid.Cell) []grid.Cell {
	s.feasibleGoals = s.feasibleGoals[:0]
	for _, goal := range goals {
		if s.mayReach(start, goal) {
			s.feasibleGoals = append(s.feasibleGoals, goal)
		}
	}
	return s.feasibleGoals
}

// cheapestArrival runs a plan until no state on a goal can be cheaper than the
// one that it returns, counting the turn to finalHeading.
func (s *Searcher) cheapestArrival(p plan, finalHeading grid.Offset) (end uint32, found bool, err error) {
	best := math.Inf(1)
	inOrder := p.algorithm != BFS || s.evenPrices
	p.arrive = func(at *page, index int) bool {
		heading := s.heading
		if move := s.arrival(at, index); move >= 0 {
			heading = s.world.Moves[move].Offset
		}
		turn := s.world.Turns.Price(heading, finalHeading)
		if total := at.cost[index] + turn; total < best && total <= s.costLimit {
			best, end, found = total, at.first+uint32(index), true
			if inOrder {
				s.stopKey = best
			}
		}
		return inOrder && turn == 0
	}
	err = s.run(p)
	return end, found, err
}

// walkBack sets s.legs to the path that reached a state.
func (s *Searcher) walkBack(state uint32) error {
	s.legs = s.legs[:0]
	pace := work.Pace(s.states.meter)
	p, index := s.states.locate(state)
	for move := s.arrival(p, index); move >= 0; move = s.arrival(p, index) {
		if len(s.legs) == cap(s.legs) {
			if !s.states.reserve(LegBytes * int64(len(s.legs)+16)) {
				return s.states.err
			}
			s.legs = slices.Grow(s.legs, len(s.legs)+16)
		}
		offset, layer := s.world.Moves[move].Offset, 0
		s.legs = AppendLeg(s.legs, offset, 1)
		if s.turnsMatter {
			layer = int(p.marks[index] & wayBack)
		}
		row, col := index>>tileShift-offset.DRow, index&tileMask-offset.DCol
		p, index = s.states.pageBeside(p.tile, row, col, layer), indexOf(row, col)
		if err := pace.Spend(16); err != nil {
			return err
		}
	}
	slices.Reverse(s.legs)
	return nil
}

// A recorder builds the Expansions of a trace.
type recorder struct {
	Expansion
	send func(*Expansion) error
}

func newRecorder(send func(*Expansion) error) *recorder {
	return &recorder{Expansion{FrontierSize: 1}, send}
}

func (r *recorder) open(s *Searcher, p *page, index int) {
	at := p.cell(index)
	r.Expansion = Expansion{
		Step: s.expanded, FrontierSize: r.FrontierSize - 1, Cell: at, Move: s.arrival(p, index),
		Cost: p.cost[index], Estimate: s.estimate.Estimate(at.Row, at.Col), Discovered: r.Discovered[:0],
	}
	if r.Move >= 0 {
		r.ParentStep = int(p.parent[index])
	}
}

func (r *recorder) discover(p *page, index int, d Discovery) {
	if p.marks[index]&waiting == 0 {
		r.FrontierSize++
	}
	p.parent[index] = uint32(r.Step)
	r.Discovered = append(r.Discovered, d)
}

func (r *recorder) emit() error { return r.send(&r.Expansion) }
