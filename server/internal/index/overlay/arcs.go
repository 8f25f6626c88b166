package overlay

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"example.com/gridpath/server/internal/grid"
)

// An arc is a cheapest path between two border cells of a patch. It is the bits of its cost,
// with the lowest given over to the place of its other end, and to leadsOn.
type arc uint64

const (
	// leadsOn says that a cheapest path in the patch may go on from the arc's other end. Without
	// it, a search that came by the arc has nothing more to do in that patch.
	leadsOn arc = 1 << 8
	notCost     = leadsOn | 0xff
)

func newArc(cost float64, place int) arc { return arc(math.Float64bits(cost))&^notCost | arc(place) }

func (a arc) cost() float64 { return math.Float64frombits(uint64(a &^ notCost)) }
func (a arc) place() uint8  { return uint8(a) }

// A direction is that of a search: along the moves, or against them.
type direction uint8

const (
	forward direction = iota
	backward
)

// An arcList has a patch's arcs by the place on its border where a search takes them.
type arcList struct {
	arcs  []arc
	first []uint16
}

func (l *arcList) from(place uint8) []arc { return l.arcs[l.first[place]:l.first[int(place)+1]] }

// An arcTable holds the cheapest paths across a patch.
type arcTable struct {
	lists [2]arcList
	// symmetric says that every path can be walked both ways, and the lists are one.
	symmetric bool
	// paths holds each forward arc's moves, as runs of a byte each. Neighbouring arcs share most
	// of their way, so a path is how many runs to keep of the last, how many follow, and those.
	paths     []byte
	firstPath []uint32
}

var noArcs = func() *arcTable {
	none := arcList{first: make([]uint16, mostBorder+1)}
	return &arcTable{lists: [2]arcList{none, none}, symmetric: true}
}()

// distinctLists returns one list if the table is symmetric, and else both.
func (t *arcTable) distinctLists() []arcList {
	if t.symmetric {
		return t.lists[:1]
	}
	return t.lists[:]
}

func (t *arcTable) bytes() int64 {
	if t == noArcs {
		return 0
	}
	bytes := int(unsafe.Sizeof(*t)) + cap(t.paths) + 4*cap(t.firstPath)
	for _, l := range t.distinctLists() {
		bytes += 8*cap(l.arcs) + 2*cap(l.first)
	}
	return int64(bytes)
}

// countBits returns how many of a run's low bits hold its length, less one.
func countBits(w *grid.World) int { return 8 - max(bits.Len(uint(len(w.Moves)-1)), 1) }

// readRuns overwrites runs with those of a forward arc.
func (t *arcTable) readRuns(runs []byte, from, to uint8) []byte {
	coded := t.paths[t.firstPath[from]:]
	for _, a := range t.lists[forward].from(from) {
		kept, size := binary.Uvarint(coded)
		added, moreSize := binary.Uvarint(coded[size:])
		coded = coded[size+moreSize:]
		runs, coded = append(runs[:kept], coded[:added]...), coded[added:]
		if a.place() == to {
			break
		}
	}
	return runs
}
