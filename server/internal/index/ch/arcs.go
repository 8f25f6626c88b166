package ch

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// An arc is a link of the graph or a shortcut, kept at its less important end.
type arc struct {
	cost  float64
	other int32
	// The arc's moves end at this position in its block's runs, and start where the
	// previous arc's end.
	endRun uint32
}

// A run is a route.Leg in little space.
type run struct {
	dRow, dCol int8
	count      uint16
}

// A link of the grid is packed as a leg whose DRow is linkMark, which is further than any move
// goes. Its DCol and Count hold the link's index. So runs are read alike on every grid.
const linkMark, linksPerCol = math.MinInt8, math.MaxUint16

func packLink(index int) route.Leg {
	return route.Leg{Offset: grid.Offset{DRow: linkMark, DCol: index / linksPerCol}, Count: 1 + index%linksPerCol}
}

func unpackLink(leg route.Leg) (index int) { return leg.DCol*linksPerCol + leg.Count - 1 }

const (
	arcBytes   = 16
	runBytes   = 4
	blockNodes = 256
)

// An arcTable lists each node's arcs. Every arc has its moves spelled out, since
// unpacking shortcuts half by half would take longer than the rest of a query.
// It is filled from the highest rank down, in blocks, so that growing never
// copies much.
type arcTable struct {
	blocks  []*block
	filling *block
	bytes   int64
}

type block struct {
	arcs []arc // arcs[0] is a blank, to start the first arc's runs at 0
	runs []run
	// A node's arcs are those after last[i+1] up to last[i], where i is its rank
	// within the block.
	last [blockNodes + 1]uint32
}

func newArcTable(nodes int) arcTable {
	filling := &block{arcs: make([]arc, 1)}
	return arcTable{blocks: slices.Repeat([]*block{filling}, nodes/blockNodes+1), filling: filling}
}

// add gives an arc to the node being removed.
func (t *arcTable) add(cost float64, other int32, legs []route.Leg) {
	b := t.filling
	before := len(b.runs)
	for _, leg := range legs {
		if leg.Link != 0 {
			leg = packLink(leg.Link - 1)
		}
		// Only a leg that winds round a wrapped grid needs more than one.
		for left := leg.Count; left > 0; left -= math.MaxUint16 {
			b.runs = append(b.runs, run{int8(leg.DRow), int8(leg.DCol), uint16(min(left, math.MaxUint16))})
		}
	}
	b.arcs = append(b.arcs, arc{cost, other, uint32(len(b.runs))})
	t.bytes += int64(arcBytes + runBytes*(len(b.runs)-before))
}

// endNode follows a node's last add.
func (t *arcTable) endNode(rank int32) {
	b := t.filling
	b.last[rank%blockNodes] = uint32(len(b.arcs) - 1)
	t.bytes += 4
	if rank%blockNodes == 0 {
		t.blocks[rank/blockNodes] = &block{slices.Clone(b.arcs), slices.Clone(b.runs), b.last}
		b.arcs, b.runs = b.arcs[:1], b.runs[:0]
	}
}

// rename makes the arcs of a full table name their other ends by rank.
func (t *arcTable) rename(rankOf []int32) {
	for _, b := range t.blocks {
		for i := 1; i < len(b.arcs); i++ {
			b.arcs[i].other = rankOf[b.arcs[i].other]
		}
	}
	t.filling = nil
}

func (t *arcTable) arcs(rank int32) []arc {
	b, i := t.blocks[uint32(rank)/blockNodes], uint32(rank)%blockNodes
	return b.arcs[b.last[i+1]+1 : b.last[i]+1]
}

// find returns which of a node's arcs has the given other end.
func (t *arcTable) find(rank, other int32) int {
	return slices.IndexFunc(t.arcs(rank), func(a arc) bool { return a.other == other })
}

// runs returns the moves along a node's i-th arc.
func (t *arcTable) runs(rank int32, i int) []run {
	b := t.blocks[rank/blockNodes]
	previous := int(b.last[rank%blockNodes+1]) + i
	return b.runs[b.arcs[previous].endRun:b.arcs[previous+1].endRun]
}

func appendRuns(legs []route.Leg, runs []run, backwards bool) []route.Leg {
	if len(runs) == 0 {
		return legs
	}
	at, step := 0, 1
	if backwards {
		at, step = len(runs)-1, -1
	}
	// Only the first can lengthen the leg before it.
	if first := runs[at].leg(step); first.DRow != linkMark {
		legs = route.AppendLeg(legs, first.Offset, first.Count)
	} else {
		legs = append(legs, first)
	}
	for range len(runs) - 1 {
		at += step
		legs = append(legs, runs[at].leg(step))
	}
	return legs
}

func (r run) leg(sign int) route.Leg {
	return route.Leg{Offset: grid.Offset{DRow: sign * int(r.dRow), DCol: sign * int(r.dCol)}, Count: int(r.count)}
}
