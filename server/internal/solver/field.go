package solver

import (
	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// A Field holds the cost between every cell and its cheapest origin.
type Field struct {
	found engine.Field
	// headed is the same field, if turns matter.
	headed   *astar.Field
	world    *grid.World
	Expanded int
}

// Field finds one, for an agent with a heading at the origins unless that is zero. Only withMoves
// does it choose among equally cheap paths.
func (s *Session) Field(origins []grid.Cell, heading grid.Offset, toOrigins, withMoves bool, maxCost float64) (Field, error) {
	w := s.worldOf(generalKind{exact: !withMoves}).World
	if w.Turns.Matter() {
		searcher := s.generalSearcher(s.fastestKind(!withMoves, toOrigins, 0), astar.Options{})
		found, err := searcher.FieldWithHeading(origins, heading, s.maxCostIn(w, maxCost))
		return Field{found, found, w, searcher.Expanded()}, err
	}
	searcher := s.surveyor(planner.ChooseForField(w.Traits(), s.areaWithin(w.Width+w.Height, maxCost)), !withMoves, toOrigins)
	found, err := searcher.Field(origins, s.maxCostIn(w, maxCost))
	return Field{found, nil, w, searcher.Expanded()}, err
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

// Facing returns the field for an agent that faces some way on every cell.
func (f Field) Facing(heading grid.Offset) Field {
	if f.headed != nil {
		f.found = f.headed.Facing(heading)
	}
	return f
}

// Bounds implements engine.Field.
func (f *Field) Bounds() grid.Rect { return f.found.Bounds() }

// Row implements engine.Field.
func (f *Field) Row(first grid.Cell, costs []float64, moves []route.Arrow) {
	f.found.Row(first, costs, moves)
	f.world.ToTrueCosts(costs)
}
