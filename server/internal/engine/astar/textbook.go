package astar

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
)

// A named algorithm shows every move that it tries, as a textbook has it. But canonical moves
// alone reach each state at its least cost, and in time. So where those apply, only they fill the
// frontier, which is one way to order its ties. A trace keeps the textbook's table beside the
// search's own, in this layer, and the path is the one that that table would give.
const textbookLayer = 1

// shown returns the page that a trace describes a state by.
func (s *Searcher) shown(p *page) *page {
	if s.asTextbook {
		return s.states.pageOf(p.tile, textbookLayer)
	}
	return p
}

// showEveryMove records what an expansion discovers in the textbook's table.
func (s *Searcher) showEveryMove(p *page, index int) {
	for moves := s.states.legalIn(p.tile)[0][index]; moves != 0; moves &= moves - 1 {
		m := bits.TrailingZeros8(moves)
		to, next := s.beside(p, index, m, textbookLayer)
		step := &s.near.lowest[moves]
		if cost := p.cost[index] + step.price; p.cost[index]+step.bar < to.cost[next] && s.isWithinLimits(cost, cost+s.estimateAt(to.cell(next), 0)) {
			s.recorder.discover(s, to, next, s.describe(to, next, m, cost))
			to.cost[next], to.marks[next] = cost, step.marks
		}
	}
}

func (s *Searcher) beside(p *page, index, move, layer int) (*page, int) {
	row, col := index>>grid.TileShift+s.moves[move].dRow, index&grid.TileMask+s.moves[move].dCol
	return s.states.pageBeside(p.tile, row, col, layer), grid.IndexInTile(row, col)
}

// takeFirstParent points an expanded state back at whichever neighbour first offered it its cost.
// Canonical moves can all be made backwards.
func (s *Searcher) takeFirstParent(p *page, index int) {
	first := ^uint32(0)
	for moves := s.states.legalIn(p.tile)[0][index]; moves != 0; moves &= moves - 1 {
		m := bits.TrailingZeros8(moves)
		from, at := s.beside(p, index, m, 0)
		step := &s.near.lowest[moves]
		if s.states.err == nil && from.marks[at]&waiting == 0 && from.cost[at]+step.price <= p.cost[index]+(step.bar-step.price) && from.steps[at] < first {
			first, p.marks[index] = from.steps[at], p.marks[index]&^wayBack|mark(s.world.MoveAt(s.world.Moves[m].Times(-1)))
		}
	}
}
