package jps_test

import (
	"errors"
	"math"
	"sync"
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

func open(p *enginetest.Problem, w *grid.World) engine.Searcher {
	table, err := jps.NewTable(p.Meter, w)
	p.Must(err)
	return table.NewSearcher(p.Meter)
}

func TestConforms(t *testing.T) { enginetest.Conform(t, 300, jps.Supports, open) }

func TestJumpsOverSeveralWords(t *testing.T) {
	sparse := func(p *enginetest.Problem) {
		width, height := enginetest.Pick(p.Rand, 127, 128, 129, 256, 400), enginetest.Pick(p.Rand, 5, 140)
		if p.Rand.IntN(2) == 0 {
			width, height = height, width
		}
		p.Grid = &grid.Grid{Width: width, Height: height}
		p.Rules, p.Blocked, p.Occupied = grid.DefaultRules(), enginetest.Cells(p.Rand, p.Grid, 30), nil
		corners := enginetest.Corners(p.Rand)
		p.Rules.Moves = enginetest.Pick(p.Rand, grid.Orthogonal(), grid.Octile(corners), grid.Octile(corners), grid.King(corners))
	}
	enginetest.RunPlain(t, 12, sparse, func(p *enginetest.Problem) {
		q := route.Query{Start: grid.Cell{Row: 1}, Goals: []grid.Cell{{Row: p.Grid.Height - 2, Col: p.Grid.Width - 1}}, MaxCost: math.Inf(1)}
		w := p.World.TiesBroken()
		p.Check(q, p.Solve(open(p, w), w, q))
	})
}

func structured(p *enginetest.Problem) {
	corners := enginetest.Corners(p.Rand)
	p.DrawStructured(grid.Orthogonal(), grid.Octile(corners), grid.Octile(corners), grid.King(corners))
	if p.Rand.IntN(2) == 0 {
		p.AddStairs(enginetest.Pick(p.Rand, 2, 12))
		if p.Compile(); !p.World.TiesBroken().Traits().Within(jps.Supports) { // a king's ties cannot be broken
			p.Rules.Moves = grid.Octile(corners)
		}
	}
}

// A revision is a table with the problem that it should answer.
type revision struct {
	*enginetest.Problem
	table *jps.Table
}

func firstRevision(p *enginetest.Problem) revision {
	table, err := jps.NewTable(p.Meter, p.World.TiesBroken())
	p.Must(err)
	return revision{p, table}
}

func (r revision) changed() revision {
	next, areas := r.Changed()
	table, err := r.table.Edited(r.Meter, next.World.TiesBroken(), areas)
	r.Must(err)
	return revision{next, table}
}

func (r revision) solve(q route.Query) route.Result {
	searcher := r.table.NewSearcher(r.Meter)
	defer searcher.Close()
	return r.Solve(searcher, r.World.TiesBroken(), q)
}

// Edits branch off old revisions too, and one graph serves them all. Asking one query of
// each makes it meet the surveys that were made for the others.
func TestRevisionsConform(t *testing.T) {
	enginetest.RunPlain(t, 6, structured, func(p *enginetest.Problem) {
		revisions, q := []revision{firstRevision(p)}, p.PlainQuery()
		for step := range 30 {
			latest := revisions[step]
			if step%6 == 0 {
				q = latest.PlainQuery()
			}
			next := enginetest.Pick(p.Rand, latest, latest, latest, enginetest.Pick(p.Rand, revisions...)).changed()
			for _, r := range []revision{next, enginetest.Pick(p.Rand, revisions...)} {
				r.Check(q, r.solve(q))
			}
			revisions = append(revisions, next)
		}
	})
}

// Each view is searched often enough to settle on its walls, and some starts are occupied.
func TestCrowdsConform(t *testing.T) {
	enginetest.RunPlain(t, 12, structured, func(p *enginetest.Problem) {
		r := firstRevision(p)
		p.Must(r.table.Learn(p.Meter, enginetest.Pick[int64](p.Rand, 0, 1e5, math.MaxInt64)))
		for range 4 {
			view := r.Crowded()
			w := view.World.TiesBroken()
			table, err := r.table.Edited(p.Meter, w, w.Differences(r.World))
			p.Must(err)
			searcher := table.NewViewSearcher(p.Meter, r.World)
			for i := range enginetest.Pick(p.Rand, 2, 6) {
				q := view.PlainQuery()
				if i%2 == 1 && len(view.Occupied) > 0 {
					q.Start = enginetest.Pick(p.Rand, view.Occupied...)
				}
				view.Check(q, view.Solve(searcher, w, q))
			}
			searcher.Close()
			r = r.changed()
		}
	})
}

func TestRevisionsAreSearchedAtOnce(t *testing.T) {
	enginetest.RunPlain(t, 4, structured, func(p *enginetest.Problem) {
		var searches sync.WaitGroup
		var revisions [8]revision
		var results [len(revisions)]route.Result
		r, q := firstRevision(p), p.PlainQuery()
		for i := range revisions {
			r = r.changed()
			revisions[i] = revision{new(*r.Problem), r.table}
			revisions[i].Meter = new(enginetest.Meter)
			searches.Go(func() {
				for range 20 {
					results[i] = revisions[i].solve(q)
				}
			})
		}
		searches.Wait()
		for i, r := range revisions {
			r.Check(q, results[i])
		}
	})
}

func TestAFullGraphStillFindsPaths(t *testing.T) {
	enginetest.RunPlain(t, 20, structured, func(p *enginetest.Problem) {
		r := firstRevision(p)
		bare, most := r.table.Bytes(), enginetest.Pick[int64](p.Rand, 0, 4<<10, 16<<10)
		r.table.LimitGraphs(most)
		for range 6 {
			q := r.PlainQuery()
			r.Check(q, r.solve(q))
			if kept := r.table.Bytes() - bare; kept > most {
				p.Fatalf("%d bytes of graphs are kept, over the limit of %d", kept, most)
			}
			r = r.changed()
		}
	})
}

func TestTheLastRowAndColumnOfTheLongestGrids(t *testing.T) {
	const longest = 1 << 16
	for _, size := range []grid.Cell{{Row: 3, Col: longest}, {Row: longest, Col: 3}} {
		last := size.Plus(grid.Offset{DRow: -1, DCol: -1})
		cornered := func(p *enginetest.Problem) {
			p.Grid, p.Rules, p.Occupied = &grid.Grid{Width: size.Col, Height: size.Row}, grid.DefaultRules(), nil
			p.Rules.Moves = grid.Octile(grid.BothOpen)
			p.Blocked = []grid.Cell{{Row: last.Row - 1, Col: last.Col - 1}, {Row: last.Row, Col: last.Col - 1}}
		}
		enginetest.RunPlain(t, 1, cornered, func(p *enginetest.Problem) {
			r, q := firstRevision(p), route.Query{Goals: []grid.Cell{last}, MaxCost: math.Inf(1)}
			p.Check(q, r.solve(q), r.solve(q))
		})
	}
}

func TestAnEditCopiesLittleMoreThanItsColumns(t *testing.T) {
	const side, most = 8192, 4*8192/8 + 2<<10
	meter, area := new(enginetest.Meter), grid.Rect{Top: 100, Left: 100, Bottom: 104, Right: 104}
	w, err := grid.Compile(meter, &grid.Grid{Width: side, Height: side}, grid.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	table, tableErr := jps.NewTable(meter, w)
	w, editErr := w.Edited(meter, []grid.Edit{{Rect: area}})
	if err := errors.Join(tableErr, editErr); err != nil {
		t.Fatal(err)
	}
	meter.Held = 0
	if _, err := table.Edited(meter, w, []grid.Rect{area}); err != nil || meter.Held == 0 || meter.Held > most {
		t.Errorf("an edit copies %d bytes, want at most %d (%v)", meter.Held, most, err)
	}
}

// The library keeps idle sessions for each revision, and drops them without a word.
func TestARestingSearcherLeavesItsGraphToOthers(t *testing.T) {
	enginetest.RunPlain(t, 6, structured, func(p *enginetest.Problem) {
		r := firstRevision(p)
		bare, searcher := r.table.Bytes(), r.table.NewSearcher(p.Meter)
		defer searcher.Close()
		for later := r; later == r || p.Rand.IntN(4) > 0; {
			q := p.PlainQuery()
			p.Check(q, p.Solve(searcher, p.World.TiesBroken(), q))
			if searcher.Rest(); r.table.Bytes() == bare {
				p.Fatal("the table has no graph")
			}
			later = later.changed()
			later.Check(q, later.solve(q))
		}
	})
}
