package taut

import "example.com/gridpath/server/internal/grid"

// visits has the least cost at which a search has stood on a cell, looking to make some bend. It
// is a hash table with open addressing, since a search visits few of the 48 that each cell has.
type visits struct {
	slots []visit
	count int
	// stamp is in the key of each slot that this search has filled.
	stamp uint64
}

type visit struct {
	key  uint64
	cost float64
}

const (
	leastSlots = 1 << 10
	// A key has the bend, and then the column, the row and the stamp.
	colShift, rowShift, stampShift = 6, 26, 46
)

func (v *visits) reset() {
	v.count, v.stamp = 0, v.stamp+1<<stampShift
	if v.stamp == 0 || v.slots == nil {
		v.slots, v.stamp = make([]visit, leastSlots), 1<<stampShift
	}
}

func (v *visits) bytes() int64 { return 16 * int64(len(v.slots)) }

// improve notes a cost, and reports whether it is less than the last by more than a margin.
func (v *visits) improve(at grid.Cell, b *bend, cost, margin float64) bool {
	key := v.stamp | uint64(at.Row)<<rowShift | uint64(at.Col)<<colShift | uint64(8*b.from+b.to)
	slot := v.slotFor(key)
	if slot.key == key {
		if slot.cost <= cost+margin {
			return false
		}
		slot.cost = cost
		return true
	}
	*slot = visit{key, cost}
	if v.count++; 2*v.count > len(v.slots) {
		v.grow()
	}
	return true
}

func (v *visits) slotFor(key uint64) *visit {
	const fibonacci = 0x9e3779b97f4a7c15
	for i := key << (64 - stampShift) >> (64 - stampShift) * fibonacci >> 32; ; i++ {
		if slot := &v.slots[i&uint64(len(v.slots)-1)]; slot.key == key || slot.key < v.stamp {
			return slot
		}
	}
}

func (v *visits) grow() {
	old := v.slots
	v.slots = make([]visit, 2*len(old))
	for _, slot := range old {
		if slot.key >= v.stamp {
			*v.slotFor(slot.key) = slot
		}
	}
}
