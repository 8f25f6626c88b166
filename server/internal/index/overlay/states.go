package overlay

import (
	"slices"
	"unsafe"
)

// A stateTable holds what one search knows of the nodes that it has come near. A state is a
// node's page, shifted, and its slot.
type stateTable struct {
	// directory is by tile, and holds one more than a page's or visit's number, or 0.
	directory []struct{ page, visit uint32 }
	pages     []tileAt
	// These are by direction, and then by state. Estimates bound the cost of the rest of the
	// way, and are negative until they are needed.
	costs, estimates [2][]float64
	labels           [2][]label
	// Those beyond the lengths of these are spare.
	visits     []*visit
	floods     []*flood
	floodBytes int64
}

// A label says where a search came from: a place on the border of a patch that it has visited.
// The visit's number is in its high bits, and the place in its lowest.
type label uint32

const (
	// mayLeadOn is unset if the patch has nothing more to offer.
	mayLeadOn = label(leadsOn)
	// fromEnd says that it came from an end of the query in that patch instead.
	fromEnd = mayLeadOn << 1
	waiting = mayLeadOn << 2

	visitShift = 11
)

func newLabel(v *visit, place uint8) label {
	return label(v.number)<<visitShift | waiting | label(place)
}

func (l label) visit() uint32 { return uint32(l >> visitShift) }
func (l label) place() uint8  { return uint8(l) }

// A visit is one search's use of a patch.
type visit struct {
	at     tileAt
	number uint32
	// If there is no table, floods stand in for it.
	table           *arcTable
	crossings, ends [2]*flood
	// states is by place on the border.
	states [mostBorder]uint32
}

func (t *stateTable) reset(l *layout) {
	if t.directory == nil {
		t.directory = make([]struct{ page, visit uint32 }, l.tileRows*l.tileCols)
	}
	for _, at := range t.pages { // a visit's own tile has a page too
		t.directory[l.tileIndex(at)].page, t.directory[l.tileIndex(at)].visit = 0, 0
	}
	t.pages, t.visits, t.floods, t.floodBytes = t.pages[:0], t.visits[:0], t.floods[:0], 0
	for d := range t.costs {
		t.costs[d], t.estimates[d], t.labels[d] = t.costs[d][:0], t.estimates[d][:0], t.labels[d][:0]
	}
}

func (t *stateTable) bytes() int64 {
	return int64(8*(len(t.directory)+cap(t.pages)+5*cap(t.costs[0]))+
		len(t.visits)*int(unsafe.Sizeof(visit{}))) + t.floodBytes
}

// reuse lengthens a list by a spare element, or a new one.
func reuse[T any](list *[]*T) *T {
	*list = slices.Grow(*list, 1)[:len(*list)+1]
	last := &(*list)[len(*list)-1]
	if *last == nil {
		*last = new(T)
	}
	return *last
}

// visit returns the search's use of a patch.
func (s *Searcher) visit(t tileAt) *visit {
	if number := s.directory[s.tileIndex(t)].visit; number != 0 {
		return s.visits[number-1]
	}
	return s.firstVisit(t)
}

func (s *Searcher) firstVisit(t tileAt) *visit {
	v := reuse(&s.visits)
	v.at, v.number, v.table, v.crossings, v.ends = t, uint32(len(s.visits)-1), s.tile(t).table.Load(), [2]*flood{}, [2]*flood{}
	s.directory[s.tileIndex(t)].visit = v.number + 1
	var firstStates [4]uint32
	for i := range int32(4) {
		firstStates[i] = s.page(tileAt{t.row + i/2, t.col + i%2}) << s.slotShift
	}
	for place, b := range s.border {
		v.states[uint8(place)] = firstStates[(2*b.down+b.right)%4] + uint32(b.slot)
	}
	return v
}

var unestimated = slices.Repeat([]float64{-1}, mostBorder)

func (s *Searcher) page(t tileAt) uint32 {
	entry := &s.directory[s.tileIndex(t)]
	if entry.page == 0 {
		s.pages = append(s.pages, t)
		for d := range s.costs {
			s.costs[d] = append(s.costs[d], unreached[:1<<s.slotShift]...)
			s.estimates[d] = append(s.estimates[d], unestimated[:1<<s.slotShift]...)
			s.labels[d] = append(s.labels[d], make([]label, 1<<s.slotShift)...)
		}
		entry.page = uint32(len(s.pages))
	}
	return entry.page - 1
}
