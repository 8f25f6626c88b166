package subgoal_test

import (
	"testing"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch/chtest"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/work"
)

func TestConforms(t *testing.T) { chtest.Conform(t, 150, subgoal.Supports, subgoal.New) }

func TestConformsWithFewRowsListed(t *testing.T) {
	chtest.Conform(t, 150, subgoal.Supports, func(meter work.Meter, w *grid.World) (*subgoal.Graph, error) {
		return subgoal.NewListing(meter, w, 2)
	})
}
