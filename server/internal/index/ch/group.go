package ch

// A group gathers the searches from as many ends as fill a chunk. While it has any, the query's
// slots say which of its chunks is each node's.
type group struct {
	query *Query
	// The first of these stands for every node that no search has reached.
	chunks  []chunk
	ranks   []int32
	scratch []int32
}

func newGroup(q *Query) *group {
	return &group{query: q, chunks: []chunk{emptyChunk}, ranks: []int32{none}}
}

func (g *group) bytes() int64 {
	return chunkBytes*int64(cap(g.chunks)) + 4*int64(cap(g.ranks)+cap(g.scratch))
}

// add takes a search that the query has just finished.
func (g *group) add(s *upwardSearch, lane int) {
	for _, v := range s.below {
		g.chunkOf(v.rank)[lane] = v.cost
	}
	reached := &g.query.reached
	for _, hub := range reached.members {
		g.chunkOf(int32(hub))[lane] = reached.cost[hub].float()
	}
}

func (g *group) chunkOf(rank int32) *chunk {
	slot := &g.query.slots[rank]
	if *slot == 0 {
		*slot = int32(len(g.chunks))
		g.chunks, g.ranks = append(g.chunks, emptyChunk), append(g.ranks, rank)
	}
	return &g.chunks[*slot]
}

// needed returns the slots of the nodes that some end cannot reach as cheaply by an arc down. A path
// that peaks at any other has an equal that peaks higher. About half of merged labels is like that.
func (g *group) needed(s *upwardSearch) []int32 {
	q, slots := g.query, g.scratch[:0]
	for slot := 1; slot < len(g.chunks); slot++ {
		var fromAbove chunk
		descend(&fromAbove, g.chunks, q.slots, q.opposite(s.side).arcs(g.ranks[slot]))
		for lane, cost := range &g.chunks[slot] {
			if cost*q.slack < fromAbove[lane] {
				slots = append(slots, int32(slot))
				break
			}
		}
	}
	g.scratch = slots
	return slots
}

func (g *group) clear() {
	for _, rank := range g.ranks[1:] {
		g.query.slots[rank] = 0
	}
	g.chunks, g.ranks = g.chunks[:1], g.ranks[:1]
}
