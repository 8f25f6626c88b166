package ch

import (
	"cmp"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Matrix fills in the cost from each source to each target, source by source, with
// +Inf where there is no path within limit. The side with fewer cells is kept in buckets.
func (s *Searcher) Matrix(sources, targets []grid.Cell, limit float64, costs []float64) error {
	account := &work.Account{Meter: s.meter.Meter}
	defer account.Close()
	keepTargets := len(targets) <= len(sources)
	fewer, more, fewerStride, moreStride := sources, targets, len(targets), 1
	if keepTargets {
		fewer, more, fewerStride, moreStride = targets, sources, 1, len(targets)
	}
	const placeBytes, cellBytes = 8, 16
	if err := account.Reserve(int64(placeBytes*len(more) + (placeBytes+cellBytes)*len(fewer))); err != nil {
		return err
	}
	places, kept := ZOrder(fewer), make([]grid.Cell, len(fewer))
	for k, place := range places {
		kept[k] = fewer[place]
	}
	bypasses, err := s.Network.NewBypasses(account, kept)
	if err != nil {
		return err
	}
	s.query.Visited = 0
	buckets, err := s.query.NewBuckets(account, keepTargets, len(kept), func(k int) ([]Link, error) { return s.ends(kept[k]), nil })
	if err != nil {
		return err
	}
	defer buckets.Close()
	pace := work.Pace(account)
	for _, i := range ZOrder(more) { // Near cells read the same buckets, which stay in the cache.
		ends, effort := s.ends(more[i]), 2*len(kept)
		line, err := buckets.Costs(ends)
		if s.World.Open(more[i]) {
			effort += bypasses.Lower(more[i], ends, line)
		}
		if err := cmp.Or(err, pace.Spend(effort)); err != nil {
			return err
		}
		for k, cost := range line {
			if cost > limit {
				cost = unreached
			}
			costs[i*moreStride+places[k]*fewerStride] = cost
		}
	}
	return nil
}

// ends returns a cell's Ends, of which a wall has none, until the next call.
func (s *Searcher) ends(c grid.Cell) []Link {
	s.sources = s.sources[:0]
	if s.World.Open(c) {
		s.sources = s.Network.Ends(s.sources, c)
	}
	return s.sources
}

// ZOrder returns the places of some cells along Morton's curve, which keeps near ones together.
func ZOrder(cells []grid.Cell) []int {
	places := make([]int, len(cells))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(i, j int) int {
		a, b := cells[i], cells[j]
		// The coordinate with the highest bit that differs decides.
		if rows, cols := a.Row^b.Row, a.Col^b.Col; rows < cols && rows < rows^cols {
			return a.Col - b.Col
		}
		return a.Row - b.Row
	})
	return places
}
