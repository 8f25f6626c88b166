package search

// sprint does what advance does, in the same order, for the case that takes most
// time: near moves, a compass estimate and nobody watching. It stops at the first
// state that needs more, or after n entries, and returns how many it took.
func (s *Searcher) sprint(n int) (taken int) {
	f, near, margin := s.frontier, s.near, s.margin
	for ; taken < n && f.Ready(); taken++ {
		p, index := s.states.locate(f.peek())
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
		s.expanded++

		moves := near.useful[marks%arrivals][p.legal[index]]
		f.makeRoom(8)
		cost, values := p.cost[index], p.values
		for inTile := moves & near.inTile[index]; inTile != 0; inTile &= inTile - 1 {
			step := &near.lowest[inTile]
			next := uint(index+int(step.dIndex)) % tileCells
			price := float64(step.price * near.weights[values[uint(index+int(step.dCharged))%tileCells]])
			if cost+float64(price*margin) >= p.cost[next] {
				continue
			}
			cost := cost + price
			if key := cost + s.estimate.across(int(p.rowGaps[next/tileSide]), int(p.colGaps[next%tileSide])); key <= s.keyLimit {
				p.cost[next], p.marks[next] = cost, p.marks[next]&^wayBack|step.marks
				f.link(f.listFor(key), key, p.first+uint32(next))
			}
		}
		if leaving := moves &^ near.inTile[index]; leaving != 0 {
			if s.offer(p, index, 0, leaving); s.states.err != nil {
				break
			}
		}
	}
	return taken
}

// readyForSprint gives a page what sprint reads.
func (s *Searcher) readyForSprint(p *page) {
	p.legal, p.values = &p.tile.legal[0], p.tile.values
	for i := range tileSide {
		rows, cols := s.estimate.gaps(p.tile.origin.Row+i, p.tile.origin.Col+i)
		p.rowGaps[i], p.colGaps[i] = int32(rows), int32(cols)
	}
}
