package subgoal

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/snapshot"
)

// Save writes the part of a graph that is slow to find.
func (g *Graph) Save(s *snapshot.Stream) { g.jumps.transfer(s) }

// Load reads the graph of a world.
func Load(s *snapshot.Stream, w *grid.World) (*Graph, error) {
	g, err := withoutJumps(s.Meter(), w)
	if err != nil {
		return nil, err
	}
	g.jumps.rowShift = listedRowShift(w)
	g.jumps.transfer(s)
	return g, s.Err()
}

func (j *jumpLists) transfer(s *snapshot.Stream) {
	snapshot.Slice(s, &j.start)
	snapshot.Slice(s, &j.nodes)
}
