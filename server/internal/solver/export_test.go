package solver

import (
	"math"

	"example.com/gridpath/server/internal/route"
)

func (s *Session) ChargeSharedEnds(effort int64) { s.shared.charge(effort) }

func (s *Session) BuildCorners() { s.buildCornersFor(math.MaxInt64) }

// SolveInGraph asks any graph of corners that is up to date, however short the query.
func (s *Session) SolveInGraph(q *route.Query) (result route.Result, ok bool) {
	price, _ := s.linePrice(s.meter)
	g, stale := s.cornerGraph()
	if g == nil || stale {
		return result, false
	}
	s.query = route.Query{Start: q.Start, Goals: q.Goals, MaxCost: route.LongestLine(s.World(), q.MaxCost, price)}
	found, ok := s.searchGraph(g)
	return q.LineResult(s.World(), price, found), ok
}
