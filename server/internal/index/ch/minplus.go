package ch

import (
	"slices"
	"unsafe"
)

// chunkEnds is how many costs fill a cache line.
const chunkEnds, chunkBytes = 8, 64

type chunk = [chunkEnds]float64

var emptyChunk = chunk(slices.Repeat([]float64{unreached}, chunkEnds))

// flatten returns the same memory as one vector.
func flatten(chunks []chunk) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(chunks))), chunkEnds*len(chunks))
}

// portableMinPlus lowers each cost of line[places[i]] to that of chunks[i] plus extra, where that is less.
func portableMinPlus(line, chunks []chunk, places []int32, extra float64) {
	for i, place := range places {
		lowerChunk(&line[place], &chunks[i], extra)
	}
}

// portableDescend finds the least cost by any of some arcs, given each node's slot among the costs.
func portableDescend(least *chunk, costs []chunk, slots []int32, arcs []arc) {
	*least = emptyChunk
	for _, a := range arcs {
		lowerChunk(least, &costs[slots[a.other]], a.cost)
	}
}

func lowerChunk(to, from *chunk, extra float64) {
	for end, cost := range from {
		to[end] = min(order(to[end]), order(cost+extra)).float()
	}
}
