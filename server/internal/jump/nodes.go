package jump

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// A node is a cell that a search has stopped on.
type node struct {
	cost     int64
	row, col uint16
	parent   uint32
	slot     uint32
	arrival  direction
	waiting  bool
}

func (n node) cell() grid.Cell { return grid.Cell{Row: int(n.row), Col: int(n.col)} }

// nodeSet is a hash table of nodes, so that memory follows the search. Node 0 is
// unused, and marks an empty slot.
type nodeSet struct {
	list  []node
	slots []uint32
}

func (s *nodeSet) reset() {
	if s.slots == nil {
		s.list, s.slots = make([]node, 1, 256), make([]uint32, 1024)
	}
	for _, n := range s.list {
		s.slots[n.slot] = 0
	}
	s.list = s.list[:1]
}

func (s *nodeSet) bytes() int64 { return int64(24*cap(s.list) + 4*len(s.slots)) }

// at returns a cell's node, which is new and unreached if it had none.
func (s *nodeSet) at(row, col int) uint32 {
	slot := s.find(uint16(row), uint16(col))
	if id := s.slots[slot]; id != 0 {
		return id
	}
	id := uint32(len(s.list))
	s.slots[slot] = id
	s.list = append(s.list, node{cost: math.MaxInt64, row: uint16(row), col: uint16(col), slot: slot})
	if 4*len(s.list) > len(s.slots) {
		s.grow()
	}
	return id
}

func (s *nodeSet) find(row, col uint16) (slot uint32) {
	const golden = 0x9e3779b97f4a7c15
	mask := uint32(len(s.slots) - 1)
	for slot = uint32((uint64(row)<<16|uint64(col))*golden>>32) & mask; ; slot = (slot + 1) & mask {
		if id := s.slots[slot]; id == 0 || s.list[id].row == row && s.list[id].col == col {
			return slot
		}
	}
}

func (s *nodeSet) grow() {
	s.slots = make([]uint32, 2*len(s.slots))
	for id := 1; id < len(s.list); id++ {
		n := &s.list[id]
		n.slot = s.find(n.row, n.col)
		s.slots[n.slot] = uint32(id)
	}
}
