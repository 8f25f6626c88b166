package subgoal_test

import (
	"testing"

	"example.com/gridpath/server/internal/index/ch/chtest"
	"example.com/gridpath/server/internal/index/subgoal"
)

func TestConforms(t *testing.T) { chtest.Conform(t, 150, subgoal.Supports, subgoal.New) }
