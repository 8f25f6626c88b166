// Package taut searches for octile paths whose turns cost, on ground of one weight. It does for
// them what jump point search does for free turns (Harabor and Grastien, 2011): it passes over
// the runs that lie in the open.
//
// A run between two others can slide sideways, as theirs get longer or shorter. That adds no turn,
// and one that it takes away costs no less than what is left, since no turn is dearer than two that
// make it up. So each middle run of some cheapest path is taut: a wall keeps it from sliding the way
// that is shorter or, in a tie, that turns sooner. A run that is not taut at some length is not at
// any less, so the search goes straight to where it first is.
package taut

import (
	"math"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Supports is what a Searcher is exact under. For grid.BarredTurns, see MadeBarredTurn.
const Supports = grid.EightWay | grid.CutCorners | grid.UnequalMoves | grid.ClearOffsets | grid.Bodied | grid.Occupied |
	grid.AxisTurns | grid.OtherTurns | grid.Headings

// A Searcher is an engine.Searcher.
type Searcher struct {
	// Guide, if set, adds to the estimate.
	Guide engine.Guide

	// Engine is a copy, whose estimator is the searcher's to aim.
	Engine
	// world is strict with all turns allowed.
	world, strict *grid.World
	account       work.Account
	rays          [8]rays
	rayBytes      int64

	query               *route.Query
	goal                grid.Cell
	firstEnds, lastEnds []end
	frontier            *bucket.Queue
	runs                []run
	visits              visits
	// limit is what a path must cost less than to be of use.
	limit float64
	found route.Route
}

// A run has come some way from the end of its parent, and will end in a bend there or further on.
type run struct {
	at   grid.Cell
	cost float64
	bend *bend
	// parent is the complement of the number of an end, if the run is the first.
	parent, moves int32
	// parentMoves is how long the parent was, which may since have gone on.
	parentMoves int32
}

const runBytes = 48

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (e *Engine) NewSearcher(meter work.Meter, strict *grid.World) *Searcher {
	w := new(*strict)
	w.Prices = e.relaxed
	s := &Searcher{Engine: *e, world: w, strict: strict, account: work.Account{Meter: meter}, frontier: bucket.NewQueue()}
	for d := range compass.Anywhere {
		s.rays[d] = newRays(w, d, &s.rayBytes)
	}
	return s
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	s.account.Close()
	s.frontier.Recycle()
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	w := s.world
	s.query, s.goal, s.runs, s.found = q, q.Goals[0], s.runs[:0], route.Route{Legs: s.found.Legs[:0]}
	s.limit = math.Nextafter(q.Limit(w), math.Inf(1))
	s.frontier.Reset(64*s.prices[0]+4*(w.Turns.Cost+w.Turns.CostPer90), w.LeastPrice/1024)
	s.visits.reset()
	s.estimator.Aim(q.Goals)
	switch {
	case !q.MayReach(w, s.goal):
	case q.Start == s.goal:
		s.found.Found = true
	default:
		s.firstEnds, s.lastEnds = s.appendEnds(s.firstEnds[:0], q.Start, q.StartHeading, 1), s.appendEnds(s.lastEnds[:0], s.goal, q.GoalHeading, -1)
		for i := range s.firstEnds {
			for d := range compass.Anywhere {
				s.leaveEnd(i, d)
			}
		}
	}
	return nil
}

func (s *Searcher) leaveEnd(i int, d compass.Direction) {
	from := &s.firstEnds[i]
	first := run{at: from.at, cost: from.cost + s.world.TurnPrice(from.heading, compass.Offsets[d]), parent: ^int32(i)}
	if s.rays[d].length(first.at, 1) == 0 {
		return
	}
	s.tryLastRun(&first, d)
	for _, b := range s.bends[d] {
		if b != nil {
			s.begin(first, b, 1)
		}
	}
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	const expansionsPerAdvance = 1 << 13
	for stop := s.found.Expanded + expansionsPerAdvance; s.found.Expanded < stop && !done; {
		if done = !s.frontier.Ready(); !done {
			key, id := s.frontier.Pop()
			if done = key >= s.limit; !done {
				s.follow(id, key)
			}
		}
	}
	return done, s.account.Cover(s.rayBytes + s.visits.bytes() + s.frontier.Bytes() + runBytes*int64(cap(s.runs)))
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }

// follow takes a run a few cells on, and tries its bend at each.
func (s *Searcher) follow(id uint32, key float64) {
	const mostMoves = 8
	r := s.runs[id]
	ahead, price := &s.rays[r.bend.from], s.prices[r.bend.from]
	// The search is unlikely to need anything twice as far as it has looked.
	horizon := 64 + int(min(key/s.prices[0], 1<<24))
	room := ahead.length(r.at, mostMoves)
	for range mostMoves {
		s.found.Expanded++
		if !s.visits.improve(r.at, r.bend, r.cost, price*0x1p-31) {
			return
		}
		s.turn(&r, int32(id), horizon)
		if room--; room < 0 {
			return
		}
		r.at, r.cost, r.moves = r.at.Plus(ahead.Offset), r.cost+price, r.moves+1
	}
	if key := s.key(&r); key < s.limit {
		s.runs[id] = r
		s.frontier.Push(key, id)
	}
}

// turn makes a run's bend where it stands, and begins the next run wherever that is first taut.
func (s *Searcher) turn(r *run, id int32, horizon int) {
	b := r.bend
	ahead, across := &s.rays[b.from], &s.rays[b.to]
	if b.cut.moves > 0 && s.rays[b.cut.direction].length(r.at.Plus(ahead.Times(-1)), b.cut.moves) >= b.cut.moves {
		return
	}
	length := across.length(r.at, horizon)
	if length == 0 {
		return
	}
	turned := run{at: r.at, cost: r.cost + b.price, parent: id, parentMoves: r.moves}
	s.tryLastRun(&turned, b.to)
	for i := range b.next {
		next, moves := &b.next[i], 1
		if next.margin != never && next.middle >= -1 && next.first >= -int(r.moves) && (next.first < 0 || ahead.length(r.at, next.first) >= next.first) {
			moves = max(1, 1+across.length(r.at.Plus(ahead.Times(next.first)), length+next.margin)-next.margin)
		}
		if length >= horizon {
			moves = min(moves, length)
		}
		if moves <= length {
			s.begin(turned, next.bend, moves)
		}
	}
}

// begin queues a run, once it has made some moves.
func (s *Searcher) begin(r run, b *bend, moves int) {
	r.at, r.cost, r.bend, r.moves = r.at.Plus(s.rays[b.from].Times(moves)), r.cost+float64(moves)*s.prices[b.from], b, int32(moves)
	if key := s.key(&r); key < s.limit {
		s.frontier.Push(key, uint32(len(s.runs)))
		s.runs = append(s.runs, r)
	}
}

// key bounds the cost of any path that goes on from a run.
func (s *Searcher) key(r *run) float64 {
	b := r.bend
	turned := r.at.Plus(s.rays[b.to].Offset)
	estimate := s.prices[b.to] + s.estimator.Across(s.estimator.Gaps(turned.Row, turned.Col))
	if s.Guide != nil {
		estimate = max(estimate, s.Guide.Estimate(r.at))
	}
	return r.cost + estimate + b.leastTurning[sectorOf(r.at.To(s.goal))]
}
