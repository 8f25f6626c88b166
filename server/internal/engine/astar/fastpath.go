package astar

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// advanceFast does what advance does, in the same order, for the case that takes most
// time: near moves, a compass estimate and nobody watching. It stops at the first
// state that needs more, or after n expansions, and returns how many it made.
func (s *Searcher) advanceFast(n int) (taken int) {
	f, near := s.frontier, s.near
	// Only a named algorithm must expand the states that lead nowhere.
	skipsDeadEnds := s.canonical && s.algorithm == route.Fastest
	for taken < n && f.Ready() {
		p, index := s.states.locate(f.Peek())
		marks := p.marks[index]
		if marks&waiting == 0 {
			f.Pop()
			continue
		}
		if marks&isGoal != 0 || p.legal == nil {
			break
		}
		f.Pop()
		p.marks[index] = marks &^ waiting
		if taken++; s.asTextbook {
			p.steps[index] = uint32(s.expanded + taken)
		}

		moves := near.useful[marks%arrivalKinds][p.legal[index]]
		if leaving := moves &^ near.inTile[index]; leaving != 0 {
			s.offer(p, index, 0, leaving)
			if s.states.err != nil {
				break
			}
		}
		f.MakeRoom(8)
		cost := p.cost[index]
		for moves &= near.inTile[index]; moves != 0; moves &= moves - 1 {
			step := &near.lowest[moves]
			next := uint(index+int(step.dIndex)) % grid.TileCells
			price, bar := step.price, step.bar
			if p.values != nil {
				charged := uint(index+int(step.dCharged)) % grid.TileCells
				weight := s.weights[p.values[charged]]
				if p.weights != nil {
					weight = p.weights[charged]
				}
				price = float64(price * weight)
				bar = float64(price * s.tolerance)
			}
			if cost+bar >= p.cost[next] {
				continue
			}
			marks := p.marks[next]&^wayBack | step.marks
			if skipsDeadEnds && near.useful[marks%arrivalKinds][p.legal[next]] == 0 && marks&isGoal == 0 {
				p.cost[next], p.marks[next] = cost+price, marks&^waiting
			} else if key := cost + price + s.estimate.Across(int(p.rowGaps[next/grid.TileSide]), int(p.colGaps[next%grid.TileSide])); key <= s.keyLimit {
				p.cost[next], p.marks[next] = cost+price, marks
				f.Link(f.ListFor(key), key, p.first+uint32(next))
			}
		}
	}
	s.expanded += taken
	return taken
}

// readyForFastPath gives a page what advanceFast reads.
func (s *Searcher) readyForFastPath(p *page) {
	p.legal, p.values, p.weights = &p.tile.legal[0], nil, p.tile.weights
	if !s.world.Uniform() {
		p.values = p.tile.values
	}
	for i := range grid.TileSide {
		rows, cols := s.estimate.Gaps(p.tile.origin.Row+i, p.tile.origin.Col+i)
		p.rowGaps[i], p.colGaps[i] = int32(rows), int32(cols)
	}
}
