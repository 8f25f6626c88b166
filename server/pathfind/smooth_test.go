package pathfind

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func smoothly(start, goal Cell) Query { return Query{Start: start, Goals: []Cell{goal}, Smooth: true} }

func TestSmoothingKeepsToTheRoad(t *testing.T) {
	m := must(Compile(t.Context(), Grid{Width: 5, Height: 3, Cells: []byte{1, 9, 9, 9, 9, 1, 9, 9, 9, 9, 1, 1, 1, 1, 1}}, Rules{}))
	result := must(m.Solve(t.Context(), smoothly(Cell{}, Cell{Row: 2, Col: 4})))
	if want := []Point{{}, {Row: 2}, {Row: 2, Col: 4}}; result.Cost != 6 || !slices.Equal(result.Points, want) {
		t.Errorf("got %v at %v", result.Points, result.Cost)
	}
	if drawn := m.Draw(smoothly(Cell{}, Cell{Row: 2, Col: 4}), result); strings.Count(drawn, "9") != 8 {
		t.Errorf("the line crosses the swamp:\n%s", drawn)
	}
}

func TestASlimDiscIsRememberedThroughEditsAndKeys(t *testing.T) {
	g, slim, q := Grid{Width: 5, Height: 5}, Rules{AgentRadius: 0.3}, smoothly(Cell{}, Cell{Row: 4, Col: 4})
	if must(slim.Key(g.Outline())) == must(Rules{}.Key(g.Outline())) {
		t.Error("a slim disc has the key of a point")
	}
	for rules, grazes := range map[*Rules]bool{{}: true, &slim: false} {
		m := must(must(Compile(t.Context(), g, *rules)).Edit(t.Context(), Edit{At: Cell{Row: 4}}))
		m = must(m.WithObstacles(t.Context(), Obstacles{Blocked: []Cell{{Row: 1, Col: 2}}}))
		if points := must(m.Solve(t.Context(), q)).Points; (len(points) == 2) != grazes {
			t.Errorf("radius %v goes by %v", rules.AgentRadius, points)
		}
	}
}

func TestBatchesTracesAndPartialPathsAreSmoothed(t *testing.T) {
	m := must(Compile(t.Context(), must(ParseGrid([]string{"......#.", "..#...#.", "......#."}, nil)), Rules{MoveSet: Octile}))
	var queries []Query
	for i := range 200 {
		q := smoothly(Cell{Row: i % 3}, Cell{Row: i / 8 % 3, Col: i % 8})
		q.Closest, q.Algorithm, q.Smooth = true, AStar, i%7 != 0
		queries = append(queries, q)
	}
	var results []Result
	for result, err := range m.Batch(t.Context(), queries) {
		results = append(results, must(result, err))
	}
	for i, q := range queries {
		traced := must(m.Trace(t.Context(), q, func(*Expansion) error { return nil }))
		if !slices.Equal(results[i].Points, traced.Points) || (len(traced.Points) > 0) != q.Smooth {
			t.Fatalf("%+v has %v in a batch, and %v in a trace", q, results[i].Points, traced.Points)
		}
	}
}

func TestSmoothingRefusesByName(t *testing.T) {
	for name, change := range map[string]func(*setting){
		"hex":      func(s *setting) { s.Grid.Layout = HexOddRows },
		"wrap":     func(s *setting) { s.Grid.WrapCols = true },
		"links":    ruleEffects["Grid.Links"].change,
		"exits":    exits(Offset{DRow: 1}),
		"climb":    climb(Climb{CostUp: 1}),
		"turns":    func(s *setting) { s.Rules.Turns.MaxRun = 2 },
		"corners":  func(s *setting) { s.Rules = Rules{MoveSet: King, Corners: OneOpen} },
		"move_set": func(s *setting) { s.Rules.MoveSet = Knight },
		"moves":    customMove(func(m *Move) { m.Clear = nil }),
	} {
		s, q := setting{Grid: Grid{Width: 3, Height: 3}}, smoothly(Cell{}, Cell{})
		change(&s)
		m := must(Compile(t.Context(), s.Grid, s.Rules))
		_, err := m.Solve(t.Context(), q)
		if invalid, ok := errors.AsType[*Error](err); !ok || invalid.Field != "query.smooth" || !strings.Contains(invalid.Problem, name) {
			t.Errorf("with %s: %v", name, err)
		}
		for _, err := range m.Batch(t.Context(), []Query{Between(Cell{}, Cell{}), q}) {
			if err == nil || !strings.HasPrefix(err.Error(), "queries[1].smooth") {
				t.Errorf("a batch with %s: %v", name, err)
			}
		}
	}
}
