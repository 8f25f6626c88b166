package cornermarks_test

import (
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/cornermarks"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

func structured(p *enginetest.Problem) {
	p.DrawStructured(grid.Orthogonal(), grid.Octile(grid.BothOpen), grid.Octile(grid.BothOpen), grid.King(grid.BothOpen))
}

// A revision is a problem with its table, and marks that should hold for it.
type revision struct {
	*enginetest.Problem
	table *jps.Table
	marks *cornermarks.Marks
}

func firstRevision(p *enginetest.Problem) revision {
	table, err := jps.NewTable(p.Meter, p.World.TiesBroken())
	p.Must(err)
	marks, err := cornermarks.Build(p.Meter, p.World.TiesBroken(), math.MaxInt64)
	p.Must(err)
	return revision{p, table, marks}
}

func (r revision) changed() revision {
	next, areas := r.Changed()
	table, err := r.table.Edited(r.Meter, next.World.TiesBroken(), areas)
	r.Must(err)
	marks, err := r.marks.Edited(r.Meter, next.World.TiesBroken(), areas)
	r.Must(err)
	return revision{next, table, marks}
}

// withObstacles returns a view that goes by the same marks.
func (r revision) withObstacles() revision {
	view := r.Crowded()
	table, err := r.table.Edited(r.Meter, view.World.TiesBroken(), []grid.Rect{view.World.Bounds()})
	r.Must(err)
	return revision{view, table, r.marks}
}

func (r revision) solve(q route.Query) route.Result {
	searcher := r.table.NewSearcher(r.Meter)
	defer searcher.Close()
	if r.marks != nil {
		searcher.Guide = r.marks.NewGuide()
	}
	return r.Solve(searcher, r.World.TiesBroken(), q)
}

// checkConsistent fails the test if any step lowers the estimate by more than it costs. One
// link or repair that is missed shows here, though few paths would run by it.
func (r revision) checkConsistent(goal grid.Cell) {
	w, guide := r.World.TiesBroken(), r.marks.NewGuide()
	guide.Aim(goal)
	if estimate := guide.Estimate(goal); estimate != 0 {
		r.Fatalf("the goal %v is %d from itself", goal, estimate)
	}
	steps, estimates := compass.StepsOf(w), map[grid.Cell]int64{}
	for first := range grid.WordsIn([]grid.Rect{w.Bounds()}) {
		for c := range grid.CellsOf(first, w.OpenCells.Word(first)) {
			estimates[c] = guide.Estimate(c)
		}
	}
	for from, estimate := range estimates {
		for move, m := range w.Moves {
			if to := from.Plus(m.Offset); w.Legal(move, from)&1 != 0 && estimate-estimates[to] > steps.Distance(m.Offset) {
				r.Fatalf("towards %v, the estimate falls from %d at %v to %d at %v", goal, estimate, from, estimates[to], to)
			}
		}
	}
}

func TestRevisionsConform(t *testing.T) {
	problems, guided := 0, 0
	enginetest.RunPlain(t, 16, structured, func(p *enginetest.Problem) {
		revisions := []revision{firstRevision(p)}
		for step := 0; step < 24 && revisions[step].marks != nil; step++ {
			latest := revisions[step]
			next := enginetest.Pick(p.Rand, latest, latest, latest, enginetest.Pick(p.Rand, revisions...)).changed()
			revisions = append(revisions, next)
			r := enginetest.Pick(p.Rand, next, next, enginetest.Pick(p.Rand, revisions...))
			if step%4 == 0 {
				r = r.withObstacles()
			}
			q := r.PlainQuery()
			r.Check(q, r.solve(q))
			if step%4 == 3 && r.marks != nil && r.World.Open(q.Goals[0]) {
				r.checkConsistent(q.Goals[0])
				guided++
			}
		}
		problems++
	})
	if problems > 1 && guided < problems {
		t.Errorf("only %d revisions of %d problems had marks", guided, problems)
	}
}

// winding is a corridor that runs from side to side, a row at a time.
func winding(p *enginetest.Problem) { wind(p, 81) }

func wind(p *enginetest.Problem, side int) {
	p.Grid = &grid.Grid{Width: side, Height: side, Values: slices.Repeat([]byte{1}, side*side)}
	p.Rules, p.Blocked, p.Occupied = grid.DefaultRules(), nil, nil
	for row := 1; row < side; row += 2 {
		clear(p.Grid.Values[row*side+row/2%2:][:side-1])
	}
}

func TestBoundsFollowAnOpening(t *testing.T) {
	enginetest.RunPlain(t, 1, winding, func(p *enginetest.Problem) {
		before, door := firstRevision(p).marks, grid.Rect{Top: 41, Left: 40, Bottom: 42, Right: 41}
		w, err := p.World.Edited(p.Meter, []grid.Edit{{Rect: door, Value: 1}})
		p.Must(err)
		after, err := before.Edited(p.Meter, w, []grid.Rect{door})
		p.Must(err)
		for marks, want := range map[*cornermarks.Marks]int64{before: 162, after: 82} {
			guide := marks.NewGuide()
			guide.Aim(grid.Cell{Row: 42})
			if got := guide.Estimate(grid.Cell{Row: 40}); got != want*compass.StraightCost {
				p.Errorf("an estimate of %d steps, want %d", got/compass.StraightCost, want)
			}
		}
	})
}

func TestMarksGiveWayWhereTheyDoNotPay(t *testing.T) {
	enginetest.RunPlain(t, 1, winding, func(p *enginetest.Problem) {
		if marks, err := cornermarks.Build(p.Meter, p.World, 1000); marks != nil || err != nil {
			p.Errorf("with too little effort: marks of %d bytes, error %v", marks.Bytes(), err)
		}
		field, err := grid.Compile(p.Meter, &grid.Grid{Width: 1000, Height: 1000}, p.Rules)
		p.Must(err)
		if marks, err := cornermarks.Build(p.Meter, field, math.MaxInt64); marks != nil || err != nil {
			p.Errorf("on open ground: marks of %d bytes, error %v", marks.Bytes(), err)
		}
	})
}

func TestManyNewCornersWearMarksOut(t *testing.T) {
	enginetest.RunPlain(t, 1, winding, func(p *enginetest.Problem) {
		fresh, doors := firstRevision(p).marks, []grid.Edit(nil)
		for col := 3; col < 80; col += 3 {
			for row := 1; row < 20; row += 2 {
				doors = append(doors, grid.Edit{Rect: grid.Rect{Top: row, Left: col, Bottom: row + 1, Right: col + 1}, Value: 1})
			}
		}
		w, err := p.World.Edited(p.Meter, doors)
		p.Must(err)
		worn, err := fresh.Edited(p.Meter, w, w.Differences(p.World))
		p.Must(err)
		if fresh.Worn() || !worn.Worn() {
			p.Errorf("worn before: %v, and after: %v", fresh.Worn(), worn.Worn())
		}
	})
}

func TestFailuresAreReported(t *testing.T) {
	enginetest.RunPlain(t, 1, winding, func(p *enginetest.Problem) {
		door := grid.Rect{Top: 41, Left: 40, Bottom: 42, Right: 41}
		w, err := p.World.Edited(p.Meter, []grid.Edit{{Rect: door, Value: 1}})
		p.Must(err)
		enginetest.FailAtEachStep(t, func(meter work.Meter) error {
			account := &work.Account{Meter: meter}
			defer account.Close()
			marks, err := cornermarks.Build(account, p.World, math.MaxInt64)
			if err == nil {
				_, err = marks.Edited(account, w, []grid.Rect{door})
			}
			return err
		})
	})
}

// The corridor is 80,000 steps long.
func TestCostsPastTheCapAreStillBounds(t *testing.T) {
	enginetest.RunPlain(t, 1, func(p *enginetest.Problem) { wind(p, 401) }, func(p *enginetest.Problem) {
		r := firstRevision(p)
		if r.marks == nil {
			p.Fatal("no marks")
		}
		r.checkConsistent(grid.Cell{})
	})
}

func TestOctileStepsAreWholeTicks(t *testing.T) {
	octile := func(p *enginetest.Problem) { p.DrawStructured(grid.Octile(grid.BothOpen)) }
	enginetest.RunPlain(t, 1, octile, func(p *enginetest.Problem) {
		steps := compass.StepsOf(p.World)
		if ratio := float64(steps.DiagonalCost) / compass.StraightCost; steps.DiagonalCost%compass.Tick != 0 || math.Abs(ratio/math.Sqrt2-1) > 2.5e-10 {
			p.Errorf("a diagonal costs %d, which is %v steps", steps.DiagonalCost, ratio)
		}
	})
}
