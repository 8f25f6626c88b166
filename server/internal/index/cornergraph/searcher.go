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
	reaches                  []reach
	ascent, descent          []trail

	*visits
	queue *bucket.Queue
	beams sight.Parked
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
	if s.visits, err = g.takeVisits(&s.account); err == nil && g.hierarchy != nil {
		s.query, err = g.hierarchy.NewQuery(&s.account)
	} else if err == nil {
		s.queue = bucket.NewQueue()
	}
	if err != nil {
		s.account.Close()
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
	}
	s.keepVisits(s.visits)
	s.account.Close()
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) (err error) {
	s.found, s.best, s.last = route.Route{Points: s.found.Points[:0]}, math.Nextafter(q.MaxCost, math.Inf(1)), none
	s.start, s.targets = sight.Centre(q.Start), s.targets[:0]
	s.goals.Set(q.Goals, s.world.Open)
	if s.query != nil {
		err = s.lookUp()
	} else {
		err = s.beginSearch()
	}
	return cmp.Or(err, s.account.Cover(s.bytes()))
}

// lookAround finds the sources, and the spans in the rows of the goals.
func (s *Searcher) lookAround(start grid.Cell) (err error) {
	s.start, s.eye.Watched, s.eye.Spans = sight.Centre(start), s.goals.Rows(), s.eye.Spans[:0]
	s.sources, err = s.appendAllInSight(s.sources[:0], start)
	s.eye.Watched = sight.Rows{}
	return err
}

// goStraight takes the line to any goal that the start has just seen.
func (s *Searcher) goStraight() {
	for _, span := range s.eye.Spans {
		for _, goal := range s.goals.In(span) {
			centre := sight.Centre(goal.Cell)
			if length := s.start.Distance(centre); length < s.best {
				s.best, s.last, s.found.Found, s.found.Points = length, none, true, append(s.found.Points[:0], s.start.InCells())
				if centre != s.start {
					s.found.Points = append(s.found.Points, centre.InCells())
				}
			}
		}
	}
}

// appendAllInSight appends the edges from a cell, of which a wall has none.
func (s *Searcher) appendAllInSight(sightings []sighting, c grid.Cell) ([]sighting, error) {
	if !s.world.Open(c) {
		return sightings, nil
	}
	s.eye.Around(c)
	return s.appendSightings(sightings, sight.Centre(c), int(min(s.best+1, sight.Anywhere)))
}

// appendSightings carries out a look that has been started from a centre.
func (s *Searcher) appendSightings(sightings []sighting, from sight.Point, horizon int) ([]sighting, error) {
	if err := s.eye.Look(&s.pace, horizon); err != nil {
		return sightings, err
	}
	for _, corner := range s.eye.Corners {
		heading := from.To(corner)
		if onward, leadsOn := s.graze(s.numbers.Of(corner.Cell()), heading); leadsOn {
			sightings = append(sightings, sighting{edge{from.Distance(corner), onward, steepnessOf(heading)}, from})
		}
	}
	return sightings, s.pace.Spend(sight.StepNanos * (4 + len(s.eye.Corners)))
}

func (s *Searcher) bytes() int64 {
	bytes := s.eye.Bytes() + int64(sightingBytes*(cap(s.sources)+cap(s.targets))+16*(cap(s.sourceLinks)+cap(s.targetLinks)+cap(s.reaches)+cap(s.ascent)+cap(s.descent))+
		route.LegBytes*cap(s.legs)+route.PointBytes*cap(s.found.Points)+sight.TargetBytes*cap(s.goals))
	if s.queue != nil {
		bytes += s.queue.Bytes() + s.beams.Bytes()
	}
	return bytes
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	if s.query != nil {
		return true, nil
	}
	if done, err = s.search(false); done && s.last != none {
		s.traceBack()
	}
	return done, cmp.Or(err, s.account.Cover(s.bytes()))
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }
