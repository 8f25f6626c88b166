package sweep

import "example.com/gridpath/server/internal/grid"

// A courseSet has a bit for each.
type courseSet uint64

const everyCourse courseSet = 1<<courses - 1

// anywhere has every cell of every row.
var anywhere = func() (rows [MostSpan]uint64) {
	for row := range rows {
		rows[row] = ^uint64(0)
	}
	return rows
}()

// pruneOnward spares a flood the steps that cannot gain after one down or up, as jump point search does.
//
// Going back to the row that was left never gains with four moves, since it ends where it began. On level
// ground of one weight it never does with eight that cut no corners either: the way along that row is open,
// and cheaper. There, a step along the new row gains only where it passes a wall in the old one. Elsewhere
// the same steps are open in another order, or a diagonal is.
func (p *Patch) pruneOnward(w *grid.World) {
	const uneven = grid.CutCorners | grid.Weighted | grid.Occupied | grid.Restricted | grid.ClimbCosts
	for i := range p.steps {
		p.steps[i].onward, p.steps[i].turns = everyCourse, &anywhere
	}
	t := w.Traits()
	if t.Any(grid.Hexagonal|grid.OtherMoves) || t.Any(grid.EightWay) && t.Any(uneven) {
		return
	}
	for c, back := range [...]course{down: up, up: down} {
		for _, s := range p.byCourse[c] {
			s.onward &^= 1 << back
			if t.Any(uneven) {
				continue
			}
			if s.turns = &p.turns[c]; s.DCol == 0 {
				p.findTurns(s)
			}
		}
	}
}

// findTurns marks the cells beside those that can be entered along a row, but not by a vertical step.
func (p *Patch) findTurns(vertical *step) {
	one, other := p.byCourse[along][0], p.byCourse[along][1]
	for left := max(-vertical.DRow, 0); left < p.span-max(vertical.DRow, 0); left++ {
		row := left + vertical.DRow
		pastWall := (one.enters[row] | other.enters[row]) &^ vertical.enters[left]
		vertical.turns[row] = pastWall<<1 | pastWall>>1
	}
}
