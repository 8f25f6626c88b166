// Package astar is the general engine: A* (Hart, Nilsson and Raphael, 1968),
// Dijkstra's algorithm and first-in first-out search, under any rules. Solving,
// tracing, fields and matrices all run the one loop in Searcher.advance.
//
// It is exact because its heuristic never overestimates, its frontier keeps
// strict order, and a state that gets cheaper is always expanded again.
package astar

import (
	"errors"
	"math"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// ErrTooManyStates means that a search outgrew its 32-bit state numbers.
var ErrTooManyStates = errors.New("the search needs more than 2^32 states")

// Supports is everything, which makes this the engine of last resort.
const Supports = grid.AllTraits

// A Searcher is an engine.Searcher.
type Searcher struct {
	*Engine
	// Options apply to the queries that Begin from now on.
	Options Options

	states        stateTable
	frontier      *bucket.Queue
	fifo          bucket.FIFO
	aimed         heuristic.Heuristic
	legs          []route.Leg
	feasibleGoals []grid.Cell
	start         [1]grid.Cell
	linkArrivals  map[uint32]linkArrival
	// settled has the goals that a plan with everyGoal has reached.
	settled map[grid.Cell]bool

	plan
	arrivals
	estimate    heuristic.Heuristic
	tolerance   float64
	turnsMatter bool
	boundsTurns bool
	// fast says that the search can take the fast path.
	fast       bool
	startTurns []float64
	expanded   int
	finished   bool
}

// A plan describes one search.
type plan struct {
	algorithm route.Algorithm
	origins   []grid.Cell
	heading   grid.Offset
	goals     []grid.Cell
	whole     bool
	// States are dropped if their cost is over costLimit, or their cost plus
	// estimate over keyLimit. The search ends on popping stopKey or more.
	costLimit, keyLimit, stopKey float64
	// everyGoal goes on until all goals are reached, and not just the cheapest.
	everyGoal    bool
	mayStopShort bool
	// asTextbook says that a named algorithm runs on canonical moves.
	asTextbook bool
	recorder   *recorder
	guide      engine.Guide
}

// bound makes a plan drop whatever costs more than limit, or has no way to a goal.
func (p *plan) bound(limit float64, whole bool) {
	limit = min(limit, math.MaxFloat64)
	p.whole, p.costLimit, p.keyLimit, p.stopKey = whole, limit, limit, math.Inf(1)
}

// toleranceFor returns the factor by which a move's price is raised in asking whether
// it makes a state cheaper. So rounding does not reopen states, and a path is never
// dearer than the best by more than that factor.
func toleranceFor(whole bool) float64 {
	if whole {
		return 1
	}
	return 1 + 0x1p-31
}

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (e *Engine) NewSearcher(meter work.Meter) *Searcher {
	s := &Searcher{Engine: e, aimed: e.heuristic, turnsMatter: e.world.Turns.Matter(), frontier: bucket.NewQueue()}
	s.states = stateTable{world: e.world, pace: work.Pace(meter), meter: &work.Account{Meter: meter}, layering: newLayering(e.world, e.wholeRuns), tiles: map[grid.Cell]*tile{}}
	if e.canonical {
		s.states.layers = textbookLayer + 1
	}
	if s.startTurns = freeTurns[:]; s.turnsMatter {
		s.startTurns = make([]float64, len(e.moves))
	}
	if len(e.world.Links) > 0 {
		s.linkArrivals = map[uint32]linkArrival{}
	}
	return s
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	s.states.close()
	s.frontier.Recycle()
}

// run carries out a plan.
func (s *Searcher) run(p plan) error {
	s.begin(p)
	for {
		if err := s.advanceMetered(); err != nil || s.finished {
			return err
		}
		if err := s.states.meter.Check(); err != nil {
			return err
		}
	}
}

// advanceMetered does about a millisecond of work.
func (s *Searcher) advanceMetered() error {
	s.advance(1 + 100_000/(len(s.moves)+4)/(1+s.world.Turns.LongestCounted()/2))
	if s.states.err == nil {
		s.states.err = s.states.meter.Cover(s.frontier.Bytes() + s.fifo.Bytes() + 32*int64(len(s.linkArrivals)+len(s.settled)))
	}
	return s.states.err
}

func (s *Searcher) begin(p plan) {
	s.plan, s.arrivals, s.expanded, s.finished = p, arrivals{}, 0, false
	s.states.reset(p.goals, p.recorder != nil || s.asTextbook)
	s.fifo.Reset()
	clear(s.linkArrivals)
	maxSlack := 0.25
	if !p.whole {
		maxSlack = s.world.LeastPrice / 1024 // as wide as a step, it would make the search depth-first
	}
	s.tolerance = toleranceFor(p.whole)
	s.frontier.Reset(s.maxRise, maxSlack)
	s.estimate = heuristic.Heuristic{}
	if p.algorithm <= route.AStar && len(p.goals) > 0 {
		s.aimed.Aim(p.goals)
		s.estimate = s.aimed
	}
	// A search that may stop short must also reach the states from which no turns lead to the goal.
	s.boundsTurns = s.turnBound != nil && p.algorithm <= route.AStar && len(p.goals) == 1 && !p.mayStopShort
	s.fast = s.near != nil && p.algorithm != route.BFS && p.recorder == nil && p.guide == nil && s.estimate.HasClosedForm() &&
		p.costLimit >= p.keyLimit && !s.world.Traits().Any(grid.FreeSteps)
	for i := 0; i < len(s.moves) && s.turnsMatter; i++ {
		s.startTurns[i] = s.world.TurnPrice(p.heading, s.world.Moves[i].Offset)
	}
	for _, origin := range p.origins {
		to, index := s.states.pageAt(origin, s.states.originLayer), grid.IndexInTile(origin.Row, origin.Col)
		if to.cost[index] > 0 {
			to.cost[index] = 0
			to.marks[index] |= waiting | noWayBack
			if p.recorder != nil && s.shown(to) != &full {
				s.shown(to).cost[index], s.shown(to).marks[index] = 0, to.marks[index]
			}
			if state := to.first + uint32(index); p.algorithm == route.BFS {
				s.fifo.Push(0, state)
			} else {
				s.frontier.Push(s.estimate.Estimate(origin.Row, origin.Col), state)
			}
		}
	}
}

// advance takes up to n entries off the frontier, and expands those still current.
func (s *Searcher) advance(n int) {
	for ; n > 0 && s.states.err == nil; n-- {
		if s.fast {
			n -= s.advanceFast(n)
			if s.states.err != nil {
				return
			}
		}
		var key float64
		var state uint32
		switch {
		case !s.frontier.HasTies() && s.fifo.Ready():
			key, state = s.fifo.Pop()
		case s.frontier.Ready():
			key, state = s.frontier.Pop()
		default:
			s.finished = true
			return
		}
		p, index := s.states.locate(state)
		marks := p.marks[index]
		if marks&waiting == 0 || s.algorithm == route.BFS && key != p.cost[index] {
			continue
		}
		if key >= s.stopKey {
			s.finished = true
			return
		}
		p.marks[index] = marks &^ waiting
		s.expanded++
		if s.asTextbook {
			p.steps[index] = uint32(s.expanded)
		}
		if s.recorder != nil {
			s.recorder.open(s, s.shown(p), index)
		}
		s.finished = marks&isGoal != 0 && s.arrive(p, index)
		if !s.finished {
			s.expand(p, index)
			if s.asTextbook && s.recorder != nil {
				s.showEveryMove(p, index)
			}
		}
		if s.recorder != nil && s.states.err == nil {
			s.states.err = s.recorder.emit()
		}
		if s.finished {
			return
		}
	}
}

// arrival returns the move that reached a state, or -1 for an origin. Links are numbered after
// the moves.
func (s *Searcher) arrival(p *page, index int) int {
	switch back := p.marks[index] & wayBack; {
	case back == noWayBack:
		return -1
	case back == byLink:
		return len(s.moves) + int(s.linkArrivals[p.first+uint32(index)].link)
	case s.turnsMatter:
		return p.layer / s.states.runs
	default:
		return int(back)
	}
}
