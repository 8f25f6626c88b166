package cornergraph

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/snapshot"
)

// Transfer saves a graph. Load uses it too.
func (g *Graph) Transfer(s *snapshot.Stream) {
	snapshot.Value(s, &g.lookEffort)
	snapshot.Slice(s, &g.sides)
	snapshot.Slice(s, &g.edges)
	if snapshot.Holds(s, g.hierarchy != nil) {
		snapshot.Pointee(s, &g.hierarchy).Transfer(s)
		snapshot.Slice(s, &g.fans.first)
		snapshot.Slice(s, &g.fans.spokes)
		snapshot.Slice(s, &g.fans.trails)
		snapshot.Slice(s, &g.fans.bends)
	}
}

// Load reads the graph that was saved for a world.
func Load(s *snapshot.Stream, w *grid.World) (*Graph, error) {
	g, err := newGraph(s.Meter(), w)
	if err != nil {
		return nil, err
	}
	g.Transfer(s)
	return g, s.Err()
}
