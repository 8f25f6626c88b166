package cornergraph

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// visits are what a search knows of the corners. Those with an older stamp it has not met.
type visits struct {
	byCorner []visit
	stamp    uint32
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

func (g *Graph) visitsBytes() int64 { return 48 * int64(len(g.corners)) }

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

// beginSearch marks the exits, and puts the sources on the frontier. Only a line's last edge can
// be dead, so the exits take in that one, and the search follows none.
func (s *Searcher) beginSearch() {
	s.forget()
	s.queue.Reset(anyangle.UsualRise, 0)
	if len(s.targets) == 0 {
		return
	}
	s.aims.Set(s.goals)
	for i := range s.targets {
		t := &s.targets[i]
		s.markExit(cornerOf(t.onward), t.length, i)
		came := opening(t.onward, t.steepness)
		for _, e := range s.edgesOf(t.onward) {
			if opening(t.onward, e.steepness) <= came {
				s.markExit(cornerOf(e.onward), t.length+e.length, i)
			}
		}
	}
	s.offerSources()
}

func (s *Searcher) markExit(corner int32, length float64, target int) {
	if v := s.at(corner); length < v.exit {
		v.exit, v.target = length, int32(target)
	}
}

func (s *Searcher) offerSources() {
	for i := range s.sources {
		e := &s.sources[i].edge
		s.improve(s.at(cornerOf(e.onward)), e, none, e.length)
	}
}

// search runs for about a millisecond, and reports whether that ended it.
func (s *Searcher) search(withDead bool) (done bool) {
	for effort := 0; effort < 1<<17; effort += 8 {
		if !s.queue.Ready() {
			return true
		}
		key, state := s.queue.Pop()
		if key >= s.best {
			return true
		}
		corner := int32(state)
		from := &s.byCorner[corner]
		side, came, length := from.side, from.opening, from.length
		if side == closed {
			continue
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
					s.improve(to, e, corner, length+e.length)
				}
			}
		}
		effort += len(edges)
	}
	return false
}

// improve takes a shorter line to the corner at the end of an edge.
func (s *Searcher) improve(v *visit, e *edge, parent int32, length float64) {
	corner := cornerOf(e.onward)
	v.length, v.parent, v.side, v.opening = length, parent, e.onward, opening(e.onward, e.steepness)
	if length+v.exit < s.best {
		s.best, s.last = length+v.exit, corner
	}
	if v.estimate < 0 {
		v.estimate = s.aims.From(s.corners[corner])
	}
	if key := length + v.estimate; key < s.best {
		s.queue.Push(key, uint32(corner))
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
