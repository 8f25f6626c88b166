package pathfind_test

import (
	"errors"
	"math"
	"testing"

	"example.com/gridpath/server/pathfind"
)

func TestFaultsInWorldsNameTheirFields(t *testing.T) {
	type (
		grid  = pathfind.Grid
		rules = pathfind.Rules
	)
	hexes, doubles := grid{Layout: pathfind.HexOddRows}, func(last float64) []float64 { return append(make([]float64, 11), last) }
	for _, c := range []struct {
		field string
		grid  grid
		rules rules
	}{
		{"grid.weights", grid{Weights: []float64{1}}, rules{}},
		{"grid.weights", grid{Weights: doubles(1), Cells: make([]byte, 12)}, rules{}},
		{"grid.weights[11]", grid{Weights: doubles(-1)}, rules{}},
		{"grid.weights[11]", grid{Weights: doubles(math.Inf(-1))}, rules{}},
		{"grid.weights[11]", grid{Weights: doubles(2e12)}, rules{}},
		{"grid.heights[11]", grid{Heights: doubles(math.NaN())}, rules{}},
		{"grid.layout", grid{Layout: 9}, rules{}},
		{"grid.wrap_rows", grid{Layout: pathfind.HexEvenRows, WrapRows: true}, rules{}},
		{"grid.wrap_cols", grid{WrapCols: true}, rules{MoveSet: pathfind.Knight}},
		{"grid.links[0].to", grid{Links: []pathfind.Link{{}}}, rules{}},
		{"grid.links[0].from", grid{Links: []pathfind.Link{{From: cell(3, 0)}}}, rules{}},
		{"grid.links[0].cost", grid{Links: []pathfind.Link{{To: cell(1, 0), Cost: new(-1.0)}}}, rules{}},
		{"grid.frame.cell_size", grid{Frame: &pathfind.Frame{}}, rules{}},
		{"rules.move_set", hexes, rules{MoveSet: pathfind.Orthogonal}},
		{"rules.corners", hexes, rules{Corners: pathfind.AnyCorners}},
		{"rules.agent_size", hexes, rules{AgentSize: 2}},
		{"rules.terrain", grid{Weights: doubles(1)}, rules{Terrain: []pathfind.Terrain{{Wall: true}}}},
		{"rules.terrain[0]", grid{}, rules{Terrain: []pathfind.Terrain{{Value: 1}}}},
		{"rules.terrain[0].exits[0]", grid{}, rules{Terrain: []pathfind.Terrain{{Exits: []pathfind.Offset{{DRow: 1, DCol: 1}}}}}},
		{"rules.charge", grid{}, rules{Charge: 3}},
		{"rules.climb", grid{}, rules{Climb: &pathfind.Climb{}}},
		{"rules.climb.max_up", grid{Heights: doubles(-5)}, rules{Climb: &pathfind.Climb{MaxUp: new(-1.0)}}},
		{"rules.turns.max_run", grid{}, rules{Turns: pathfind.Turns{MaxRun: 65}}},
		{"rules.turns.min_run", grid{}, rules{Turns: pathfind.Turns{MinRun: 3, MaxRun: 2}}},
	} {
		c.grid.Width, c.grid.Height = 4, 3
		_, err := pathfind.Compile(t.Context(), c.grid, c.rules)
		if fault, ok := errors.AsType[*pathfind.Error](err); !ok || fault.Field != c.field {
			t.Errorf("got %v, want a fault in %s", err, c.field)
		}
	}
}

func TestAnEditMustBeOfItsGridsKind(t *testing.T) {
	bytes, doubles := pathfind.Grid{Width: 2, Height: 1}, pathfind.Grid{Width: 2, Height: 1, Weights: []float64{1, 1}}
	if bytes.Apply(pathfind.Edit{Weight: new(1.0)}) == nil || doubles.Apply(pathfind.Edit{Value: 0}) == nil {
		t.Error("an edit of the other kind was made")
	}
	m := must(must(pathfind.Compile(t.Context(), doubles, pathfind.Rules{})).Edit(t.Context(), pathfind.Edit{At: cell(0, 1), Weight: new(2.5)}))
	if got := must(m.Solve(t.Context(), pathfind.Between(cell(0, 0), cell(0, 1)))); got.Cost != 2.5 {
		t.Errorf("got %+v", got)
	}
}

func TestOnePortalDoesNotTurnAStarIntoDijkstra(t *testing.T) {
	g := pathfind.Grid{Width: 400, Height: 400, Links: []pathfind.Link{{From: cell(10, 390), To: cell(390, 10), Cost: new(0.0)}}}
	m := must(pathfind.Compile(t.Context(), g, pathfind.Rules{}))
	for goal, want := range map[pathfind.Cell]int{cell(399, 0): 210, cell(150, 350): 300} {
		got := must(m.Solve(t.Context(), pathfind.Query{Start: cell(0, 200), Goals: []pathfind.Cell{goal}, Algorithm: pathfind.AStar}))
		if got.Steps > want+10 || got.Stats.Expanded > 2*want {
			t.Errorf("to %v: %d steps after %d expansions", goal, got.Steps, got.Stats.Expanded)
		}
	}
}
