package sweep

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Lower lowers to[i] to from[i] + price, for each bit i of lanes, and returns the bits where that
// was less. There must be a lane, and 7 more elements after the last.
func Lower(to, from []float64, price float64, lanes uint64) (lowered uint64) {
	return lower(&to[0], &from[0], &halves[0], &halves[0], price, 0, lanes)
}

// halves stands for ground that weighs 1 all over a patch.
var halves = slices.Repeat([]float64{0.5}, len(unreached))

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
