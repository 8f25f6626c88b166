package astar

import "example.com/gridpath/server/internal/route"

// A recorder builds the Expansions of a trace.
type recorder struct {
	route.Expansion
	send func(*route.Expansion) error
}

func newRecorder(send func(*route.Expansion) error) *recorder {
	return &recorder{route.Expansion{FrontierSize: 1}, send}
}

func (r *recorder) open(s *Searcher, p *page, index int) {
	at := p.cell(index)
	r.Expansion = route.Expansion{
		Step: s.expanded, FrontierSize: r.FrontierSize - 1, State: route.State{Cell: at, Cost: p.cost[index]},
		Estimate: s.estimate.Estimate(at.Row, at.Col), Discovered: r.Discovered[:0],
	}
	if move := s.arrival(p, index); move >= 0 {
		r.Move, r.ParentStep = s.world.Moves[move].Offset, int(p.parent[index])
	}
}

func (r *recorder) discover(p *page, index int, d route.State) {
	if p.marks[index]&waiting == 0 {
		r.FrontierSize++
	}
	p.parent[index] = uint32(r.Step)
	r.Discovered = append(r.Discovered, d)
}

func (r *recorder) emit() error { return r.send(&r.Expansion) }
