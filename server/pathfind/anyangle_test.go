package pathfind_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

var anyAngle = pathfind.Rules{MoveSet: pathfind.AnyAngle}

func TestALineBendsAtCornersAndPassesNoPinch(t *testing.T) {
	m := must(pathfind.Compile(t.Context(), pathfind.Grid{Width: 4, Height: 3, Cells: []byte{1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1}}, anyAngle))
	q := pathfind.Between(cell(1, 1), cell(0, 2))
	got := must(m.Solve(t.Context(), q))
	want := []pathfind.Point{{Row: 1, Col: 1}, {Row: 1.5, Col: 1.5}, {Row: 1.5, Col: 2.5}, {Row: 0.5, Col: 2.5}, {Row: 0, Col: 2}}
	if !slices.Equal(got.Points, want) || math.Abs(got.Cost-2-math.Sqrt2) > 1e-12 || got.Steps != 4 || got.Turns != 3 || len(got.Path.Legs) > 0 {
		t.Errorf("got %+v", got)
	}
	q.StartHeading, q.GoalHeading = pathfind.Offset{DRow: 3, DCol: 3}, pathfind.Offset{DRow: 1}
	if got := must(m.Solve(t.Context(), q)); got.Turns != 4 {
		t.Errorf("with headings: %+v", got)
	}
	snapped := pathfind.Query{Start: cell(0, 1), Goals: []pathfind.Cell{cell(2, 1)}, Snap: 1}
	if got := must(m.Solve(t.Context(), snapped)); !slices.Equal(got.Points, []pathfind.Point{{}, {Row: 2, Col: 1}}) {
		t.Errorf("from a wall: %+v", got)
	}
}

func TestAnyAngleNamesWhatItCannotHonour(t *testing.T) {
	for want, change := range map[string]func(*pathfind.Grid, *pathfind.Rules){
		"hex":       func(g *pathfind.Grid, _ *pathfind.Rules) { g.Layout = pathfind.HexOddRows },
		"wrap_rows": func(g *pathfind.Grid, _ *pathfind.Rules) { g.WrapRows = true },
		"wrap_cols": func(g *pathfind.Grid, _ *pathfind.Rules) { g.WrapCols = true },
		"links":     func(g *pathfind.Grid, _ *pathfind.Rules) { g.Links = []pathfind.Link{{To: cell(1, 1)}} },
		"climb":     func(g *pathfind.Grid, r *pathfind.Rules) { g.Heights, r.Climb = make([]float64, 16), &pathfind.Climb{} },
		"turns":     func(_ *pathfind.Grid, r *pathfind.Rules) { r.Turns.MinRun = 2 },
		"margin":    func(_ *pathfind.Grid, r *pathfind.Rules) { r.Margin = pathfind.Margin{Distance: 1, Weight: 1} },
		"exits": func(_ *pathfind.Grid, r *pathfind.Rules) {
			r.Terrain = []pathfind.Terrain{{Value: 1, Exits: []pathfind.Offset{{DRow: 1, DCol: 1}}}}
		},
	} {
		g, rules := pathfind.Grid{Width: 4, Height: 4}, anyAngle
		change(&g, &rules)
		_, err := pathfind.Compile(t.Context(), g, rules)
		wantRefusal(t, err, want)
	}
	m := must(pathfind.Compile(t.Context(), pathfind.Grid{Width: 4, Height: 4}, anyAngle))
	_, err := m.Field(t.Context(), pathfind.FieldQuery{Origins: []pathfind.Cell{{}}})
	wantRefusal(t, err, "field")
	wantRefusal(t, m.CanSmooth(), "smooth")
}

func wantRefusal(t *testing.T, err error, other string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "any-angle") || !strings.Contains(err.Error(), other) {
		t.Errorf("with %s: got %v", other, err)
	}
}

func TestAnyAngleRefusesUnequalWeightsOnlyWhileTheyAreOpen(t *testing.T) {
	ctx, q, mud := t.Context(), pathfind.Between(cell(1, 1), cell(3, 3)), pathfind.Edit{At: cell(0, 4), Value: 7}
	even := must(pathfind.Compile(ctx, pathfind.Grid{Width: 5, Height: 5}, anyAngle))
	must(even.Prepare(ctx))
	muddy := must(even.Edit(ctx, mud))
	_, solveErr := muddy.Solve(ctx, q)
	_, matrixErr := muddy.Matrix(ctx, pathfind.MatrixQuery{Sources: q.Goals, Targets: q.Goals})
	_, traceErr := muddy.Trace(ctx, q, func(*pathfind.Expansion) error { return nil })
	_, prepareErr := muddy.Prepare(ctx)
	for _, err := range []error{solveErr, matrixErr, traceErr, prepareErr} {
		wantRefusal(t, err, "(0,4) weighs 7")
	}
	disc := must(pathfind.Compile(ctx, pathfind.Grid{Width: 5, Height: 5}, pathfind.Rules{MoveSet: pathfind.AnyAngle, AgentRadius: 0.1}))
	for name, m := range map[string]*pathfind.Map{
		"dried":     must(muddy.Edit(ctx, pathfind.Edit{At: mud.At, Value: 1})),
		"blocked":   must(muddy.WithObstacles(ctx, pathfind.Obstacles{Blocked: []pathfind.Cell{mud.At}})),
		"too tight": must(disc.Edit(ctx, mud)),
	} {
		if got, err := m.Solve(ctx, q); err != nil || got.Cost != math.Sqrt(8) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

// specks returns a square with one cell in so many a wall.
func specks(side, oneIn int) pathfind.Grid {
	g, rng := pathfind.Grid{Width: side, Height: side, Cells: slices.Repeat([]byte{1}, side*side)}, rand.New(rand.NewPCG(3, 4))
	for range side * side / oneIn {
		g.Cells[rng.IntN(len(g.Cells))] = 0
	}
	return g
}

func TestALongBatchOfLinesBuildsAGraph(t *testing.T) {
	g, queries := specks(96, 8), randomQueries(96, 1000)
	m, cold, engines := must(pathfind.Compile(t.Context(), g, anyAngle)), must(pathfind.Compile(t.Context(), g, anyAngle)), map[string]int{}
	var got pathfind.Result
	for i, err := range m.BatchInto(t.Context(), &got, queries) {
		if want := must(cold.Solve(t.Context(), queries[i])); err != nil || math.Abs(got.Cost-want.Cost) > 1e-9 || got.Outcome != want.Outcome {
			t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
		engines[got.Stats.Engine]++
	}
	if _, prepared := m.Index(); engines["corner-graph"] < len(queries)/2 || m.Bytes() <= cold.Bytes() || prepared {
		t.Errorf("engines %v, and %d bytes against %d", engines, m.Bytes(), cold.Bytes())
	}
}

// A thrifty host fails once a call has had some memory, or some milliseconds' worth of checks.
type thrifty struct {
	work.Unlimited
	bytes, checks int64
}

var errSpent = errors.New("the allowance is spent")

func (h *thrifty) Reserve(bytes int64) error {
	if h.bytes -= bytes; h.bytes < 0 {
		return errSpent
	}
	return nil
}

func (h *thrifty) Check() error {
	if h.checks--; h.checks < 0 {
		return errSpent
	}
	return nil
}

func TestAShortLineDoesNotPayForAVastMap(t *testing.T) {
	for _, oneIn := range []int{1 << 14, 1 << 9, 5} {
		g := specks(4096, oneIn)
		wall := pathfind.Edit{At: cell(1990, 2005), Height: 20}
		if err := g.Apply(pathfind.Edit{At: cell(1988, 1998), Height: 24, Width: 15, Value: 1}, wall); err != nil {
			t.Fatal(err)
		}
		m := must(pathfind.Compile(t.Context(), g, anyAngle))
		for _, goal := range []pathfind.Cell{cell(2000, 2010), cell(2003, 2005)} {
			ctx := work.WithHost(t.Context(), &thrifty{bytes: 256 << 10, checks: 1})
			if got, err := m.Solve(ctx, pathfind.Query{Start: cell(2000, 2000), Goals: []pathfind.Cell{goal}, Closest: true}); err != nil || !got.HasPath {
				t.Errorf("with one wall in %d cells: got %+v, %v", oneIn, got, err)
			}
		}
	}
}

func TestLinesGiveUpOnGoalsThatAreCutOff(t *testing.T) {
	const side = 768
	var fence []pathfind.Cell
	for row := range side {
		fence = append(fence, cell(row, side/2))
	}
	m := must(must(pathfind.Compile(t.Context(), specks(side, 300), anyAngle)).WithObstacles(t.Context(), pathfind.Obstacles{Blocked: fence}))
	ctx := work.WithHost(t.Context(), &thrifty{bytes: 16 << 20, checks: 150})
	got, err := m.Solve(ctx, pathfind.Query{Start: cell(300, 300), Goals: []pathfind.Cell{cell(300, 700)}, Closest: true})
	if err != nil || got.Outcome != pathfind.Unreachable || !got.Partial || got.Points[len(got.Points)-1] != (pathfind.Point{Row: 300, Col: side/2 - 1}) {
		t.Errorf("got %+v, %v", got, err)
	}
	ends := []pathfind.Cell{cell(300, 300), cell(300, 700), cell(310, 300)}
	table := must(m.Matrix(t.Context(), pathfind.MatrixQuery{Sources: ends[:1], Targets: ends}))
	if want := must(m.Solve(t.Context(), pathfind.Between(ends[0], ends[2]))); table.At(0, 0) != 0 || !math.IsInf(table.At(0, 1), 1) || math.Abs(table.At(0, 2)-want.Cost) > 1e-9 {
		t.Errorf("got %v", table.Costs)
	}
}

func TestAGraphThatWouldSlowLinesIsDropped(t *testing.T) {
	for oneIn, want := range map[int]string{400: "", 6: "corner-hierarchy"} {
		side := 48 + oneIn/2
		if index := must(must(pathfind.Compile(t.Context(), specks(side, oneIn), anyAngle)).Prepare(t.Context())); index.Name != want {
			t.Errorf("one wall in %d cells gets %+v", oneIn, index)
		}
	}
}

// The straight line between the ends just grazes one wall, halfway along the longest grid.
func TestSightIsExactAtTheGreatestLength(t *testing.T) {
	const last, middle = pathfind.MaxGridSide - 1, pathfind.MaxGridSide / 2
	for _, at := range []func(across, along int) pathfind.Cell{cell, func(across, along int) pathfind.Cell { return cell(along, across) }} {
		size := at(3, last+1)
		for _, c := range []struct {
			walls []pathfind.Cell
			steps int
		}{
			{[]pathfind.Cell{at(0, middle)}, 1},
			{[]pathfind.Cell{at(0, middle-1)}, 2},
			{[]pathfind.Cell{at(1, middle)}, 2},
			{[]pathfind.Cell{at(0, middle), at(1, middle-1)}, 3},
		} {
			g := pathfind.Grid{Width: size.Col, Height: size.Row}
			m := must(must(pathfind.Compile(t.Context(), g, anyAngle)).WithObstacles(t.Context(), pathfind.Obstacles{Blocked: c.walls}))
			if got := must(m.Solve(t.Context(), pathfind.Between(at(0, 0), at(1, last)))); got.Steps != c.steps {
				t.Errorf("round %v: got %v", c.walls, got.Points)
			}
		}
	}
}
