package astar

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
)

// A place is a cell of a tile. Its tile is nil if there was no memory for that.
type place struct {
	*tile
	index int
}

func (p place) cell() grid.Cell {
	return grid.Cell{Row: p.origin.Row + p.index>>grid.TileShift, Col: p.origin.Col + p.index&grid.TileMask}
}

// expandIrregular is expand for a world with any of the Irregular traits.
func (s *Searcher) expandIrregular(p *page, index int) {
	turns := s.turnsFrom(p.layer)
	for group := range p.tile.legal {
		for moves := p.tile.legal[group][index]; moves != 0; moves &= moves - 1 {
			if m := 8*group + bits.TrailingZeros8(moves); s.wholeRuns {
				s.offerRuns(p, index, m, turns[m])
			} else {
				s.offerStep(p, index, m, turns[m])
			}
		}
	}
	if p.tile.linked != nil && p.tile.linked[index>>grid.TileShift]>>(index&grid.TileMask)&1 != 0 && s.states.mayEndRun(p.layer) {
		s.offerLinks(p, index)
	}
}

// turnsFrom returns the price of turning into each move from a layer.
func (s *Searcher) turnsFrom(layer int) []float64 {
	switch layer {
	case s.states.originLayer:
		return s.startTurns
	case s.states.linkLayer:
		return freeTurns[:]
	}
	return s.world.TurnPrices(layer / s.states.runs)
}

var freeTurns [128]float64

func (s *Searcher) offerStep(p *page, index, m int, turn float64) {
	cost, layer, back := p.cost[index], 0, m
	if s.turnsMatter {
		last, run := s.states.runIn(p.layer)
		if run == 0 || grid.IsTurn(s.world.Moves[last].Offset, s.world.Moves[m].Offset) {
			if !s.states.mayEndRun(p.layer) {
				return
			}
			run = 0
		}
		cost, layer, back = cost+turn, s.states.layerOf(m, run+1), p.layer
		if run > 0 && run == s.world.Turns.MaxRun || !grid.IsFinite(cost) {
			return
		}
	}
	to, price := s.step(place{p.tile, index}, m)
	if next := s.states.pageOf(to.tile, layer); cost+float64(price*s.tolerance) < next.cost[to.index] {
		s.discover(next, to.index, cost+price, m, mark(back), cost+price == cost)
	}
}

// step makes a legal move, and returns its price.
func (s *Searcher) step(from place, m int) (to place, price float64) {
	move := &s.moves[m]
	stride := move.strides[from.index>>s.parityShift&1]
	if row, col := from.index>>grid.TileShift+stride.DRow, from.index&grid.TileMask+stride.DCol; uint(row) < from.rows && uint(col) < from.cols {
		to = place{from.tile, row<<grid.TileShift | col}
	} else {
		to = s.states.placeBeside(from.tile, row, col)
	}
	if to.tile == nil {
		return to, 0
	}
	price = s.groundPrice(move, from.weights[from.index], to.weights[to.index])
	if from.heights != nil {
		price += s.world.Climb.Price(s.riseSign * (to.heights[to.index] - from.heights[from.index]))
	}
	return to, price
}

func (s *Searcher) groundPrice(m *move, fromWeight, toWeight float64) float64 {
	return float64(m.price * (float64(s.fromShare*fromWeight) + float64(s.toShare*toWeight)))
}

// A linkArrival is the way back from a state that a link led to.
type linkArrival struct{ link, layer int32 }

func (s *Searcher) offerLinks(p *page, index int) {
	cost := p.cost[index]
	for _, link := range s.world.LinksFrom(p.cell(index), 1) {
		price, at := s.world.LinkPrice(int(link)), s.world.Links[link].To
		if !grid.IsFinite(price) {
			continue
		}
		to, next := s.states.pageAt(at, s.states.linkLayer), grid.IndexInTile(at.Row, at.Col)
		if cost+float64(price*s.tolerance) < to.cost[next] && s.discover(to, next, cost+price, len(s.moves)+int(link), byLink, false) {
			s.linkArrivals[to.first+uint32(next)] = linkArrival{link, int32(p.layer)}
		}
	}
}
