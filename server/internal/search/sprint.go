package search

// sprint does what advance does, in the same order, for the case that takes most
// time: near moves, a compass estimate and nobody watching. It stops at the first
// state that needs more, or after n expansions, and returns how many it made.
func (s *Searcher) sprint(n int) (taken int) {
	f, near := s.frontier, s.near
	for taken < n && f.Ready() {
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
		taken++

		moves := near.useful[marks%arrivals][p.legal[index]]
		if leaving := moves &^ near.inTile[index]; leaving != 0 {
			if s.offer(p, index, 0, leaving); s.states.err != nil {
				break
			}
		}
		f.makeRoom(8)
		cost := p.cost[index]
		for moves &= near.inTile[index]; moves != 0; moves &= moves - 1 {
			step := &near.lowest[moves]
			next := uint(index+int(step.dIndex)) % tileCells
			price, bar := step.price, step.bar
			if p.values != nil {
				price = float64(price * s.weights[p.values[uint(index+int(step.dCharged))%tileCells]])
				bar = float64(price * s.margin)
			}
			if cost+bar >= p.cost[next] {
				continue
			}
			if key := cost + price + s.estimate.across(int(p.rowGaps[next/tileSide]), int(p.colGaps[next%tileSide])); key <= s.keyLimit {
				p.cost[next], p.marks[next] = cost+price, p.marks[next]&^wayBack|step.marks
				f.link(f.listFor(key), key, p.first+uint32(next))
			}
		}
	}
	s.expanded += taken
	return taken
}

// readyForSprint gives a page what sprint reads.
func (s *Searcher) readyForSprint(p *page) {
	p.legal, p.values = &p.tile.legal[0], nil
	if !s.world.Uniform() {
		p.values = p.tile.values
	}
	for i := range tileSide {
		rows, cols := s.estimate.gaps(p.tile.origin.Row+i, p.tile.origin.Col+i)
		p.rowGaps[i], p.colGaps[i] = int32(rows), int32(cols)
	}
}
