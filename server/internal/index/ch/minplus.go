package ch

import (
	"slices"
	"unsafe"
)

// chunkEnds is how many costs fill a cache line.
const chunkEnds = 8

type chunk = [chunkEnds]float64

var emptyChunk = chunk(slices.Repeat([]float64{unreached}, chunkEnds))

// flatten returns the same memory as one vector.
func flatten(chunks []chunk) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(chunks))), chunkEnds*len(chunks))
}

// portableMinPlus lowers each cost of line[places[i]] to that of chunks[i] plus extra, where that is less.
func portableMinPlus(line, chunks []chunk, places []int32, extra float64) {
	for i, place := range places {
		to := &line[place]
		for end, cost := range &chunks[i] {
			to[end] = min(order(to[end]), order(cost+extra)).float()
		}
	}
}
