package solver

import (
	"slices"

	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// lineMatrix is Matrix under any-angle rules.
func (s *Session) lineMatrix(sources, targets []grid.Cell, maxCost float64, costs []float64) (expanded int, err error) {
	price, err := s.linePrice(s.meter)
	if err != nil {
		return 0, err
	}
	shape := planner.Matrix{Sources: len(sources), Targets: len(targets), Area: s.searchArea(slices.Concat(sources, targets), maxCost)}
	if s.lineMatrixEngine(shape) == planner.ByPairs {
		return s.solvePairs(sources, targets, maxCost, costs)
	}
	// A line is as long from either end, but may only start on an occupied cell.
	lengths, backward := costs, len(targets) < len(sources) && !s.world.Traits().Any(grid.Occupied)
	if backward {
		if err := s.meter.Reserve(8 * int64(len(costs))); err != nil {
			return 0, err
		}
		defer s.meter.Release(8 * int64(len(costs)))
		sources, targets, lengths = targets, sources, make([]float64, len(costs))
	}
	expanded, err = s.lineLengths(shape, sources, targets, route.LongestLine(s.exact.World, maxCost, price), lengths)
	for i, length := range lengths {
		if grid.IsFinite(length) {
			length *= price
		}
		if backward {
			i = i%len(targets)*len(sources) + i/len(targets)
		}
		costs[i] = length
	}
	return expanded, err
}

func (s *Session) lineMatrixEngine(shape planner.Matrix) planner.Engine {
	g, stale := s.cornerGraph()
	if stale { // its lines would each need checking
		g = nil
	}
	return planner.ChooseForLineMatrix(s.survey().Map, engineOf(g), shape)
}

// lineLengths searches from each source, until a graph can take the rest. The first search shows
// whether they would repay building one.
func (s *Session) lineLengths(shape planner.Matrix, sources, targets []grid.Cell, limit float64, lengths []float64) (expanded int, err error) {
	for i, source := range sources {
		if g, _ := s.cornerGraph(); s.lineMatrixEngine(shape) != planner.AnyAngle {
			searcher, err := s.graphSearcher(g)
			if err != nil {
				return expanded, err
			}
			more, err := searcher.Matrix(sources[i:], targets, limit, lengths[i*len(targets):])
			return expanded + more, err
		}
		more, effort, err := s.coldSearcher(anyangle.Options{}).LengthsFrom(source, targets, limit, lengths[i*len(targets):][:len(targets)])
		s.countSight(effort)
		if expanded += more; err != nil {
			return expanded, err
		}
		// A source on a wall shows nothing, so the question comes up again, ever less often.
		if g, stale := s.cornerGraph(); i&(i+1) == 0 && (g == nil || stale) {
			s.buildCornersFor(effort * int64(len(sources)-1-i))
		}
	}
	return expanded, nil
}
