package solver

import (
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// A Field holds the cost between every cell and its cheapest origin.
type Field struct {
	found    *astar.Field
	world    *grid.World
	Expanded int
}

// Field finds one. Only withMoves does it choose among equally cheap paths.
func (s *Session) Field(origins []grid.Cell, toOrigins, withMoves bool, maxCost float64) (Field, error) {
	kind := s.fastestKind(!withMoves, toOrigins, 0)
	w, searcher := s.worldOf(kind).World, s.generalSearcher(kind, astar.Options{})
	found, err := searcher.Field(origins, s.maxCostIn(w, maxCost))
	return Field{found, w, searcher.Expanded()}, err
}

// maxCostIn converts a true bound for one of the solver's two worlds.
func (s *Session) maxCostIn(w *grid.World, maxCost float64) float64 {
	return (&route.Query{MaxCost: maxCost}).In(w, s.exact.World).MaxCost
}

// At returns a cell's cost, +Inf where no path counts, and the move that joins it to an
// origin, or the zero Offset.
func (f *Field) At(c grid.Cell) (cost float64, move grid.Offset) {
	cost, move = f.found.At(c)
	return f.world.TrueCost(cost), move
}

// Row is At for a whole row. It fills in whichever of the slices is not nil.
func (f *Field) Row(row int, costs []float64, moves []grid.Offset) {
	f.found.Row(row, costs, moves)
	f.world.ToTrueCosts(costs)
}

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
	if x := s.indexed; x != nil && x.hierarchy != nil && !x.stale() && planner.MatrixByHierarchy(s.survey().Map, len(sources), len(targets)) {
		expanded, err = s.lookUpMatrix(sources, targets, maxCost, costs)
	} else {
		expanded, err = s.searchMatrix(sources, targets, maxCost, costs)
	}
	return costs, expanded, err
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
func (s *Session) searchMatrix(sources, targets []grid.Cell, maxCost float64, costs []float64) (expanded int, err error) {
	backward := len(targets) < len(sources)
	origins, ends, originStride, endStride := sources, targets, len(targets), 1
	if backward {
		origins, ends, originStride, endStride = targets, sources, 1, len(targets)
	}
	searcher, line := s.generalSearcher(s.fastestKind(true, backward, 0), astar.Options{}), make([]float64, len(ends))
	for i, origin := range origins {
		if err := searcher.CostsFrom(origin, ends, maxCost, line); err != nil {
			return expanded, err
		}
		expanded += searcher.Expanded()
		s.count(searcher.Expanded())
		for j, cost := range line {
			costs[i*originStride+j*endStride] = cost
		}
		if err := s.meter.Check(); err != nil {
			return expanded, err
		}
	}
	return expanded, nil
}
