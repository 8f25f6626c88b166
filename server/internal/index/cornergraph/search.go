package cornergraph

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// visits are what a search knows of the corners. Those with an older stamp it has not met.
type visits struct {
	byCorner []visit
	stamp    uint32
	// toHub is for fans instead. It has the bits of lengths, which are all +Inf between queries.
	toHub []uint64
}

type visit struct {
	length, estimate float64
	stamp            uint32
	parent           int32
	// The line came with this opening, and must leave by this side. That is closed once it has.
	opening int32
	side    uint32
	// exit is the length of the shortest line to a goal by way of one target, which may be this corner.
	exit   float64
	target int32
}

const closed = math.MaxUint32

func (g *Graph) visitsBytes() int64 {
	if g.hierarchy != nil {
		return 8 * int64(len(g.fans.first)/2)
	}
	return 48 * int64(len(g.corners))
}

func (g *Graph) takeVisits(meter work.Meter) (*visits, error) {
	select {
	case v := <-g.spare:
		return v, nil
	default:
	}
	if err := meter.Reserve(g.visitsBytes()); err != nil {
		return nil, err
	}
	g.issued.Add(1)
	if g.hierarchy != nil {
		return &visits{toHub: slices.Repeat([]uint64{unreached}, len(g.fans.first)/2)}, nil
	}
	return &visits{byCorner: make([]visit, len(g.corners))}, nil
}

func (g *Graph) keepVisits(v *visits) {
	select {
	case g.spare <- v:
	default:
	}
}

func (v *visits) forget() {
	if v.stamp++; v.stamp == 0 {
		clear(v.byCorner)
		v.stamp++
	}
}

func (v *visits) at(corner int32) *visit {
	at := &v.byCorner[corner]
	if at.stamp != v.stamp {
		at.stamp, at.length, at.estimate, at.exit = v.stamp, math.Inf(1), -1, math.Inf(1)
	}
	return at
}

func (s *Searcher) resetSearch() {
	s.forget()
	s.queue.Reset(anyangle.UsualRise, 0)
	s.beams.Clear()
	s.aims = s.aims[:0]
}

// The tags of beams.
const fromStart, fromGoal = 0, 1

// beginSearch starts a look around each end. Their beams then wait on the frontier, so those
// that lead away from the other end are seldom followed.
func (s *Searcher) beginSearch() error {
	if s.resetSearch(); len(s.goals) == 0 || !s.world.Open(s.start.Cell()) {
		return nil
	}
	s.aims.Set(s.goals)
	for _, goal := range s.goals {
		s.eye.Around(goal.Cell)
		if err := s.lookFromGoal(sight.Centre(goal.Cell), 0); err != nil {
			return err
		}
	}
	s.eye.Watched = s.goals.Rows() // the start's own row is seen at once
	s.eye.Around(s.start.Cell())
	return s.lookFromStart(sight.Stride)
}

func (s *Searcher) lookFromStart(horizon int) (err error) {
	s.eye.Watched = s.goals.Rows()
	s.sources, err = s.appendSightings(s.sources[:0], s.start, horizon)
	s.eye.Watched = sight.Rows{}
	s.goStraight()
	s.offerSources(false)
	for i := range s.eye.Paused {
		s.park(&s.eye.Paused[i], fromStart, s.aims.Through(&s.eye.Paused[i]))
	}
	return err
}

// lookFromGoal marks exits. Only a line's last edge can be dead, so those take in that one, and
// the search follows none.
func (s *Searcher) lookFromGoal(goal sight.Point, horizon int) (err error) {
	known := len(s.targets)
	s.targets, err = s.appendSightings(s.targets, goal, horizon)
	for i := known; i < len(s.targets); i++ {
		t := &s.targets[i]
		s.markExit(cornerOf(t.onward), t.length, i)
		came := opening(t.onward, t.steepness)
		if came < s.sides[t.onward].least {
			continue
		}
		s.edgesRead += int64(len(s.edgesOf(t.onward)))
		for _, e := range s.edgesOf(t.onward) {
			if opening(t.onward, e.steepness) <= came {
				s.markExit(cornerOf(e.onward), t.length+e.length, i)
			}
		}
	}
	for i := range s.eye.Paused {
		// Via errs low, so this lets a beam from the start go first that may see the goal.
		s.park(&s.eye.Paused[i], fromGoal, max(s.eye.Paused[i].Via(s.start), goal.Distance(s.start)))
	}
	return err
}

// park puts a beam on the frontier. The lowest bit of a state tells it from a corner.
func (s *Searcher) park(b *sight.Beam, tag int32, key float64) {
	if key < s.best {
		s.queue.Push(key, uint32(s.beams.Add(b, tag))<<1|1)
	}
}

func (s *Searcher) markExit(corner int32, length float64, target int) {
	if v := s.at(corner); length < v.exit {
		v.exit, v.target = length, int32(target)
		s.tryExit(v, corner)
	}
}

func (s *Searcher) tryExit(v *visit, corner int32) {
	if v.length+v.exit < s.best {
		s.best, s.last = v.length+v.exit, corner
	}
}

func (s *Searcher) offerSources(withDead bool) {
	for i := range s.sources {
		e := &s.sources[i].edge
		if v := s.at(cornerOf(e.onward)); e.length < v.length {
			s.improve(v, e, none, e.length, withDead)
		}
	}
}

// search runs for about a millisecond, and reports whether that ended it.
func (s *Searcher) search(withDead bool) (done bool, err error) {
	for effort := 0; effort < 1<<17 && err == nil; {
		if !s.queue.Ready() {
			return true, nil
		}
		key, state := s.queue.Pop()
		switch {
		case key >= s.best:
			return true, nil
		case state&1 == 0:
			effort += 8 + s.expand(int32(state>>1), withDead)
		default:
			effort, err = effort+128, s.resume(int32(state>>1))
		}
	}
	return false, err
}

func (s *Searcher) resume(beam int32) error {
	from, tag, horizon := s.beams.Resume(beam, &s.eye)
	if tag == fromStart {
		return s.lookFromStart(horizon)
	}
	return s.lookFromGoal(from, horizon)
}

// expand returns how many edges it read.
func (s *Searcher) expand(corner int32, withDead bool) int {
	from := &s.byCorner[corner]
	side, came, length := from.side, from.opening, from.length
	if side == closed {
		return 0
	}
	from.side = closed
	s.found.Expanded++
	edges := s.edges[s.sides[side].first:s.sides[side].dead]
	if withDead {
		edges = s.edgesOf(side)
	}
	for i := range edges {
		if e := &edges[i]; opening(side, e.steepness) <= came {
			if to := s.at(cornerOf(e.onward)); length+e.length < to.length*anyangle.Shorter {
				s.improve(to, e, corner, length+e.length, withDead)
			}
		}
	}
	s.edgesRead += int64(len(edges))
	return len(edges)
}

// improve takes a shorter line to the corner at the end of an edge.
func (s *Searcher) improve(v *visit, e *edge, parent int32, length float64, withDead bool) {
	corner, least := cornerOf(e.onward), s.sides[e.onward].leastLive
	v.length, v.parent, v.side, v.opening = length, parent, closed, opening(e.onward, e.steepness)
	s.tryExit(v, corner)
	if withDead {
		least = s.sides[e.onward].least
	}
	if v.opening < least {
		return
	}
	if v.estimate < 0 {
		v.estimate = s.aims.From(s.corners[corner].Point)
	}
	if key := length + v.estimate; key < s.best {
		v.side = e.onward
		s.queue.Push(key, uint32(corner)<<1)
	}
}

func (s *Searcher) traceBack() {
	t := &s.targets[s.byCorner[s.last].target]
	line := s.found.Points[:0]
	line = append(line, t.from.InCells())
	if corner := cornerOf(t.onward); corner != s.last {
		line = append(line, s.corners[corner].InCells())
	}
	for corner := s.last; corner != none; corner = s.byCorner[corner].parent {
		line = route.AppendPoint(line, s.corners[corner].InCells())
	}
	s.found.Found, s.found.Points = true, route.AppendPoint(line, s.start.InCells())
	slices.Reverse(s.found.Points)
}
