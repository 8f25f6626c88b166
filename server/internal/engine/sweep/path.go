package sweep

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// cheapestCopy returns a cell's cost, and the move that made it so in one of its patches, if any did.
func (s *Searcher) cheapestCopy(c grid.Cell) (cost float64, move int) {
	tile, at := s.owner(c)
	if v := s.visited(tile); v != nil && int(min(at.Row, at.Col)) >= s.band { // most have only one
		return v.Cost(at), v.Arrival(at)
	}
	cost, move = math.Inf(1), NoMove
	for tile, at := range s.copies(c) {
		if v := s.visited(tile); v != nil && (v.Cost(at) < cost || v.Cost(at) == cost && move == NoMove) {
			cost, move = v.Cost(at), v.Arrival(at)
		}
	}
	return cost, move
}

// arrival returns a cell's cost and the move that reached it, or NoMove for an origin. Links are
// numbered after the moves.
func (s *Searcher) arrival(c grid.Cell) (cost float64, move int) {
	cost, move = s.cheapestCopy(c)
	if move != NoMove {
		return cost, move
	}
	if jump, jumped := s.jumps[c]; jumped {
		return cost, jump
	}
	return cost, NoMove
}

func (s *Searcher) pathTo(legs []route.Leg, at grid.Cell) []route.Leg {
	w := s.world
	for _, move := s.arrival(at); move != NoMove; _, move = s.arrival(at) {
		if link := move - len(w.Moves); link >= 0 {
			legs, at = append(legs, route.LinkLeg(w, link)), w.Links[link].From
		} else {
			legs, at = route.AppendLeg(legs, w.Moves[move].Offset, 1), w.Step(at, w.Moves[move].Times(-1))
		}
	}
	slices.Reverse(legs)
	return legs
}
