package cornergraph

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/work"
)

// Matrix fills in the length from each source to each target, source by source, with +Inf where
// no line is within a limit.
func (s *Searcher) Matrix(sources, targets []grid.Cell, limit float64, lengths []float64) (expanded int, err error) {
	account := &work.Account{Meter: s.account.Meter}
	defer account.Close()
	s.best, s.found.Expanded = math.Nextafter(limit, math.Inf(1)), 0
	if s.query != nil {
		s.query.Visited = 0
		defer func() { expanded = s.query.Visited }()
	}
	ends, err := s.prepareEnds(account, targets)
	if ends.buckets != nil {
		defer ends.buckets.Close()
	}
	for i := 0; i < len(sources) && err == nil; i++ {
		row := lengths[i*len(targets):][:len(targets)]
		err = cmp.Or(s.lookAround(sources[i]), s.fillRow(ends, row), s.account.Cover(s.bytes()))
		for _, span := range s.eye.Spans {
			for _, target := range s.goals.In(span) {
				row[target.Index] = s.start.Distance(sight.Centre(target.Cell))
			}
		}
		for j, length := range row {
			if length > limit {
				row[j] = math.Inf(1)
			}
		}
	}
	return s.found.Expanded, err
}

// matrixEnds has the corners that each target sees or, in a hierarchy, the searches from them.
type matrixEnds struct {
	links   [][]ch.Link
	buckets *ch.Buckets
	// order has the targets as the buckets keep them.
	order []int
}

func (s *Searcher) prepareEnds(account *work.Account, targets []grid.Cell) (ends matrixEnds, err error) {
	if err := account.Reserve((2*sight.TargetBytes + 96) * int64(len(targets))); err != nil {
		return ends, err
	}
	s.goals.Set(targets, s.world.Open)
	if s.query != nil {
		ends.order = ch.ZOrder(targets)
		ends.buckets, err = s.query.NewBuckets(account, true, len(targets), func(k int) ([]ch.Link, error) { return s.linksOf(targets[ends.order[k]]) })
		return ends, err
	}
	for _, target := range targets {
		links, err := s.linksOf(target)
		if err := cmp.Or(err, account.Reserve(16*int64(len(links)))); err != nil {
			return ends, err
		}
		ends.links = append(ends.links, links)
	}
	return ends, nil
}

// About how many nanoseconds it takes to look around an end of a matrix.
const endNanos = 1 << 16

// linksOf returns the corners that a target sees.
func (s *Searcher) linksOf(target grid.Cell) (links []ch.Link, err error) {
	if s.targets, err = s.appendAllInSight(s.targets[:0], target); err != nil {
		return nil, err
	}
	return appendLinks(make([]ch.Link, 0, len(s.targets)), s.targets), s.pace.Spend(endNanos)
}

// fillRow finds the lines from the sources that pass some corner.
func (s *Searcher) fillRow(ends matrixEnds, row []float64) error {
	if ends.buckets != nil {
		s.sourceLinks = appendLinks(s.sourceLinks[:0], s.sources)
		line, err := ends.buckets.Costs(s.sourceLinks)
		for k, length := range line {
			row[ends.order[k]] = length
		}
		return cmp.Or(err, s.pace.Spend(endNanos))
	}
	s.resetSearch()
	s.offerSources(true)
	for done := false; !done; {
		done, _ = s.search(true) // only a beam can fail, and none waits
		if err := s.account.Checkpoint(s.bytes()); err != nil {
			return err
		}
	}
	for j, links := range ends.links {
		row[j] = math.Inf(1)
		for _, l := range links {
			row[j] = min(row[j], s.at(l.Node).length+l.Cost)
		}
		if err := s.pace.Spend(4 + 4*len(links)); err != nil {
			return err
		}
	}
	return nil
}
