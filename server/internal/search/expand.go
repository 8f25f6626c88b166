package search

import (
	"math"
	"math/bits"
)

// expand offers a state's cost to each state one move on.
func (s *Searcher) expand(p *page, index int, marks mark) {
	index &= tileCells - 1 // spares the bounds checks
	from, near := p.tile, s.near
	if from.legal == nil {
		s.states.findLegalMoves(from)
	}
	if near == nil {
		for group := range from.legal {
			s.offer(p, index, 8*group, from.legal[group][index])
		}
		return
	}
	moves := from.legal[0][index]
	if back := marks & wayBack; back < 8 {
		moves = near.useful[back][moves]
	}
	if leaving := moves &^ near.inTile[index]; leaving != 0 {
		s.offer(p, index, 0, leaving)
		moves &^= leaving
	}
	// The rest is offer and discover, cut down to the case that takes most time.
	for rest := uint(moves); rest != 0; rest &= rest - 1 {
		m := bits.TrailingZeros(rest) & 7
		step := &near.steps[m]
		next := (index + step.dIndex) & (tileCells - 1)
		cost := p.cost[index] + step.price*s.weights[from.values[next]]
		if cost*s.margin >= p.cost[next] {
			continue
		}
		if !s.plain {
			s.discover(p, next, cost, m, mark(m))
		} else if key := cost + s.estimate.byCompass(from.origin.Row+next>>tileShift, from.origin.Col+next&tileMask); key <= s.keyLimit {
			p.cost[next], p.marks[next] = cost, p.marks[next]&^wayBack|waiting|mark(m)
			s.frontier.Push(key, p.first+uint32(next))
		}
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
		if cost += move.price * s.weights[charged]; cost*s.margin < to.cost[next] {
			s.discover(to, next, cost, m, mark(back))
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
