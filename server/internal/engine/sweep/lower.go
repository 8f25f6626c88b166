package sweep

import (
	"math/bits"
	"unsafe"
)

// Lower lowers to[i] to from[i] + price, for each bit i of lanes, and returns the bits where that
// was less. There must be a lane, and 7 more elements after the last.
func Lower(to, from []float64, price float64, lanes uint64) (lowered uint64) {
	return lower(&to[0], &from[0], &halves[0], &halves[0], price, 0, lanes)
}

var halves = func() (all [64 + costsAfter]float64) {
	for i := range all {
		all[i] = 0.5
	}
	return all
}()

// portableLower is Lower with a price of half × (first[i] + second[i]), of which the gain must be
// more than a share. Where to and from overlap, a lane may or may not see what another has written.
// Passing slices would slow a flood by a tenth.
func portableLower(to, from, first, second *float64, half, tolerance float64, lanes uint64) (lowered uint64) {
	for ; lanes != 0; lanes &= lanes - 1 {
		i := bits.TrailingZeros64(lanes)
		lane := func(vector *float64) *float64 { return (*float64)(unsafe.Add(unsafe.Pointer(vector), 8*i)) }
		price := float64(half * (*lane(first) + *lane(second)))
		if cost := *lane(from) + price; cost+float64(price*tolerance) < *lane(to) {
			*lane(to), lowered = cost, lowered|lanes&-lanes
		}
	}
	return lowered
}
