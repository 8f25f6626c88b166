package search

import (
	"math"
	"math/bits"
)

// expand offers a state's cost to each state one move on.
func (s *Searcher) expand(p *page, index int) {
	if p.tile.legal == nil {
		s.states.findLegalMoves(p.tile)
	}
	if s.near != nil { // in the order that sprint keeps
		if s.plain && p.legal == nil {
			s.readyForSprint(p)
		}
		moves := s.near.useful[p.marks[index]%arrivals][p.tile.legal[0][index]]
		s.offer(p, index, 0, moves&^s.near.inTile[index])
		s.offer(p, index, 0, moves&s.near.inTile[index])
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
		row, col := index>>tileShift+move.dRow, index&tileMask+move.dCol
		to, next, back, cost := p, indexOf(row, col), m, p.cost[index]
		if s.turnsMatter {
			if cost += turns[m]; cost > math.MaxFloat64 {
				continue
			}
			to, back = s.states.pageBeside(from, row, col, m), p.layer
		} else if uint(row|col) >= tileSide {
			to = s.states.pageBeside(from, row, col, 0)
		}
		charged := to.tile.values[next]
		if s.world.Backward {
			charged = from.values[index]
		}
		if price := float64(move.price * s.weights[charged]); cost+float64(price*s.margin) < to.cost[next] {
			s.discover(to, next, cost+price, m, mark(back))
		}
	}
}

// discover puts a state on the frontier at a new, lower cost.
func (s *Searcher) discover(p *page, index int, cost float64, move int, back mark) {
	at := p.cell(index)
	key := cost + s.estimate.Estimate(at.Row, at.Col)
	if s.guide != nil {
		key = max(key, cost+s.guide.Estimate(at, move))
	}
	if cost > s.costLimit || key > s.keyLimit {
		return
	}
	if s.recorder != nil {
		s.recorder.discover(p, index, Discovery{at, move, cost})
	}
	p.cost[index], p.marks[index] = cost, p.marks[index]&^wayBack|waiting|back
	if state := p.first + uint32(index); s.algorithm == BFS {
		s.fifo.push(key, state)
	} else {
		s.frontier.Push(key, state)
	}
}
