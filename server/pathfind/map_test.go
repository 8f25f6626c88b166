package pathfind_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"example.com/gridpath/server/pathfind"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rooms has a wall every so many cells, with a door in the middle of each.
func rooms(side, every, door int) pathfind.Grid {
	g := pathfind.Grid{Width: side, Height: side, Cells: make([]byte, side*side)}
	inDoor := func(along int) bool { return along%every >= (every-door)/2 && along%every < (every+door)/2 }
	for i := range g.Cells {
		row, col := i/side, i%side
		if (row%every != every-1 || inDoor(col)) && (col%every != every-1 || inDoor(row)) {
			g.Cells[i] = 1
		}
	}
	return g
}

func randomQueries(side, count int) []pathfind.Query {
	rng, queries := rand.New(rand.NewPCG(1, 2)), make([]pathfind.Query, count)
	for i := range queries {
		queries[i] = pathfind.Between(cell(rng.IntN(side), rng.IntN(side)), cell(rng.IntN(side), rng.IntN(side)))
	}
	return queries
}

func TestTheLibraryImportsOnlyTheStandardLibraryAndX(t *testing.T) {
	modules := must(exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".").Output())
	for module := range strings.FieldsSeq(string(modules)) {
		if module != "example.com/gridpath" && !strings.HasPrefix(module, "golang.org/x/") {
			t.Errorf("it imports %s", module)
		}
	}
}

func TestAMapAndItsResultsOwnTheirMemory(t *testing.T) {
	g, moves := must(pathfind.ParseGrid([]string{"..2", "..."}, pathfind.Legend{'2': 2})), []pathfind.Move{{DCol: 1, Clear: []pathfind.Offset{{}}}, {DRow: 1}}
	m := must(pathfind.Compile(t.Context(), g, pathfind.Rules{Moves: moves}))
	clear(g.Cells)
	moves[0].Clear[0].DRow = 50
	first := must(m.Solve(t.Context(), pathfind.Between(cell(0, 0), cell(0, 2))))
	field := must(m.Field(t.Context(), pathfind.FieldQuery{Origins: []pathfind.Cell{{}}}))
	must(m.Solve(t.Context(), pathfind.Between(cell(0, 0), cell(1, 0))))
	must(m.Field(t.Context(), pathfind.FieldQuery{Origins: []pathfind.Cell{{Col: 2}}})).Release()
	if first.Cost != 3 || !slices.Equal(first.Path.Legs, []pathfind.Leg{{Offset: pathfind.Offset{DCol: 1}, Count: 2}}) {
		t.Errorf("the first result is now %+v", first)
	}
	if got := field.AppendRow(nil, 0); !slices.Equal(got, []float64{0, 1, 3}) || !math.IsInf(field.Cost(cell(-1, 5)), 1) {
		t.Errorf("the first field is now %v", got)
	}
}

func TestAPreparedQueryAllocatesNothing(t *testing.T) {
	if raceDetector {
		t.Skip("under the race detector, a pool drops what it is given")
	}
	for _, c := range []struct {
		rules  pathfind.Rules
		engine string
	}{
		{pathfind.Rules{MoveSet: pathfind.Octile}, "subgoal-hierarchy"},
		{pathfind.Rules{}, "hierarchy"},
		{pathfind.Rules{MoveSet: pathfind.Octile, Turns: pathfind.Turns{CostPer90: 1}}, "taut-runs"},
		{pathfind.Rules{MoveSet: pathfind.Octile, Turns: pathfind.Turns{Cost: 5, CostPer90: 1}}, "landmarks"},
	} {
		ctx, m := t.Context(), must(pathfind.Compile(t.Context(), rooms(64, 16, 2), c.rules))
		must(m.Prepare(ctx))
		var result pathfind.Result
		allocations := testing.AllocsPerRun(20, func() {
			must(0, m.SolveInto(ctx, &result, pathfind.Between(cell(1, 1), cell(60, 50))))
		})
		if allocations != 0 || result.Stats.Engine != c.engine || !result.HasPath {
			t.Errorf("%v allocations for %+v", allocations, result)
		}
	}
}

func TestGoroutinesShareAMapWhileItIsPrepared(t *testing.T) {
	const side = 96
	m, queries := must(pathfind.Compile(t.Context(), rooms(side, 16, 2), pathfind.Rules{})), randomQueries(side, 300)
	var want []float64
	for _, q := range queries {
		q.Algorithm = pathfind.Dijkstra
		want = append(want, must(m.Solve(t.Context(), q)).Cost)
	}
	var users sync.WaitGroup
	users.Go(func() { must(m.Prepare(t.Context())) })
	for range 3 {
		users.Go(func() {
			var results []pathfind.Result
			for result, err := range m.Batch(t.Context(), queries) {
				results = append(results, must(result, err))
			}
			for i, result := range results {
				walked := len(slices.Collect(result.Path.Cells())) - 1
				if alone := must(m.Solve(t.Context(), queries[i])); result.Cost != want[i] || alone.Cost != want[i] || float64(walked) != want[i] {
					t.Errorf("query %d costs %v in a batch, over %d steps, and %v alone; want %v", i, result.Cost, walked, alone.Cost, want[i])
				}
			}
		})
	}
	users.Wait()
}

func TestLeavingABatchStopsItsWorkers(t *testing.T) {
	m, queries := must(pathfind.Compile(t.Context(), pathfind.Grid{Width: 300, Height: 300}, pathfind.Rules{})), randomQueries(300, 100_000)
	for i := range queries {
		queries[i].Algorithm = pathfind.Dijkstra
	}
	seen := 0
	for _, err := range m.Batch(t.Context(), queries) {
		if err != nil {
			t.Fatal(err)
		}
		seen++
		if seen == 30 {
			break
		}
	}
	goleak.VerifyNone(t)
}

func TestEveryCallStopsWithItsContext(t *testing.T) {
	m := must(pathfind.Compile(t.Context(), rooms(1024, 16, 2), pathfind.Rules{}))
	far, corners := pathfind.Between(cell(0, 0), cell(1000, 1000)), []pathfind.Cell{{}, {Row: 1000, Col: 1000}}
	far.Algorithm = pathfind.Dijkstra
	for name, call := range map[string]func(context.Context) error{
		"Solve": func(ctx context.Context) error { _, err := m.Solve(ctx, far); return err },
		"Matrix": func(ctx context.Context) error {
			_, err := m.Matrix(ctx, pathfind.MatrixQuery{Sources: corners, Targets: corners})
			return err
		},
		"Field": func(ctx context.Context) error {
			_, err := m.Field(ctx, pathfind.FieldQuery{Origins: corners})
			return err
		},
		"Prepare": func(ctx context.Context) error { _, err := m.Prepare(ctx); return err },
		"Compile": func(ctx context.Context) error {
			_, err := pathfind.Compile(ctx, rooms(1024, 16, 2), pathfind.Rules{AgentSize: 2})
			return err
		},
	} {
		if err := call(&endingContext{Context: t.Context(), looksLeft: 2}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range m.Batch(ctx, slices.Repeat([]pathfind.Query{far}, 1000)) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("Batch: %v", last)
	}
}

// An endingContext is cancelled once it has been looked at a few times.
type endingContext struct {
	context.Context
	looksLeft int
}

func (c *endingContext) Err() error {
	c.looksLeft--
	if c.looksLeft < 0 {
		return context.Canceled
	}
	return nil
}

// The service's tests cover the faults that a message can have too.
func TestFaultsNameTheirFields(t *testing.T) {
	ctx, m := t.Context(), compile(t, "../..", pathfind.Rules{})
	failure := func(_ any, err error) error { return err }
	rulesFault := func(rules pathfind.Rules) error {
		return failure(pathfind.Compile(ctx, pathfind.Grid{Width: 1, Height: 1}, rules))
	}
	var batchFault error
	for _, err := range m.Batch(ctx, []pathfind.Query{pathfind.Between(cell(0, 0), cell(1, 1)), {}}) {
		batchFault = errors.Join(batchFault, err)
	}
	for field, err := range map[string]error{
		"grid.width":           failure(pathfind.Compile(ctx, pathfind.Grid{}, pathfind.Rules{})),
		"grid.cells":           failure(pathfind.Compile(ctx, pathfind.Grid{Width: 2, Height: 2, Cells: []byte{1}}, pathfind.Rules{})),
		"grid.rows":            failure(pathfind.ParseGrid(nil, nil)),
		"rules.moves":          rulesFault(pathfind.Rules{Moves: make([]pathfind.Move, 129)}),
		"rules.moves[0]":       rulesFault(pathfind.Rules{Moves: []pathfind.Move{{DRow: math.MinInt}}}),
		"rules.moves[0].clear": rulesFault(pathfind.Rules{Moves: []pathfind.Move{{DRow: 1, Clear: make([]pathfind.Offset, 129)}}}),
		"rules.terrain[0]":     rulesFault(pathfind.Rules{Terrain: []pathfind.Terrain{{Weight: new(2.0), Wall: true}}}),
		"rules.occupied[0]":    failure(m.WithObstacles(ctx, pathfind.Obstacles{Occupied: []pathfind.Cell{{Row: 2}}})),
		"query.goals":          failure(m.Solve(ctx, pathfind.Query{})),
		"query.algorithm":      failure(m.Solve(ctx, pathfind.Query{Goals: []pathfind.Cell{{}}, Algorithm: 9})),
		"query.start_heading":  failure(m.Solve(ctx, pathfind.Query{Goals: []pathfind.Cell{{}}, StartHeading: pathfind.Offset{DRow: math.MaxInt}})),
		"queries[1].goals":     batchFault,
		"targets":              failure(m.Matrix(ctx, pathfind.MatrixQuery{Sources: []pathfind.Cell{{}}})),
		"origins[0]":           failure(m.Field(ctx, pathfind.FieldQuery{Origins: []pathfind.Cell{{Col: -1}}})),
	} {
		if invalid, ok := errors.AsType[*pathfind.Error](err); !ok || invalid.Field != field {
			t.Errorf("got %v, want a fault in %s", err, field)
		}
	}
}
