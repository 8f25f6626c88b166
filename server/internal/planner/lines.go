package planner

import "example.com/gridpath/server/internal/engine/sight"

// The choices under any-angle rules. Effort here is in the steps of a sight.Eye.
const (
	// Among walls, a search with no graph takes about this much for each cell of a short way.
	lineEffortPerStep = 16
	// A query of a graph takes this much besides looking around its two ends.
	graphQueryEffort = 256
	// A batch tries a query in so many, and at most so many, to see how long it would take.
	queriesPerSample, mostSamples = 8, 8
	// A graph spares a query more than half of its time.
	leastEffortPerGraphEffort = 2
	// One search of a whole graph takes about as long as this many queries across it, or as a
	// search with no graph over this share of the map.
	queriesPerGraphFlood, mapsPerGraphFlood = 8, 16
	// A hierarchy needs a whole look around each end, and A* a share of the corners. With 10 corners
	// for each step of a look, as in a city, A* takes 24 µs against 38. With 180, in rooms, 55 against 8.
	leastCornersPerLookEffort = 16
	// Sight takes this many times the work of corner marks.
	sightWorkPerCornerWork = 8
)

// FewGoals reports whether an index should take a query with so many.
func FewGoals(goals int) bool { return goals <= mostIndexedGoals }

// LineTrial returns how much effort a search with no graph should be given, before a query goes to a
// hierarchy or a stale graph, where a look around takes so much. A near goal is found sooner.
func LineTrial(steps int, lookEffort int64) int64 {
	if effort := graphQueryEffort + 2*lookEffort; int64(steps)*lineEffortPerStep <= effort {
		return effort
	}
	return 0
}

// WorthAskingStaleGraph is WorthLookingUp for a graph of corners.
func WorthAskingStaleGraph(spoiled int64) bool {
	return spoiled <= mostSpoiledLookUps || spoiled%mostSpoiledLookUps == 0
}

// LineSamples returns how many of a batch's queries to try first.
func LineSamples(queries int) int { return min(queries/queriesPerSample, mostSamples) }

// MostGraphEffort returns how much a graph of corners may take to build, for searches that would
// take some effort without one.
func (p IndexPlan) MostGraphEffort(searches int64) int64 {
	return min(searches/leastEffortPerGraphEffort, sightWorkPerCornerWork*p.CornerWork/sight.StepNanos)
}

// ContractsCorners reports whether to try for a hierarchy over a graph of corners.
func (p IndexPlan) ContractsCorners(corners int, lookEffort int64) bool {
	return p.Fits(corners, true) && int64(corners) >= leastCornersPerLookEffort*lookEffort
}

// ChooseForLineMatrix is ChooseForMatrix for any-angle rules, given the best engine that is ready.
func ChooseForLineMatrix(m Map, ready Engine, x Matrix) Engine {
	switch {
	case ready == CornerGraph && max(x.Sources, x.Targets) <= queriesPerGraphFlood:
		return ByPairs
	case ready == CornerGraph && x.Area*mapsPerGraphFlood < m.Cells:
		return AnyAngle
	}
	return ready
}

// ExpansionsOfSight converts an eye's steps to the unit of the general search.
func ExpansionsOfSight(effort int64) int { return int(effort * sight.StepNanos / 40) }
