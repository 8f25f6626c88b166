package cornergraph

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Searcher is an engine.Searcher whose costs are lengths, and whose routes are Points.
type Searcher struct {
	*Graph
	account work.Account
	pace    work.Pacer
	eye     sight.Eye
	start   sight.Point
	goals   sight.Targets
	// sources are the corners that the start sees, and targets those that the goals do.
	sources, targets []sighting
	// best is the length of the shortest line so far, or else just over the limit.
	best  float64
	found route.Route

	// A graph has a hierarchy to query, or else is searched.
	query                    *ch.Query
	sourceLinks, targetLinks []ch.Link
	legs                     []route.Leg

	*visits
	queue *bucket.Queue
	aims  anyangle.Aims
	// last is the corner where the best line takes its exit, or none.
	last int32
}

// A sighting is the edge from the centre of a cell to a corner.
type sighting struct {
	edge
	from sight.Point
}

const sightingBytes, none = 24, -1

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (g *Graph) NewSearcher(meter work.Meter) (s *Searcher, err error) {
	s = &Searcher{Graph: g, account: work.Account{Meter: meter}, pace: work.Pace(meter), eye: sight.Eye{Open: g.world.OpenCells, Width: g.world.Width}}
	if g.hierarchy != nil {
		s.query, err = g.hierarchy.NewQuery(&s.account)
	} else if s.visits, err = g.takeVisits(&s.account); err == nil {
		s.queue = bucket.NewQueue()
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Close implements engine.Searcher.
func (s *Searcher) Close() {
	if s.query != nil {
		s.query.Close()
	} else {
		s.queue.Recycle()
		s.keepVisits(s.visits)
	}
	s.account.Close()
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) (err error) {
	s.found, s.best, s.last = route.Route{Points: s.found.Points[:0]}, math.Nextafter(q.MaxCost, math.Inf(1)), none
	s.goals.Set(q.Goals, s.world.Open)
	if err := s.lookFrom(q.Start); err != nil {
		return err
	}
	for _, span := range s.eye.Spans {
		for _, goal := range s.goals.In(span) {
			s.goStraight(sight.Centre(goal.Cell))
		}
	}
	s.targets, s.eye.Watched = s.targets[:0], sight.Rows{}
	for _, goal := range s.goals {
		if centre := sight.Centre(goal.Cell); s.start.Distance(centre) < s.best && len(s.sources) > 0 {
			if s.targets, err = s.appendSightings(s.targets, goal.Cell); err != nil {
				return err
			}
		}
	}
	if s.query != nil {
		s.lookUp()
	} else {
		s.beginSearch()
	}
	return s.account.Cover(s.bytes())
}

// lookFrom finds the sources, and the spans in the rows of the goals.
func (s *Searcher) lookFrom(start grid.Cell) (err error) {
	s.start, s.eye.Watched, s.eye.Spans = sight.Centre(start), s.goals.Rows(), s.eye.Spans[:0]
	s.sources, err = s.appendSightings(s.sources[:0], start)
	return err
}

func (s *Searcher) goStraight(goal sight.Point) {
	if length := s.start.Distance(goal); length < s.best {
		s.best, s.found.Found, s.found.Points = length, true, append(s.found.Points[:0], s.start.InCells())
		if goal != s.start {
			s.found.Points = append(s.found.Points, goal.InCells())
		}
	}
}

// appendSightings appends the edges from a cell, of which a wall has none.
func (s *Searcher) appendSightings(sightings []sighting, c grid.Cell) ([]sighting, error) {
	if !s.world.Open(c) {
		return sightings, nil
	}
	from := sight.Centre(c)
	s.eye.Around(c)
	err := s.eye.Look(&s.pace, int(min(s.best+1, sight.Anywhere)))
	for _, corner := range s.eye.Corners {
		heading := from.To(corner)
		sightings = append(sightings, sighting{edge{from.Distance(corner), s.sideTowards(corner, heading), steepnessOf(heading)}, from})
	}
	return sightings, cmp.Or(err, s.pace.Spend(sight.StepNanos*(16+len(s.eye.Corners))))
}

func (s *Searcher) bytes() int64 {
	bytes := s.eye.Bytes() + int64(sightingBytes*(cap(s.sources)+cap(s.targets))+16*(cap(s.sourceLinks)+cap(s.targetLinks))+
		route.LegBytes*cap(s.legs)+route.PointBytes*cap(s.found.Points)+sight.TargetBytes*cap(s.goals))
	if s.queue != nil {
		bytes += s.queue.Bytes()
	}
	return bytes
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	if s.query != nil {
		return true, nil
	}
	if done = s.search(false); done && s.last != none {
		s.traceBack()
	}
	return done, s.account.Cover(s.bytes())
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }
