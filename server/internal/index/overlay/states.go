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
	// costs is by direction, and apart from the rest since it is read far more often.
	costs  [2][]float64
	states []state
	// Those beyond the lengths of these are spare.
	visits []*visit
	floods []*flood
}

// A state has its fields by direction.
type state struct {
	// estimates bound the cost of the rest of the way. They are negative until they are needed.
	estimates [2]float64
	labels    [2]label
}

// A label says where a search came from: a place on the border of a patch that it has visited.
type label struct {
	visit uint32
	place uint8
	// fromEnd says that it came from an end of the query in that patch instead.
	fromEnd bool
	// crossed says that the patch has nothing more to offer.
	crossed bool
	status  status
}

type status uint8

const (
	waiting status = 1 << iota
	expanded
)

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
	t.pages, t.costs, t.states = t.pages[:0], [2][]float64{t.costs[0][:0], t.costs[1][:0]}, t.states[:0]
	t.visits, t.floods = t.visits[:0], t.floods[:0]
}

func (t *stateTable) bytes() int64 {
	return int64(8*(len(t.directory)+cap(t.pages)+2*cap(t.costs[0])) + cap(t.states)*int(unsafe.Sizeof(state{})) +
		len(t.visits)*int(unsafe.Sizeof(visit{})) + len(t.floods)*int(unsafe.Sizeof(flood{})))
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

var unestimated = slices.Repeat([]state{{estimates: [2]float64{-1, -1}}}, mostBorder)

func (s *Searcher) page(t tileAt) uint32 {
	entry := &s.directory[s.tileIndex(t)]
	if entry.page == 0 {
		s.pages, s.states = append(s.pages, t), append(s.states, unestimated[:1<<s.slotShift]...)
		for d := range s.costs {
			s.costs[d] = append(s.costs[d], unreached[:1<<s.slotShift]...)
		}
		entry.page = uint32(len(s.pages))
	}
	return entry.page - 1
}
