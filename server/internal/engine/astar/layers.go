package astar

import "example.com/gridpath/server/internal/grid"

// layering numbers the kinds of state that a cell can have. When turns matter there is a layer
// for each arriving move and length of run, then one for origins and one for arriving by a link.
// Otherwise all are layer 0.
type layering struct {
	// runs is how many lengths are told apart.
	runs                           int
	originLayer, linkLayer, layers int
	// A path may end only after a run of at least minRun.
	minRun int
}

func newLayering(w *grid.World, wholeRuns bool) layering {
	l := layering{runs: 1, layers: 1}
	if !w.Turns.Matter() {
		return l
	}
	if !wholeRuns {
		l.runs, l.minRun = max(w.Turns.LongestCounted(), 1), w.Turns.MinRun
	}
	l.originLayer = len(w.Moves) * l.runs
	l.linkLayer, l.layers = l.originLayer+1, l.originLayer+2
	if wholeRuns {
		l.layers += len(w.Moves)
	}
	return l
}

// departureLayer holds no states, but the least cost at which a run of a move has left each cell.
func (l *layering) departureLayer(move int) int { return l.linkLayer + 1 + move }

func (l *layering) layerOf(move, run int) int { return move*l.runs + min(run, l.runs) - 1 }

// runIn returns the move that arrives in a layer and how long its run is, or a run of 0.
func (l *layering) runIn(layer int) (move, run int) {
	if layer >= l.originLayer {
		return -1, 0
	}
	if l.runs == 1 {
		return layer, 1
	}
	return layer / l.runs, layer%l.runs + 1
}

func (l *layering) mayEndRun(layer int) bool {
	return layer <= l.linkLayer && (l.minRun <= 1 || layer >= l.originLayer || layer%l.runs+1 >= l.minRun)
}
