package jps

import (
	"math"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
)

// A node is a cell that a search has stopped on.
type node struct {
	cost          int64
	index, parent uint32
	row, col      uint16
	arrival       compass.Direction
	waiting       bool
}

func (n *node) cell() grid.Cell { return grid.Cell{Row: int(n.row), Col: int(n.col)} }

const pageSize = 64

// nodeSet finds a cell's node through pages that are made as the search needs them.
// Node 0 stands for every cell not yet reached, and page 0 for every page not made.
type nodeSet struct {
	list []node
	// pageStarts says where in ids each page of cells begins.
	pageStarts []uint32
	ids        []uint32
}

func (s *nodeSet) reset(cells int) {
	if s.pageStarts == nil {
		s.pageStarts = make([]uint32, cells/pageSize+1)
	}
	for i := range s.list {
		s.pageStarts[s.list[i].index/pageSize] = 0
	}
	s.list, s.ids = append(s.list[:0], node{cost: math.MaxInt64}), append(s.ids[:0], make([]uint32, pageSize)...)
}

func (s *nodeSet) bytes() int64 { return int64(24*cap(s.list) + 4*(len(s.pageStarts)+cap(s.ids))) }

func (s *nodeSet) id(index int) uint32 {
	return s.ids[s.pageStarts[uint(index)/pageSize]+uint32(index)%pageSize]
}

// add makes a node for a cell that has none.
func (s *nodeSet) add(at place) uint32 {
	start := &s.pageStarts[uint(at.index)/pageSize]
	if *start == 0 {
		*start = uint32(len(s.ids))
		s.ids = append(s.ids, make([]uint32, pageSize)...)
	}
	id := uint32(len(s.list))
	s.ids[*start+uint32(at.index)%pageSize] = id
	s.list = append(s.list, node{index: uint32(at.index), row: uint16(at.row), col: uint16(at.col)})
	return id
}
