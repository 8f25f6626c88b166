package overlay

import (
	"math"
	"slices"
	"unsafe"
)

// A stateTable holds what one search knows of the nodes that it has come near. A state is a
// node's page, shifted, and its slot.
type stateTable struct {
	// directory is by tile, and holds one more than a page's or visit's number, or 0.
	directory []struct{ page, visit uint32 }
	pages     []tileAt
	costs     []float64
	states    []state
	// Those beyond the lengths of these are spare.
	visits []*visit
	floods []*flood
}

const noState = math.MaxUint32

type state struct {
	// estimate is negative until it is needed.
	estimate          float64
	parent            parent
	waiting, expanded bool
}

// A parent is a place on the border of a patch that the search has visited.
type parent struct {
	visit uint32
	place uint8
}

var atStart, viaOutset = parent{visit: math.MaxUint32}, parent{visit: math.MaxUint32 - 1}

// A visit is one search's use of a patch.
type visit struct {
	at     tileAt
	number uint32
	// If there is no table, crossing stands in for it.
	table          *arcTable
	crossing, exit *flood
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
	t.pages, t.costs, t.states, t.visits, t.floods = t.pages[:0], t.costs[:0], t.states[:0], t.visits[:0], t.floods[:0]
}

func (t *stateTable) bytes() int64 {
	return int64(8*(len(t.directory)+cap(t.pages)+cap(t.costs)) + cap(t.states)*int(unsafe.Sizeof(state{})) +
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

func (t *stateTable) spareFlood() *flood { return reuse(&t.floods) }

// visit returns the search's use of a patch.
func (s *Searcher) visit(t tileAt) *visit {
	if number := s.directory[s.tileIndex(t)].visit; number != 0 {
		return s.visits[number-1]
	}
	return s.firstVisit(t)
}

func (s *Searcher) firstVisit(t tileAt) *visit {
	v := reuse(&s.visits)
	v.at, v.number, v.table, v.crossing, v.exit = t, uint32(len(s.visits)-1), s.tile(t).table.Load(), nil, nil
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

var unestimated = slices.Repeat([]state{{estimate: -1}}, mostBorder)

func (s *Searcher) page(t tileAt) uint32 {
	entry := &s.directory[s.tileIndex(t)]
	if entry.page == 0 {
		s.pages = append(s.pages, t)
		s.costs, s.states = append(s.costs, unreached[:1<<s.slotShift]...), append(s.states, unestimated[:1<<s.slotShift]...)
		entry.page = uint32(len(s.pages))
	}
	return entry.page - 1
}
