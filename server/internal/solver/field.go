package solver

import (
	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// A Field holds the cost between every cell and its cheapest origin.
type Field struct {
	found    engine.Field
	world    *grid.World
	Expanded int
}

// Field finds one. Only withMoves does it choose among equally cheap paths.
func (s *Session) Field(origins []grid.Cell, toOrigins, withMoves bool, maxCost float64) (Field, error) {
	w := s.worldOf(generalKind{exact: !withMoves}).World
	searcher := s.surveyor(planner.ChooseForField(w.Traits(), s.areaWithin(w.Width+w.Height, maxCost)), !withMoves, toOrigins)
	found, err := searcher.Field(origins, s.maxCostIn(w, maxCost))
	return Field{found, w, searcher.Expanded()}, err
}

// maxCostIn converts a true bound for one of the solver's two worlds.
func (s *Session) maxCostIn(w *grid.World, maxCost float64) float64 {
	return (&route.Query{MaxCost: maxCost}).In(w, s.exact.World).MaxCost
}

// At returns a cell's cost, +Inf where no path counts, and the move or link that joins it
// to an origin, if any.
func (f *Field) At(c grid.Cell) (cost float64, move route.Arrow) {
	cost, move = f.found.At(c)
	return f.world.TrueCost(cost), move
}

// Row is At for a whole row. It fills in whichever of the slices is not nil.
func (f *Field) Row(row int, costs []float64, moves []route.Arrow) {
	f.found.Row(row, costs, moves)
	f.world.ToTrueCosts(costs)
}
