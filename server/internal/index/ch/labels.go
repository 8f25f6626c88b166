package ch

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// A label lists the hubs that a cheapest path can ascend to from one hub, itself
// included, in order of rank.
type label []entry

type entry struct {
	low, high uint32 // the cost, in halves so that entries pack into 12 bytes
	hub       uint16
	arc       uint16 // which of the label's owner's arcs leads there
}

const entryBytes = 12

func newEntry(cost ordered, hub, arc uint16) entry {
	return entry{uint32(cost), uint32(cost >> 32), hub, arc}
}

func (e *entry) cost() float64 { return ordered(uint64(e.high)<<32 | uint64(e.low)).float() }

func (l label) bytes() int64 { return 24 + entryBytes*int64(len(l)) }

// find returns the entry for a hub.
func (l label) find(hub int32) (entry, bool) {
	for len(l) > 1 {
		if half := len(l) / 2; int32(l[half].hub) <= hub {
			l = l[half:]
		} else {
			l = l[:half]
		}
	}
	return l[0], int32(l[0].hub) == hub
}

// A hubSet holds the least cost to each hub of several labels.
type hubSet struct {
	cost    []ordered // by rank; infinite for those not in the set
	members []uint16  // has room for every hub and one more
}

const hubSetBytes = 8 + 2

func newHubSet(hubs int32) hubSet {
	return hubSet{slices.Repeat([]ordered{infinite}, int(hubs)), make([]uint16, 0, hubs+1)}
}

// merge adds a label's hubs, each dearer by extra.
func (s *hubSet) merge(l label, extra float64) {
	cost, members, count := s.cost, s.members[:cap(s.members)], len(s.members)
	for i := range l {
		e := &l[i]
		old := cost[e.hub]
		cost[e.hub], members[count] = min(old, order(extra+e.cost())), e.hub
		count += old.oneIfInfinite()
	}
	s.members = members[:count]
}

// join returns the hub that joins the set to a label most cheaply, or none if that
// would not be under bound.
func (s *hubSet) join(l label, bound float64) (least float64, hub int32) {
	least, hub = bound, none
	cost := s.cost
	for i := range l {
		if sum := cost[l[i].hub].float() + l[i].cost(); sum < least {
			least, hub = sum, int32(l[i].hub)
		}
	}
	return least, hub
}

func (s *hubSet) clear() {
	for _, hub := range s.members {
		s.cost[hub] = infinite
	}
	s.members = s.members[:0]
}

// makeLabels labels nodes from the most important down, until the bytes or the work
// run out.
func (h *Hierarchy) makeLabels(meter work.Meter, bytes, spareWork int64) error {
	const entriesPerWork = 2 // an entry is quicker to read than an edge
	most := int32(min(len(h.rankOf), math.MaxUint16))
	if err := meter.Reserve(int64(most) * (hubSetBytes + 2)); err != nil {
		return err
	}
	m := labelMaker{Hierarchy: h, set: newHubSet(most), arc: make([]uint16, most)}
	pace := work.Pace(meter)
	for ; bytes > 0 && spareWork > 0 && h.hubs < most; h.hubs++ {
		for _, s := range h.sides() {
			l, effort := m.next(s)
			if err := meter.Reserve(l.bytes()); err != nil {
				return err
			}
			s.labels = append(s.labels, slices.Clone(l))
			h.bytes, bytes, spareWork = h.bytes+l.bytes(), bytes-l.bytes(), spareWork-int64(effort/entriesPerWork)
			if err := pace.Spend(2 * effort); err != nil {
				return err
			}
		}
	}
	return nil
}

type labelMaker struct {
	*Hierarchy
	set     hubSet
	arc     []uint16 // by hub: the arc that gave its cost in set
	scratch label
}

// next returns the label of the most important node without one. That is the
// union of the labels at the ends of its arcs, less the hubs that are cheaper to
// reach by going higher and coming down.
func (m *labelMaker) next(s *side) (l label, effort int) {
	rank, set := m.hubs, &m.set
	for i, a := range s.arcs(rank) {
		effort += len(s.labels[a.other])
		for _, e := range s.labels[a.other] {
			if cost := order(a.cost + e.cost()); cost < set.cost[e.hub] {
				if set.cost[e.hub] == infinite {
					set.members = append(set.members, e.hub)
				}
				set.cost[e.hub], m.arc[e.hub] = cost, uint16(i)
			}
		}
	}
	slices.Sort(set.members)
	l = m.scratch[:0]
	for _, hub := range set.members {
		cost, descents := set.cost[hub], m.opposite(s).labels[hub]
		effort += len(descents)
		if !set.beats(descents[:len(descents)-1], cost.float()*m.slack) {
			l = append(l, newEntry(cost, hub, m.arc[hub]))
		}
	}
	set.clear()
	l = append(l, entry{hub: uint16(rank)})
	m.scratch = l
	return l, effort
}

// beats reports whether a hub of the set and of a label joins them within limit.
func (s *hubSet) beats(l label, limit float64) bool {
	for i := len(l) - 1; i >= 0; i-- { // the nearest hubs come last, and are the likeliest
		if e := &l[i]; s.cost[e.hub].float()+e.cost() <= limit {
			return true
		}
	}
	return false
}
