package solver

import (
	"math"

	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
)

func (s *Session) ChargeSharedEnds(effort int64) { s.shared.charge(effort) }

// BuildCorners builds a batch's graph and, given room for labels, contracts it however small it is.
func (s *Session) BuildCorners(labelBytes int64) error {
	if s.buildCornersFor(math.MaxInt64); labelBytes == 0 || s.corners.Load() == nil {
		return nil
	}
	return s.corners.Load().Contract(s.meter, ch.Limits{Work: 1e9, LabelBytes: labelBytes, Bytes: 1e9})
}

// SolveInGraph asks any graph of corners that is up to date, however short the query.
func (s *Session) SolveInGraph(q *route.Query) (result route.Result, ok bool) {
	price, _ := s.linePrice(s.meter)
	g, stale := s.cornerGraph()
	if g == nil || stale {
		return result, false
	}
	s.query = route.Query{Start: q.Start, Goals: q.Goals, MaxCost: route.LongestLine(s.World(), q.MaxCost, price)}
	found, err := s.searchGraph(g)
	return q.LineResult(s.World(), price, found), err == nil
}
