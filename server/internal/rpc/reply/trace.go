package reply

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
)

var (
	batchExpansions = fieldOf[*pb.ExpansionBatch]("expansions")

	expansionStep         = fieldOf[*pb.Expansion]("step")
	expansionRow          = fieldOf[*pb.Expansion]("row")
	expansionCol          = fieldOf[*pb.Expansion]("col")
	expansionMove         = fieldOf[*pb.Expansion]("move")
	expansionCost         = fieldOf[*pb.Expansion]("cost")
	expansionEstimate     = fieldOf[*pb.Expansion]("estimate")
	expansionParentStep   = fieldOf[*pb.Expansion]("parent_step")
	expansionFrontierSize = fieldOf[*pb.Expansion]("frontier_size")
	expansionRun          = fieldOf[*pb.Expansion]("run")
	expansionCorner       = fieldOf[*pb.Expansion]("corner")
	expansionDiscovered   = fieldOf[*pb.Expansion]("discovered")

	discoveryRow    = fieldOf[*pb.Discovery]("row")
	discoveryCol    = fieldOf[*pb.Discovery]("col")
	discoveryMove   = fieldOf[*pb.Discovery]("move")
	discoveryRun    = fieldOf[*pb.Discovery]("run")
	discoveryCorner = fieldOf[*pb.Discovery]("corner")
	discoveryCost   = fieldOf[*pb.Discovery]("cost")
)

// AppendExpansion adds one expansion to an encoded ExpansionBatch.
func AppendExpansion(b []byte, e *pathfind.Expansion, moves *MoveList) []byte {
	b, start := begin(b, batchExpansions)
	b = appendInt(b, expansionStep, e.Step)
	b = appendInt(b, expansionRow, e.Row)
	b = appendInt(b, expansionCol, e.Col)
	if move := moves.number(e.Move, e.Link); move >= 0 {
		b = appendPresentInt(b, expansionMove, move)
	}
	b = appendDouble(b, expansionCost, e.Cost)
	b = appendDouble(b, expansionEstimate, e.Estimate)
	b = appendInt(b, expansionParentStep, e.ParentStep)
	b = appendInt(b, expansionFrontierSize, e.FrontierSize)
	b = appendInt(b, expansionRun, e.Run)
	b = appendBool(b, expansionCorner, e.Corner)
	for i := range e.Discovered {
		b = appendDiscovery(b, &e.Discovered[i], moves)
	}
	return end(b, start)
}

func appendDiscovery(b []byte, d *pathfind.State, moves *MoveList) []byte {
	b, start := begin(b, expansionDiscovered)
	b = appendInt(b, discoveryRow, d.Row)
	b = appendInt(b, discoveryCol, d.Col)
	b = appendInt(b, discoveryMove, max(moves.number(d.Move, d.Link), 0))
	b = appendDouble(b, discoveryCost, d.Cost)
	b = appendInt(b, discoveryRun, d.Run)
	b = appendBool(b, discoveryCorner, d.Corner)
	return end(b, start)
}
