//go:build !amd64 || purego

package ch

func minPlus(line, chunks []chunk, places []int32, extra float64) {
	portableMinPlus(line, chunks, places, extra)
}

func descend(least *chunk, costs []chunk, slots []int32, arcs []arc) {
	portableDescend(least, costs, slots, arcs)
}
