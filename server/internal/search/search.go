// Package search is the general engine: A*, Dijkstra and first-in first-out
// search over any rules. Solving, tracing, fields and matrices all run the one
// loop in Searcher.advance. The package also defines the queries and results
// that every engine shares.
//
// It is exact because its heuristic never overestimates, its frontier keeps
// strict order, and a state that gets cheaper is always expanded again.
package search

import (
	"errors"
	"math"
	"math/bits"
	"sync"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// ErrTooManyStates means that a search outgrew its 32-bit state numbers.
var ErrTooManyStates = errors.New("the search needs more than 2^32 states")

// An Engine holds what all searches of one world share.
type Engine struct {
	world     *grid.World
	heuristic Heuristic
	moves     []move
	// weights is by the values in tiles, which are all 0 on uniform ground.
	weights [256]float64
	// maxPrice is the most that a move and its turn can cost.
	maxPrice float64
	// evenPrices says that every move costs the same, whatever it turns or enters.
	evenPrices bool
}

type move struct {
	dRow, dCol int
	price      float64
}

// NewEngine prepares to search a world.
func NewEngine(w *grid.World) *Engine {
	e := &Engine{world: w, heuristic: NewHeuristic(w), weights: w.Weights}
	if w.Uniform() {
		e.weights[0] = w.Lightest
	}
	minPrice := math.Inf(1)
	for i, m := range w.Moves {
		e.moves = append(e.moves, move{m.DRow, m.DCol, w.MovePrice(i)})
		minPrice, e.maxPrice = min(minPrice, w.MovePrice(i)*w.Lightest), max(e.maxPrice, w.MovePrice(i)*w.Heaviest)
	}
	e.maxPrice += w.Turns.Cost + 2*w.Turns.CostPer90
	e.evenPrices = minPrice == e.maxPrice
	return e
}

// In returns the engine for a world that differs only in having more walls.
func (e *Engine) In(w *grid.World) *Engine {
	moved := *e
	moved.world = w
	return &moved
}

// A Searcher runs one search after another, and reuses its memory between them.
type Searcher struct {
	*Engine
	states   stateTable
	frontier *Frontier
	fifo     fifo
	// frontierBytes is what has been reserved for the two above.
	frontierBytes int64
	aimed         Heuristic
	legs          []Leg
	feasibleGoals []grid.Cell

	plan
	estimate *Heuristic
	// A cost must stay lower when multiplied by margin to count as cheaper, so
	// that rounding alone never reopens a state.
	margin      float64
	turnsMatter bool
	startTurns  []float64
	expanded    int
	finished    bool
}

// A plan describes one search.
type plan struct {
	algorithm Algorithm
	origins   []grid.Cell
	heading   grid.Offset
	goals     []grid.Cell
	whole     bool
	// States are dropped if their cost is over costLimit, or their cost plus
	// estimate over keyLimit. The search ends on popping stopKey or more.
	costLimit, keyLimit, stopKey float64
	// arrive is told of each expansion on a goal, and says whether that ends the search.
	arrive   func(p *page, index int) (done bool)
	recorder *recorder
	guide    Guide
}

// bound makes a plan drop whatever costs more than limit, or has no way to a goal.
func (p *plan) bound(limit float64, whole bool) {
	limit = min(limit, math.MaxFloat64)
	p.whole, p.costLimit, p.keyLimit, p.stopKey = whole, limit, limit, math.Inf(1)
}

var (
	spareFrontiers = sync.Pool{New: func() any { return new(Frontier) }}
	noEstimate     Heuristic
)

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (e *Engine) NewSearcher(meter work.Meter) *Searcher {
	s := &Searcher{Engine: e, aimed: e.heuristic, turnsMatter: e.world.Turns.Matter(), frontier: spareFrontiers.Get().(*Frontier)}
	s.states = stateTable{world: e.world, meter: meter, layers: 1, tiles: map[grid.Cell]*tile{}}
	if s.turnsMatter {
		s.states.layers = len(e.moves) + 1
	}
	return s
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	s.states.close()
	const worthKeeping = 256 << 10
	if s.frontier.Bytes() < worthKeeping {
		spareFrontiers.Put(s.frontier)
	}
}

// run carries out a plan.
func (s *Searcher) run(p plan) error {
	s.begin(p)
	// About a millisecond of work.
	steps := 1 + 100_000/(len(s.moves)+4)
	for {
		s.advance(steps)
		// Reserving double leaves room for the next doubling.
		if need := 2 * (s.frontier.Bytes() + s.fifo.bytes()); need > s.frontierBytes && s.states.reserve(need-s.frontierBytes) {
			s.frontierBytes = need
		}
		if s.finished || s.states.err != nil {
			return s.states.err
		}
		if err := s.states.meter.Check(); err != nil {
			return err
		}
	}
}

func (s *Searcher) begin(p plan) {
	s.plan, s.expanded, s.finished = p, 0, false
	s.states.reset(p.goals, p.recorder != nil)
	s.fifo.reset()
	s.frontier.Reset(2*s.maxPrice, p.whole)
	s.margin = 1
	if !p.whole {
		s.margin += 0x1p-42
	}
	s.estimate = &noEstimate
	if p.algorithm <= AStar && len(p.goals) > 0 {
		s.aimed.Aim(p.goals)
		s.estimate = &s.aimed
	}
	s.startTurns = s.startTurns[:0]
	for _, m := range s.world.Moves {
		s.startTurns = append(s.startTurns, s.world.Turns.Price(p.heading, m.Offset))
	}
	for _, origin := range p.origins {
		to, index := s.states.pageAt(origin, s.states.layers-1), indexOf(origin.Row, origin.Col)
		if to.cost[index] > 0 {
			to.cost[index] = 0
			to.marks[index] |= waiting | noWayBack
			if state := to.first + uint32(index); p.algorithm == BFS {
				s.fifo.push(0, state)
			} else {
				s.frontier.Push(s.estimate.Estimate(origin.Row, origin.Col), state)
			}
		}
	}
}

// advance takes up to n entries off the frontier, and expands those still current.
func (s *Searcher) advance(n int) {
	for ; n > 0 && s.states.err == nil; n-- {
		var key float64
		var state uint32
		switch {
		case s.algorithm != BFS && s.frontier.Ready():
			key, state = s.frontier.Pop()
		case s.fifo.ready():
			key, state = s.fifo.pop()
		default:
			s.finished = true
			return
		}
		p, index := s.states.locate(state)
		marks := p.marks[index]
		if marks&waiting == 0 || s.algorithm == BFS && key != p.cost[index] {
			continue
		}
		if key >= s.stopKey {
			s.finished = true
			return
		}
		p.marks[index] = marks &^ waiting
		s.expanded++
		if s.recorder != nil {
			s.recorder.open(s, p, index)
		}
		if s.finished = marks&isGoal != 0 && s.arrive(p, index); !s.finished {
			s.expand(p, index)
		}
		if s.recorder != nil && s.states.err == nil {
			s.states.err = s.recorder.emit()
		}
		if s.finished {
			return
		}
	}
}

// expand offers a state's cost to each state one move on.
func (s *Searcher) expand(p *page, index int) {
	from := p.tile
	if from.legal == nil {
		s.states.findLegalMoves(from)
	}
	var turns []float64
	if s.turnsMatter {
		if turns = s.startTurns; p.layer < len(s.moves) {
			turns = s.world.TurnPrices(p.layer)
		}
	}
	cost := p.cost[index]
	for group := range from.legal {
		for legal := from.legal[group][index]; legal != 0; legal &= legal - 1 {
			m := 8*group + bits.TrailingZeros8(legal)
			move := &s.moves[m]
			row, col := index>>tileShift+move.dRow, index&tileMask+move.dCol
			to, next, back, newCost := p, indexOf(row, col), m, cost
			if s.turnsMatter {
				if newCost += turns[m]; newCost > math.MaxFloat64 {
					continue
				}
				to, back = s.states.pageBeside(from, row, col, m), p.layer
			} else if uint(row|col) >= tileSide {
				to = s.states.pageBeside(from, row, col, 0)
			}
			charged := to.tile.values[next]
			if s.world.Backward {
				charged = from.values[index]
			}
			newCost += move.price * s.weights[charged]
			if newCost*s.margin < to.cost[next] {
				s.discover(to, next, newCost, m, mark(back))
			}
		}
	}
}

// discover puts a state on the frontier at a new, lower cost.
func (s *Searcher) discover(p *page, index int, cost float64, move int, back mark) {
	at := p.cell(index)
	key := cost + s.estimate.Estimate(at.Row, at.Col)
	if s.guide != nil {
		key = max(key, cost+s.guide.Estimate(at, move))
	}
	if cost > s.costLimit || key > s.keyLimit {
		return
	}
	if s.recorder != nil {
		s.recorder.discover(p, index, Discovery{at, move, cost})
	}
	p.cost[index] = cost
	p.marks[index] = p.marks[index]&^wayBack | waiting | back
	if state := p.first + uint32(index); s.algorithm == BFS {
		s.fifo.push(key, state)
	} else {
		s.frontier.Push(key, state)
	}
}

// arrival returns the move that reached a state, or -1 for an origin.
func (s *Searcher) arrival(p *page, index int) int {
	switch back := p.marks[index] & wayBack; {
	case back == noWayBack:
		return -1
	case s.turnsMatter:
		return p.layer
	default:
		return int(back)
	}
}
