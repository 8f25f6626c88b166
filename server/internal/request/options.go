package request

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
)

var algorithms = map[pb.Algorithm]search.Algorithm{
	pb.Algorithm_ALGORITHM_UNSPECIFIED: search.Fastest,
	pb.Algorithm_ALGORITHM_A_STAR:      search.AStar,
	pb.Algorithm_ALGORITHM_DIJKSTRA:    search.Dijkstra,
	pb.Algorithm_ALGORITHM_BFS:         search.BFS,
}

// Options checks the options, and returns the algorithm that they name.
func Options(o *pb.Options, g *grid.Grid) (search.Algorithm, error) {
	algorithm, known := algorithms[o.GetAlgorithm()]
	switch {
	case !known:
		return 0, unknownEnum("options.algorithm", o.Algorithm)
	case pb.PathFormat_name[int32(o.GetPathFormat())] == "":
		return 0, unknownEnum("options.path_format", o.PathFormat)
	case o.GetDraw() && max(g.Width, g.Height) > MaxDrawSide:
		return 0, Invalid("options.draw", "needs a grid of at most %d cells a side, but this one is %d wide and %d high; leave it out",
			MaxDrawSide, g.Width, g.Height)
	}
	return algorithm, nil
}
