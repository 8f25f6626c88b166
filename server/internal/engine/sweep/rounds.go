package sweep

import (
	"cmp"
	"slices"
	"unsafe"
)

const (
	// This takes about 10 ms, beside which it is cheap to wake other cores.
	usualRowsAlone                          = 1 << 16
	waitingPerTileInRound, mostTilesInRound = 4, leastPatchesKept / 2
)

// expandRound expands a share of the tiles that wait. Those with the least keys lie apart along the
// frontier, so few can make another's seeds cheaper.
func (s *Searcher) expandRound(first *visit) {
	if s.round == nil && !s.reserve(mostTilesInRound*int64(unsafe.Sizeof(flooding{}))) {
		return
	}
	most, round := min(s.waiting/waitingPerTileInRound, mostTilesInRound), slices.Grow(s.round[:0], mostTilesInRound)
	for v := first; v != nil; v = s.pop() {
		round = round[:len(round)+1]
		if s.open(&round[len(round)-1], v); len(round) >= most {
			break
		}
	}
	s.round, s.err = round, cmp.Or(s.err, s.Helpers.Each(len(round), func(i int) { s.flood(&round[i]) }))
	for i := range round {
		s.spread(&round[i])
	}
}
