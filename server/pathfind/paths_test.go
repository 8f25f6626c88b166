package pathfind_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/gridpath/server/pathfind"
)

var algorithms = []pathfind.Algorithm{pathfind.Fastest, pathfind.AStar, pathfind.Dijkstra, pathfind.BFS}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cell(row, col int) pathfind.Cell { return pathfind.Cell{Row: row, Col: col} }

// compile takes rows with slashes between them.
func compile(t testing.TB, rows string, rules pathfind.Rules) *pathfind.Map {
	return must(pathfind.Compile(t.Context(), must(pathfind.ParseGrid(strings.Split(rows, "/"), pathfind.Legend{'2': 2, '9': 9})), rules))
}

func TestBodies(t *testing.T) {
	const gapOfOne, gapOfThree = "......./......./......./###.###/......./......./.......", "......./......./......./##...##/......./......./......."
	const open, noPath = "......./......./......./......./......./......./.......", -1
	through := pathfind.Between(cell(1, 3), cell(5, 3))
	for name, c := range map[string]struct {
		rows    string
		rules   pathfind.Rules
		query   pathfind.Query
		outcome pathfind.Outcome
		cost    float64
	}{
		"half a cell fits a gap of one":   {gapOfOne, pathfind.Rules{AgentRadius: 0.5}, through, pathfind.Found, 4},
		"0.99 does not":                   {gapOfOne, pathfind.Rules{AgentRadius: 0.99}, through, pathfind.Unreachable, noPath},
		"1.5 fits a gap of three":         {gapOfThree, pathfind.Rules{AgentRadius: 1.5}, through, pathfind.Found, 4},
		"no disc hangs off the map":       {open, pathfind.Rules{AgentRadius: 2.9}, pathfind.Between(cell(0, 3), cell(3, 3)), pathfind.StartBlocked, noPath},
		"a square needs its side":         {gapOfOne, pathfind.Rules{AgentSize: 2}, through, pathfind.Unreachable, noPath},
		"a square pays for its heaviest":  {"..2./...9", pathfind.Rules{AgentSize: 2}, pathfind.Between(cell(0, 0), cell(0, 2)), pathfind.Found, 2 + 9},
		"a margin is paid by the room":    {"...", pathfind.Rules{Margin: pathfind.Margin{Distance: 2, Weight: 8}}, pathfind.Between(cell(0, 0), cell(0, 1)), pathfind.Found, 1 + 8*0.75},
		"a parked robot snaps to the way": {open, pathfind.Rules{AgentRadius: 1.5}, pathfind.Query{Start: cell(0, 0), Goals: through.Goals, Snap: math.Sqrt2}, pathfind.Found, 6},
		"but only so far":                 {open, pathfind.Rules{AgentRadius: 1.5}, pathfind.Query{Start: cell(0, 0), Goals: through.Goals, Snap: 1.4}, pathfind.StartBlocked, noPath},
	} {
		for _, c.query.Algorithm = range algorithms {
			got := must(compile(t, c.rows, c.rules).Solve(t.Context(), c.query))
			if got.Outcome != c.outcome || got.HasPath != (c.cost != noPath) || got.HasPath && got.Cost != c.cost || got.NoRoom != (c.outcome == pathfind.StartBlocked) {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	}
}

func TestADiscOverlapsNoWallAlongItsPath(t *testing.T) {
	const side, radius = 60, 2.3
	g := rooms(side, 20, 7)
	m := must(pathfind.Compile(t.Context(), g, pathfind.Rules{MoveSet: pathfind.Octile, AgentRadius: radius}))
	result := must(m.Solve(t.Context(), pathfind.Between(cell(4, 4), cell(side-5, side-5))))
	cells := slices.Collect(result.Path.Cells())
	if result.Outcome != pathfind.Found {
		t.Fatalf("got %+v", result)
	}
	for i, from := range cells[:len(cells)-1] {
		for share := 0.0; share < 1; share += 0.125 {
			row, col := float64(from.Row)+share*float64(cells[i+1].Row-from.Row), float64(from.Col)+share*float64(cells[i+1].Col-from.Col)
			for at, value := range g.Cells {
				if gap := math.Hypot(max(math.Abs(float64(at/side)-row)-0.5, 0), max(math.Abs(float64(at%side)-col)-0.5, 0)); value == 0 && gap < radius {
					t.Fatalf("at %v,%v a wall is %v away", row, col, gap)
				}
			}
		}
	}
}

func TestPathsDoNotWander(t *testing.T) {
	king, freeGround := pathfind.Rules{MoveSet: pathfind.King}, pathfind.Rules{Terrain: []pathfind.Terrain{{Value: 1, Weight: new(0.0)}}}
	board := strings.Repeat(strings.Repeat(".", 21)+"/", 11) + strings.Repeat(".", 20)
	for name, c := range map[string]struct {
		rows        string
		rules       pathfind.Rules
		start, goal pathfind.Cell
	}{
		"a king":                        {board + ".", king, cell(1, 0), cell(1, 20)},
		"a king with a swamp elsewhere": {board + "9", king, cell(1, 0), cell(1, 20)},
		"free ground":                   {".../...", freeGround, cell(0, 0), cell(0, 2)},
		"ground that is mostly free":    {board + "9", freeGround, cell(1, 0), cell(1, 20)},
	} {
		query := pathfind.Between(c.start, c.goal)
		for _, query.Algorithm = range algorithms {
			got := must(compile(t, c.rows, c.rules).Solve(t.Context(), query))
			if got.Turns != 0 || got.Steps != c.goal.Col {
				t.Errorf("%s, with %s: %v", name, got.Stats.Engine, slices.Collect(got.Path.Waypoints()))
			}
		}
	}
}

func TestLandmarksDoNotMultiplyWorkWherePricesLieFarApart(t *testing.T) {
	const side = 200
	g := pathfind.Grid{Width: side, Height: side, Cells: slices.Repeat([]byte{1}, side*side)}
	for row := 0; row < side; row += 50 {
		copy(g.Cells[row*side:], slices.Repeat([]byte{2}, side))
	}
	m := must(pathfind.Compile(t.Context(), g, pathfind.Rules{
		MoveSet: pathfind.Octile, Turns: pathfind.Turns{CostPer90: 1}, Terrain: []pathfind.Terrain{{Value: 2, Weight: new(1e9)}},
	}))
	query := pathfind.Between(cell(6, 67), cell(186, 156))
	cold := must(m.Solve(t.Context(), query))
	must(m.Prepare(t.Context()))
	if got := must(m.Solve(t.Context(), query)); got.Stats.Engine == cold.Stats.Engine || got.Stats.Expanded > cold.Stats.Expanded*5/4 || math.Abs(got.Cost-cold.Cost) > 1e-9*cold.Cost {
		t.Errorf("prepared: %v and %+v; cold: %v and %+v", got.Cost, got.Stats, cold.Cost, cold.Stats)
	}
}

func TestEasyQuestionsOnVastBoardsTakeLittleWork(t *testing.T) {
	const side = 16384
	board := pathfind.Grid{Width: side, Height: side}
	for _, moves := range []pathfind.MoveSet{pathfind.Knight, pathfind.DeathKnight, pathfind.Octile} {
		m := must(pathfind.Compile(t.Context(), board, pathfind.Rules{MoveSet: moves}))
		for _, goal := range []pathfind.Cell{cell(16383, 10922), cell(16382, 10921), cell(16380, 2), cell(8000, 16382), cell(4, 16380)} {
			if got := must(m.Solve(t.Context(), pathfind.Between(cell(0, 0), goal))); got.Stats.Expanded > 4*side {
				t.Errorf("moves %d to %v: %d expansions", moves, goal, got.Stats.Expanded)
			}
		}
		query := pathfind.MatrixQuery{Sources: []pathfind.Cell{cell(0, 0), cell(4998, 3)}, Targets: []pathfind.Cell{cell(4996, 4998), cell(2, 4001)}}
		if got := must(m.Matrix(t.Context(), query)); got.Expanded > 16*side {
			t.Errorf("moves %d: %d expansions for four pairs", moves, got.Expanded)
		}
	}
}
