package astar

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// expand offers a state's cost to each state one move on.
func (s *Searcher) expand(p *page, index int) {
	if p.tile.legal == nil {
		s.states.findLegalMoves(p.tile)
	}
	if s.irregular {
		s.expandIrregular(p, index)
		return
	}
	if s.near != nil { // in the order that the fast path keeps
		if s.fast && p.legal == nil {
			s.readyForFastPath(p)
		}
		moves := s.near.useful[p.marks[index]%arrivalKinds][p.tile.legal[0][index]]
		first := ^s.near.inTile[index]
		if s.algorithm == route.BFS { // it goes on from its first move, and not its last
			first = s.near.straightest
		}
		s.offer(p, index, 0, moves&first)
		s.offer(p, index, 0, moves&^first)
		return
	}
	for group := range p.tile.legal {
		s.offer(p, index, 8*group, p.tile.legal[group][index])
	}
}

// offer tries a set of moves from a state. Bit i stands for move first+i.
func (s *Searcher) offer(p *page, index, first int, moves uint8) {
	from := p.tile
	turns := s.startTurns
	if s.turnsMatter && p.layer < len(s.moves) {
		turns = s.world.TurnPrices(p.layer)
	}
	for ; moves != 0; moves &= moves - 1 {
		m := first + bits.TrailingZeros8(moves)
		move := &s.moves[m]
		row, col := index>>grid.TileShift+move.dRow, index&grid.TileMask+move.dCol
		to, next, back, cost := p, grid.IndexInTile(row, col), m, p.cost[index]
		if s.turnsMatter {
			cost += turns[m]
			if !grid.IsFinite(cost) {
				continue
			}
			to, back = s.states.pageBeside(from, row, col, m), p.layer
		} else if uint(row|col) >= grid.TileSide {
			to = s.states.pageBeside(from, row, col, 0)
		}
		charged, at := to.tile, next
		if s.world.Backward {
			charged, at = from, index
		}
		if price := float64(move.price * charged.weight(at, &s.weights)); cost+float64(price*s.tolerance) < to.cost[next] {
			s.discover(to, next, cost+price, m, mark(back), cost+price == p.cost[index])
		}
	}
}

// estimateAt bounds the cost from a cell's state in a layer to a goal.
func (s *Searcher) estimateAt(at grid.Cell, layer int) float64 {
	estimate := s.estimate.Estimate(at.Row, at.Col)
	if s.guide != nil {
		estimate = max(estimate, s.guide.Estimate(at))
	}
	if s.boundsTurns && layer < s.states.originLayer {
		move, _ := s.states.runIn(layer)
		estimate += s.turnBound.Estimate(move, s.world.Layout.Between(at, s.goals[0]))
	}
	return estimate
}

func (p *plan) isWithinLimits(cost, key float64) bool {
	return cost <= p.costLimit && key <= p.keyLimit
}

// discover puts a state on the frontier at a new, lower cost, unless that is past a limit. Links
// are numbered after the moves.
func (s *Searcher) discover(p *page, index int, cost float64, move int, back mark, free bool) (kept bool) {
	at := p.cell(index)
	key := cost + s.estimateAt(at, p.layer)
	if !s.isWithinLimits(cost, key) {
		return false
	}
	if s.recorder != nil && !s.asTextbook {
		s.recorder.discover(s, p, index, s.describe(p, index, move, cost))
	}
	p.cost[index], p.marks[index] = cost, p.marks[index]&^wayBack|waiting|back
	// Taking the newest first would snake all over free ground.
	if state := p.first + uint32(index); s.algorithm == route.BFS || free && key <= s.frontier.Level() {
		s.fifo.Push(key, state)
	} else {
		s.frontier.Push(key, state)
	}
	return true
}
