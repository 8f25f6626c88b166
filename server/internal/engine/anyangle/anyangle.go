// Package anyangle finds the shortest line between the centres of two cells, with no table.
//
// A shortest line bends only at outer corners of walls, and only round them: any other bend
// could be cut short (Lozano-Pérez and Wesley, 1979). So this is A* over those corners, where
// each looks only in the directions that keep the line taut. Which of several equally short
// lines reached a corner does not matter, since a shortest line could go on from any of them.
//
// A look stops after a few rows, and its beams then wait on the frontier, under a lower bound on
// any line through them. So a search reads little more of the map than its answer could cross.
package anyangle

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Supports has the traits under which a line is exact, if all open cells weigh the same.
const Supports = grid.AnyAngle | grid.FourWay | grid.FreeTurns | grid.CellTraits | grid.Bodied | grid.ManyGoals

const (
	// Shorter is the ratio under which one length beats another by more than rounding.
	Shorter = 1 - 0x1p-46
	// UsualRise is how far above the least key on a frontier most others are.
	UsualRise = 256
	// Besides its look, a corner takes about the time of this many of an eye's steps.
	cornerEffort = 4
	// effortPerAdvance is about a millisecond.
	effortPerAdvance = 1e6 / sight.StepNanos
)

// Options are for the searches that name an algorithm. Those look as far as they can see.
type Options struct {
	Algorithm route.Algorithm
	// Emit, if set, is shown each expansion, with lengths for costs.
	Emit func(*route.Expansion) error
	// MostEffort, unless it is 0, makes a search give up after that much.
	MostEffort int64
}

// A Searcher is an engine.Searcher whose costs are lengths, and whose routes are Points. An
// occupied cell is as a wall to it, unless it is the start.
type Searcher struct {
	Options
	world   *grid.World
	account work.Account
	pace    work.Pacer
	eye     sight.Eye
	// ownRows is the world's entries, with any occupied start among them.
	ownRows grid.Bitmap

	goals sight.Targets
	aims  Aims
	// No line longer than limit counts, and no state whose key is over bound can help.
	limit, bound float64
	// wanted is how many more goals must be reached.
	wanted int

	nodes   []node
	numbers map[sight.Point]int32
	beams   sight.Parked
	queue   *bucket.Queue
	// arrivals is the key of a first-in first-out queue.
	arrivals float64
	waiting  int

	// end is the node of the best goal so far, or none.
	end int32
	// nearest is used by a search for the closest cell.
	nearest nearest
	flooded bool
	shown   route.Expansion
	found   route.Route
}

// A node is a corner, the start, or a goal.
type node struct {
	at           sight.Point
	length       float64
	parent, step int32
	waiting      bool
}

const (
	none = -1
	// nodeBytes includes a node's entry in numbers.
	nodeBytes = 32 + 24
)

// NewSearcher returns a searcher for one goroutine. Close it when done.
func NewSearcher(meter work.Meter, w *grid.World) *Searcher {
	return &Searcher{world: w, account: work.Account{Meter: meter}, pace: work.Pace(meter), queue: bucket.NewQueue(), eye: sight.Eye{Width: w.Width}}
}

// Close implements engine.Searcher.
func (s *Searcher) Close() {
	s.queue.Recycle()
	s.account.Close()
}

// Effort returns the work of the last search, in an eye's steps.
func (s *Searcher) Effort() int64 { return s.eye.Effort }

// GaveUp reports whether the last search ran into MostEffort.
func (s *Searcher) GaveUp() bool { return s.MostEffort > 0 && s.eye.Effort > s.MostEffort }

// Begin implements engine.Searcher. With Closest, it looks for a partial line alone.
func (s *Searcher) Begin(q *route.Query) error {
	s.reset(q)
	if !s.world.Open(q.Start) {
		return nil
	}
	if err := s.account.Cover(s.bytes() + sight.TargetBytes*int64(len(q.Goals))); err != nil {
		return err
	}
	s.standOn(q.Start)
	s.goals.Set(q.Goals, func(c grid.Cell) bool { return q.Closest || s.eye.Open.Has(c) })
	if len(s.goals) == 0 {
		return nil
	}
	s.aims.Set(s.goals)
	if s.eye.Watched = s.goals.Rows(); q.Closest {
		s.eye.Watched = sight.Rows{Bottom: s.world.Height}
	}
	s.offer(sight.Centre(q.Start), none, 0)
	return nil
}

func (s *Searcher) reset(q *route.Query) {
	// Clearing a map takes as long as it has ever been large.
	if len(s.nodes) > 1<<10 || s.numbers == nil {
		s.numbers = map[sight.Point]int32{}
	}
	clear(s.numbers)
	s.nodes = s.nodes[:0]
	s.beams.Clear()
	s.queue.Reset(UsualRise, 0)
	s.limit, s.bound, s.wanted, s.end = q.MaxCost, q.MaxCost, 1, none
	s.arrivals, s.waiting, s.eye.Effort, s.flooded = 0, 0, 0, false
	s.nearest, s.found = nearest{}, route.Route{Points: s.found.Points[:0]}
	if q.Closest {
		s.nearest, s.bound = nearest{wanted: true, gap: math.MaxInt}, math.Inf(1)
	}
}

// standOn gives the eye the cells that a line from an open start may cross.
func (s *Searcher) standOn(start grid.Cell) {
	if s.eye.Open = s.world.Entries(); !s.eye.Open.Has(start) {
		s.ownRows = append(s.ownRows[:0], s.eye.Open...)
		s.ownRows[start.Row] = slices.Clone(s.ownRows[start.Row])
		s.ownRows[start.Row][start.Col/64] |= 1 << (start.Col % 64)
		s.eye.Open = s.ownRows
	}
}

func (s *Searcher) bytes() int64 {
	return int64(nodeBytes*cap(s.nodes)+route.PointBytes*cap(s.found.Points)+64*cap(s.shown.Discovered)+sight.TargetBytes*cap(s.goals)) +
		grid.BitmapBytes(0, cap(s.ownRows)) + s.eye.Bytes() + s.beams.Bytes() + s.queue.Bytes()
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	for until := s.eye.Effort + effortPerAdvance; s.eye.Effort < until; {
		if s.wanted == 0 || s.GaveUp() || !s.queue.Ready() {
			s.finish()
			return true, s.account.Cover(s.bytes())
		}
		if err := s.takeNext(); err != nil {
			return false, err
		}
	}
	if err := s.floodIfLong(); err != nil {
		return false, err
	}
	return false, s.account.Cover(s.bytes())
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }

// takeNext takes a node or a beam from the frontier. The lowest bit of a state says which.
func (s *Searcher) takeNext() error {
	key, state := s.queue.Pop()
	number := int32(state >> 1)
	switch {
	case s.Algorithm != route.BFS && key > s.bound:
		s.wanted = 0
	case state&1 != 0:
		_, from, horizon := s.beams.Resume(number, &s.eye)
		return s.look(from, horizon)
	case s.nodes[number].waiting:
		return s.expand(number)
	}
	return nil
}

func (s *Searcher) expand(number int32) (err error) {
	n := &s.nodes[number]
	isFirst := n.step == 0
	s.found.Expanded++
	n.waiting, n.step, s.waiting = false, int32(s.found.Expanded), s.waiting-1
	s.shown.Discovered = s.shown.Discovered[:0]
	horizon := sight.Stride
	if s.Algorithm != route.Fastest {
		horizon = int(min(s.limit+1, sight.Anywhere))
	}
	if !n.at.IsCorner() && !s.nearest.wanted && (isFirst || s.Algorithm == route.BFS) {
		s.reachGoals(number)
	}
	switch {
	case n.at.IsCorner():
		s.eye.Onward(n.at, s.nodes[n.parent].at.To(n.at))
		err = s.look(number, horizon)
	case n.parent == none && s.wanted > 0:
		s.eye.Around(n.at.Cell())
		err = s.look(number, horizon)
	}
	if err != nil || s.Emit == nil {
		return err
	}
	return s.show(number)
}

// reachGoals notes any goals at a centre that has left the frontier.
func (s *Searcher) reachGoals(number int32) {
	n := &s.nodes[number]
	c := n.at.Cell()
	here := len(s.goals.In(sight.Span{Row: c.Row, First: c.Col, Last: c.Col}))
	if here > 0 && (s.end == none || n.length < s.nodes[s.end].length) {
		s.end = number
	}
	if s.Algorithm != route.BFS || n.parent == none {
		s.wanted = max(s.wanted-here, 0)
	} else {
		s.bound = min(s.bound, n.length)
	}
}

// look carries out one that has been started from a node, and puts its findings on the frontier.
func (s *Searcher) look(from int32, horizon int) error {
	if err := s.eye.Look(&s.pace, horizon); err != nil {
		return err
	}
	at, length := s.nodes[from].at, s.nodes[from].length
	s.eye.Effort += cornerEffort * int64(1+len(s.eye.Corners)+len(s.eye.Paused))
	for _, span := range s.eye.Spans {
		if s.nearest.wanted {
			if err := s.considerSpan(from, span); err != nil {
				return err
			}
			continue
		}
		for _, goal := range s.goals.In(span) {
			centre := sight.Centre(goal.Cell)
			s.offer(centre, from, length+at.Distance(centre))
		}
	}
	for _, corner := range s.eye.Corners {
		if sight.LeadsOn(s.eye.Open, corner, at.To(corner)) {
			s.offer(corner, from, length+at.Distance(corner))
		}
	}
	for i := 0; i < len(s.eye.Paused) && s.Algorithm == route.Fastest; i++ {
		b := &s.eye.Paused[i]
		if key := length + s.aims.Through(b); key <= s.bound && length+b.Depth() <= s.limit {
			s.queue.Push(key, uint32(s.beams.Add(b, from))<<1|1)
		}
	}
	return nil
}

// offer puts a point on the frontier, unless a line to it is known that is as short.
func (s *Searcher) offer(at sight.Point, parent int32, length float64) {
	key := length + s.estimate(at)
	if length > s.limit || key > s.bound {
		return
	}
	number, known := s.numbers[at]
	if !known {
		number = int32(len(s.nodes))
		s.numbers[at], s.nodes = number, append(s.nodes, node{at: at})
	} else if length >= s.nodes[number].length*Shorter {
		return
	}
	n := &s.nodes[number]
	if s.Algorithm == route.BFS {
		key, s.arrivals = s.arrivals, s.arrivals+1
	}
	if !n.waiting || s.Algorithm != route.BFS {
		s.queue.Push(key, uint32(number)<<1)
	}
	if !n.waiting {
		s.waiting++
	}
	n.length, n.parent, n.waiting = length, parent, true
	if s.Emit != nil {
		s.shown.Discovered = append(s.shown.Discovered, n.state())
	}
}

func (s *Searcher) estimate(at sight.Point) float64 {
	if s.Algorithm == route.Dijkstra || s.Algorithm == route.BFS {
		return 0
	}
	return s.aims.From(at)
}

func (n *node) state() route.State {
	return route.State{Cell: n.at.Cell(), Corner: n.at.IsCorner(), Cost: n.length}
}

func (s *Searcher) show(number int32) error {
	n, e := &s.nodes[number], &s.shown
	e.Step, e.ParentStep, e.FrontierSize, e.State, e.Estimate = int(n.step), 0, s.waiting, n.state(), s.estimate(n.at)
	if n.parent != none {
		e.ParentStep = int(s.nodes[n.parent].step)
	}
	return s.Emit(e)
}

func (s *Searcher) finish() {
	line := s.found.Points[:0]
	if s.nearest.wanted && s.end != none && s.nearest.at != s.nodes[s.end].at {
		line = append(line, s.nearest.at.InCells())
	}
	for number := s.end; number != none; number = s.nodes[number].parent {
		line = route.AppendPoint(line, s.nodes[number].at.InCells())
	}
	slices.Reverse(line)
	s.found.Points, s.found.Found, s.found.Partial = line, s.end != none && !s.nearest.wanted, s.end != none && s.nearest.wanted
}
