package solver

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// Matrix returns the cost from each source to each target, source by source, with
// +Inf where no path counts.
func (s *Session) Matrix(sources, targets []grid.Cell, maxCost float64) (costs []float64, expanded int, err error) {
	if err := s.meter.Reserve(8 * int64(len(sources)*len(targets)+len(sources)+len(targets))); err != nil {
		return nil, 0, err
	}
	costs = make([]float64, len(sources)*len(targets))
	if err := s.takeIndex(); err != nil {
		return nil, 0, err
	}
	if s.world.AnyAngle {
		expanded, err = s.lineMatrix(sources, targets, maxCost, costs)
		return costs, expanded, err
	}
	ready := s.indexed.engines()
	if ready != 0 && s.indexed.stale() { // a hierarchy's paths would each need checking
		ready &= planner.Overlay.Set()
	}
	matrix := planner.Matrix{Sources: len(sources), Targets: len(targets), Area: s.searchArea(slices.Concat(sources, targets), maxCost)}
	switch e := planner.ChooseForMatrix(s.survey().Map, s.world.Traits(), ready, matrix); {
	case e.IsHierarchy():
		expanded, err = s.lookUpMatrix(sources, targets, maxCost, costs)
	case e == planner.ByPairs:
		expanded, err = s.solvePairs(sources, targets, maxCost, costs)
	default:
		expanded, err = s.searchMatrix(e, sources, targets, maxCost, costs)
	}
	return costs, expanded, err
}

// searchArea returns about how many cells a search covers to get from one of some cells to the rest.
func (s *Session) searchArea(cells []grid.Cell, maxCost float64) int {
	apart := 0
	for _, c := range cells {
		apart = max(apart, cells[0].To(c).Reach())
	}
	return s.areaWithin(apart, maxCost)
}

// areaWithin returns how many cells lie within some steps of one, and a bound on the cost.
func (s *Session) areaWithin(steps int, maxCost float64) int {
	side := 1 + 2*int(s.affordable(steps, s.maxCostIn(s.world.World, maxCost)))
	return min(side, s.world.Width) * min(side, s.world.Height)
}

func (s *Session) solvePairs(sources, targets []grid.Cell, maxCost float64, costs []float64) (expanded int, err error) {
	for i := 0; i < len(costs) && err == nil; i++ {
		var result route.Result
		result, err = s.Solve(&route.Query{Start: sources[i/len(targets)], Goals: targets[i%len(targets):][:1], MaxCost: maxCost}, route.Fastest)
		costs[i], expanded, err = math.Inf(1), expanded+result.Expanded, cmp.Or(err, s.meter.Check())
		if result.HasPath {
			costs[i] = result.Cost
		}
	}
	return expanded, err
}

func (s *Session) lookUpMatrix(sources, targets []grid.Cell, maxCost float64, costs []float64) (expanded int, err error) {
	searcher, err := s.hierarchySearcher()
	if err != nil {
		return 0, err
	}
	w := s.world.World
	err = searcher.Matrix(sources, targets, (&route.Query{MaxCost: s.maxCostIn(w, maxCost)}).Limit(w), costs)
	w.ToTrueCosts(costs)
	return searcher.Route().Expanded, err
}

// searchMatrix searches from whichever side has fewer cells.
func (s *Session) searchMatrix(e planner.Engine, sources, targets []grid.Cell, maxCost float64, costs []float64) (expanded int, err error) {
	backward := len(targets) < len(sources)
	origins, ends, originStride, endStride := sources, targets, len(targets), 1
	if backward {
		origins, ends, originStride, endStride = targets, sources, 1, len(targets)
	}
	surveyor, line := s.surveyor(e, true, backward), make([]float64, len(ends))
	for i := 0; i < len(origins) && err == nil; i++ {
		err = cmp.Or(surveyor.CostsFrom(origins[i], ends, maxCost, line), s.meter.Check())
		expanded += surveyor.Expanded()
		s.count(surveyor.Expanded())
		for j, cost := range line {
			costs[i*originStride+j*endStride] = cost
		}
	}
	return expanded, err
}
