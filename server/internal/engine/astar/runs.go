package astar

import "example.com/gridpath/server/internal/grid"

// WholeRunsSupports is what an engine from WholeRuns supports.
const WholeRunsSupports = Supports &^ grid.MixedRuns

// WholeRuns returns an engine for a world that limits runs. It makes each run in one go, so it
// needs a state only where a run may end, and none for each length.
func (e *Engine) WholeRuns() *Engine {
	whole := *e
	whole.wholeRuns, whole.maxRise = true, e.maxRise*float64(e.world.Turns.LongestCounted())
	return &whole
}
