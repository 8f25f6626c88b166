package overlay

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// An arc is a cheapest path between two border cells of a patch. It is the bits of its cost,
// with the lowest byte given over to the place of its other end.
type arc uint64

func newArc(cost float64, place uint8) arc { return arc(math.Float64bits(cost))&^0xff | arc(place) }

func (a arc) cost() float64 { return math.Float64frombits(uint64(a &^ 0xff)) }
func (a arc) place() uint8  { return uint8(a) }

// An arcTable holds a patch's arcs, by the place on its border that they leave.
type arcTable struct {
	arcs  []arc
	first []uint16
	// paths holds each arc's moves, as runs of a byte each. Neighbouring arcs share most of
	// their way, so a path is how many runs to keep of the last, how many follow, and those.
	paths     []byte
	firstPath []uint32
}

var noArcs = &arcTable{first: make([]uint16, mostBorder+1)}

func (t *arcTable) from(place uint8) []arc { return t.arcs[t.first[place]:t.first[int(place)+1]] }

func (t *arcTable) bytes() int64 {
	return int64(unsafe.Sizeof(*t)) + int64(8*cap(t.arcs)+2*cap(t.first)+cap(t.paths)+4*cap(t.firstPath))
}

// reversed returns the arcs by the place that they arrive at, without their paths.
func (t *arcTable) reversed() *arcTable {
	if len(t.arcs) == 0 {
		return noArcs
	}
	back := &arcTable{arcs: make([]arc, len(t.arcs)), first: make([]uint16, len(t.first))}
	for _, a := range t.arcs {
		back.first[a.place()]++
	}
	for place := 1; place < len(back.first); place++ {
		back.first[place] += back.first[place-1]
	}
	for place := range len(t.first) - 1 {
		for _, a := range t.from(uint8(place)) {
			back.first[a.place()]--
			back.arcs[back.first[a.place()]] = newArc(a.cost(), uint8(place))
		}
	}
	return back
}

// countBits returns how many of a run's low bits hold its length, less one.
func countBits(w *grid.World) int { return 8 - max(bits.Len(uint(len(w.Moves)-1)), 1) }

// appendLegsBack appends an arc's moves, last first. It returns the scratch runs too.
func (t *arcTable) appendLegsBack(legs []route.Leg, runs []byte, w *grid.World, from, to uint8) ([]route.Leg, []byte) {
	coded := t.paths[t.firstPath[from]:]
	for _, a := range t.from(from) {
		kept, size := binary.Uvarint(coded)
		added, moreSize := binary.Uvarint(coded[size:])
		coded = coded[size+moreSize:]
		runs, coded = append(runs[:kept], coded[:added]...), coded[added:]
		if a.place() == to {
			break
		}
	}
	shift := countBits(w)
	for _, run := range slices.Backward(runs) {
		legs = route.AppendLeg(legs, w.Moves[run>>shift].Offset, int(run&(1<<shift-1))+1)
	}
	return legs, runs
}

// An arcFinder is one goroutine's scratch memory for making arc tables.
type arcFinder struct {
	flood
	frontier      *bucket.Queue
	draft         arcTable
	runs, earlier []byte
}

// find floods a patch from each of its border cells.
func (f *arcFinder) find(l *layout, w *grid.World, t tileAt) *arcTable {
	f.load(l, w, t)
	d := &f.draft
	d.arcs, d.first, d.paths, d.firstPath = d.arcs[:0], d.first[:0], d.paths[:0], d.firstPath[:0]
	for _, source := range l.border {
		d.first, d.firstPath = append(d.first, uint16(len(d.arcs))), append(d.firstPath, uint32(len(d.paths)))
		if f.cells[source.cell].legal != 0 {
			f.findFrom(int(source.cell))
		}
	}
	if len(d.arcs) == 0 {
		return noArcs
	}
	d.first = append(d.first, uint16(len(d.arcs)))
	return &arcTable{slices.Clone(d.arcs), slices.Clone(d.first), slices.Clone(d.paths), slices.Clone(d.firstPath)}
}

func (f *arcFinder) findFrom(source int) {
	f.forget()
	f.run(f.frontier, source, 0, throughBorder)
	f.earlier = f.earlier[:0]
	for _, place := range f.around {
		end := int(f.border[place].cell)
		if cost := f.costs[end]; end != source && grid.IsFinite(cost) && !f.splits(end) {
			f.draft.arcs = append(f.draft.arcs, newArc(cost, place))
			f.addPath(source, end)
		}
	}
}

// splits reports whether a border cell cuts the way to another into two cheaper ones, so
// that it needs no arc. Were a part too slight to count, two arcs could each excuse the other.
func (f *arcFinder) splits(end int) bool {
	const slight = 0x1p-30
	via, cost := f.cells[end].via, f.costs[end]
	return via != direct && f.costs[via] > slight*cost && f.costs[via] < (1-slight)*cost
}

func (f *arcFinder) addPath(source, end int) {
	shift, runs := countBits(f.world), f.runs[:0]
	for cell := end; cell != source; {
		var move uint8
		move, cell = f.stepBack(cell)
		if last := len(runs) - 1; last >= 0 && runs[last]>>shift == move && (runs[last]+1)>>shift == move {
			runs[last]++
		} else {
			runs = append(runs, move<<shift)
		}
	}
	slices.Reverse(runs)
	kept := 0
	for kept < min(len(runs), len(f.earlier)) && runs[kept] == f.earlier[kept] {
		kept++
	}
	paths := binary.AppendUvarint(binary.AppendUvarint(f.draft.paths, uint64(kept)), uint64(len(runs)-kept))
	paths = append(paths, runs[kept:]...)
	f.draft.paths, f.runs, f.earlier = paths, f.earlier, runs
}
