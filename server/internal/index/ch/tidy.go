package ch

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// tidy makes a path of the legs that arcs spell out, in place. It unpacks the grid's links,
// drops the loops that free ones can make, and joins legs that were too long for one run.
func tidy(w *grid.World, legs []route.Leg) []route.Leg {
	kept := legs[:0]
	for len(legs) > 0 {
		links := 0
		for links < len(legs) && legs[links].DRow == linkMark {
			links++
		}
		if links == 0 {
			kept, legs = route.AppendLeg(kept, legs[0].Offset, legs[0].Count), legs[1:]
		} else {
			kept, legs = appendChain(kept, w, legs[:links]), legs[links:]
		}
	}
	return kept
}

// appendChain appends packed links that follow each other. From each cell it takes the last to leave it.
func appendChain(legs []route.Leg, w *grid.World, chain []route.Leg) []route.Leg {
	lastFrom, end := map[grid.Cell]int{}, w.Links[unpackLink(chain[len(chain)-1])].To
	for i, leg := range chain {
		lastFrom[w.Links[unpackLink(leg)].From] = i
	}
	lastFrom[end] = len(chain)
	for i := 0; i < len(chain); i++ {
		// A loop that sheds a heading may be there to save a turn.
		if i > 0 || !w.Turns.Matter() {
			i = lastFrom[w.Links[unpackLink(chain[i])].From]
		}
		if i < len(chain) {
			legs = append(legs, route.LinkLeg(w, unpackLink(chain[i])))
		}
	}
	return legs
}
