package reply

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
)

const (
	batchExpansions                                          Field = 1
	expansionStep, expansionRow, expansionCol, expansionMove Field = 1, 2, 3, 4
	expansionCost, expansionEstimate, expansionParentStep    Field = 5, 6, 7
	expansionFrontierSize, expansionDiscovered               Field = 8, 9
	discoveryRow, discoveryCol, discoveryMove, discoveryCost Field = 1, 2, 3, 4
)

// AppendExpansion adds one expansion to an encoded ExpansionBatch.
func AppendExpansion(b []byte, e *search.Expansion) []byte {
	b, start := begin(b, batchExpansions)
	b = appendInt(b, expansionStep, e.Step)
	b = appendInt(b, expansionRow, e.Row)
	b = appendInt(b, expansionCol, e.Col)
	if e.Move >= 0 {
		b = appendPresentInt(b, expansionMove, e.Move)
	}
	b = appendDouble(b, expansionCost, e.Cost)
	b = appendDouble(b, expansionEstimate, e.Estimate)
	b = appendInt(b, expansionParentStep, e.ParentStep)
	b = appendInt(b, expansionFrontierSize, e.FrontierSize)
	for _, d := range e.Discovered {
		b = appendDiscovery(b, d)
	}
	return end(b, start)
}

func appendDiscovery(b []byte, d search.Discovery) []byte {
	b, start := begin(b, expansionDiscovered)
	b = appendInt(b, discoveryRow, d.Row)
	b = appendInt(b, discoveryCol, d.Col)
	b = appendInt(b, discoveryMove, d.Move)
	b = appendDouble(b, discoveryCost, d.Cost)
	return end(b, start)
}

// Offsets lists the moves that a trace's or a field's indexes refer to.
func Offsets(moves []grid.Move) []*pb.Offset {
	offsets := make([]*pb.Offset, len(moves))
	for i, m := range moves {
		offsets[i] = &pb.Offset{DRow: int32(m.DRow), DCol: int32(m.DCol)}
	}
	return offsets
}
