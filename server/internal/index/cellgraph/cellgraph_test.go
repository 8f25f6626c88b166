package cellgraph_test

import (
	"testing"

	"example.com/gridpath/server/internal/index/cellgraph"
	"example.com/gridpath/server/internal/index/ch/chtest"
)

func TestConforms(t *testing.T) { chtest.Conform(t, 170, cellgraph.Supports, cellgraph.New) }
