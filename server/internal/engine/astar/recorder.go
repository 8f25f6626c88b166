package astar

import "example.com/gridpath/server/internal/route"

// A recorder builds the Expansions of a trace.
type recorder struct {
	route.Expansion
	send func(*route.Expansion) error
	// When turns matter, each link leads to a state of its own, of which the search keeps only the
	// cheapest on a cell. The rest stay among those that are waiting.
	waitingLinks map[int]bool
}

func newRecorder(send func(*route.Expansion) error) *recorder {
	return &recorder{route.Expansion{FrontierSize: 1}, send, map[int]bool{}}
}

func (s *Searcher) describe(p *page, index, move int, cost float64) route.State {
	state := route.State{Cell: p.cell(index), Cost: cost}
	switch {
	case move >= len(s.moves):
		state.Link = move - len(s.moves) + 1
	case move >= 0:
		state.Move = s.world.Moves[move].Offset
		if s.world.Turns.LongestCounted() > 0 {
			_, state.Run = s.states.runIn(p.layer)
		}
	}
	return state
}

func (r *recorder) open(s *Searcher, p *page, index int) {
	if s.states.err != nil {
		return
	}
	at, move := p.cell(index), s.arrival(p, index)
	if s.asTextbook {
		if p.marks[index]&waiting == 0 { // rounding has reopened it in the search's own table alone
			r.FrontierSize++
		}
		p.marks[index] &^= waiting
	}
	r.Expansion = route.Expansion{
		Step: s.expanded, FrontierSize: r.FrontierSize - 1, State: s.describe(p, index, move, p.cost[index]),
		Estimate: s.estimateAt(at, p.layer), Discovered: r.Discovered[:0],
	}
	if move >= 0 {
		r.ParentStep = int(p.steps[index])
	}
	if r.Link != 0 {
		delete(r.waitingLinks, r.Link)
	}
}

func (r *recorder) discover(s *Searcher, p *page, index int, d route.State) {
	isWaiting := p.marks[index]&waiting != 0
	if d.Link != 0 && s.turnsMatter {
		isWaiting, r.waitingLinks[d.Link] = r.waitingLinks[d.Link], true
	}
	if !isWaiting {
		r.FrontierSize++
	}
	p.steps[index] = uint32(r.Step)
	r.Discovered = append(r.Discovered, d)
}

func (r *recorder) emit() error { return r.send(&r.Expansion) }
