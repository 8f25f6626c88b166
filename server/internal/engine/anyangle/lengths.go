package anyangle

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// LengthsFrom fills in the length of the shortest line to each target, or +Inf if none is within
// a limit. It returns how many states it expanded, and the work that took.
//
// One search for all is best among many walls, and one for each on open ground. So the one gets
// as long as the many would take, to go by the farthest target, and they finish what it leaves.
func (s *Searcher) LengthsFrom(source grid.Cell, targets []grid.Cell, limit float64, lengths []float64) (expanded int, effort int64, err error) {
	search := func(goals []grid.Cell, mostEffort int64) {
		s.Options = Options{MostEffort: mostEffort}
		_, failure := engine.Run(&s.account, everyGoal{s}, &route.Query{Start: source, Goals: goals, MaxCost: limit})
		expanded, effort, err = expanded+s.found.Expanded, effort+s.Effort(), cmp.Or(err, failure, s.pace.Spend(sight.StepNanos*int(16+s.Effort())))
	}
	if len(targets) > 1 {
		search([]grid.Cell{slices.MaxFunc(targets, func(a, b grid.Cell) int { return s.world.Gap(source, a) - s.world.Gap(source, b) })}, 0)
	}
	const leastEffortOfSearch, unknown = 64, -1
	search(targets, int64(len(targets)-1)*(leastEffortOfSearch+effort/2))
	for i, target := range targets {
		var settled bool
		if lengths[i], settled = s.settledLength(target); !settled && s.GaveUp() {
			lengths[i] = unknown
		}
	}
	for i := 0; i < len(targets) && err == nil; i++ {
		if lengths[i] == unknown {
			search(targets[i:i+1], 0)
			lengths[i], _ = s.settledLength(targets[i])
		}
	}
	return expanded, effort, err
}

// everyGoal is a searcher that goes on until it has reached them all.
type everyGoal struct{ *Searcher }

func (s everyGoal) Begin(q *route.Query) error {
	err := s.Searcher.Begin(q)
	s.wanted = len(s.goals)
	return err
}

// settledLength returns +Inf for a goal that has not left the frontier.
func (s *Searcher) settledLength(goal grid.Cell) (length float64, settled bool) {
	if number, known := s.numbers[sight.Centre(goal)]; known && s.nodes[number].step > 0 {
		return s.nodes[number].length, true
	}
	return math.Inf(1), false
}
