package jps

import (
	"math"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
)

// A survey that is wrongly kept would spoil few paths, so this compares every one.
func TestRememberedSurveysAreThoseOfTheTable(t *testing.T) {
	structured := func(p *enginetest.Problem) {
		p.DrawStructured(grid.Orthogonal(), grid.Octile(enginetest.Corners(p.Rand)))
		p.AddStairs(enginetest.Pick(p.Rand, 0, 20))
	}
	enginetest.RunPlain(t, 12, structured, func(p *enginetest.Problem) {
		first, err := NewTable(p.Meter, p.World)
		p.Must(err)
		first.LimitGraphs(1 << 30)
		p.Must(first.Learn(p.Meter, enginetest.Pick[int64](p.Rand, 0, math.MaxInt64)))
		problems, tables := []*enginetest.Problem{p}, []*Table{first}
		for step := range 30 {
			parent := max(len(tables)-1-p.Rand.IntN(3), 0)
			next, areas := problems[parent].Changed()
			table, err := tables[parent].Edited(p.Meter, next.World, areas)
			p.Must(err)
			problems, tables = append(problems, next), append(tables, table)
			if step%3 == 0 {
				view := next.Crowded()
				table, err = table.Edited(p.Meter, view.World, view.World.Differences(next.World))
				p.Must(err)
			}
			searcher := table.NewViewSearcher(p.Meter, next.World)
			searcher.checkSurveys(next)
			searcher.Close()
		}
	})
}

func (g *graph) arcsToNodes() (arcs []arc) {
	for id, p := range g.points {
		for node := p.firstNode; node != 0; node = g.nodes[node].sibling {
			arcs = append(arcs, arc{uint32(id), node})
		}
	}
	return arcs
}

func (s *Searcher) checkSurveys(p *enginetest.Problem) {
	s.takeGraph()
	s.points[0].place = placeOf(p.PlainQuery().Start)
	pending := s.arcsToNodes()
	fresh, known := &survey{Table: s.Table}, uint32(len(s.nodes))
	for pending = append(pending, arc{node: uint32(compass.Anywhere)}); len(pending) > 0; pending = pending[1:] {
		from := s.endOf(pending[0])
		if !s.world.Open(from.to) {
			continue
		}
		var jumps []jump
		for _, a := range s.arcsAfter(pending[0], &s.survey) {
			jumps = append(jumps, s.endOf(a))
			if a.node >= known {
				pending, known = append(pending, a), a.node+1
			}
		}
		if fresh.from(from); !slices.Equal(jumps, fresh.jumps) {
			p.Fatalf("after %v come %v, want %v", from, jumps, fresh.jumps)
		}
	}
}

// Each of a crowd's calls would otherwise undo the last one's surveys, and the next redo them.
func TestObstaclesLeaveTheSurveysAlone(t *testing.T) {
	enginetest.RunPlain(t, 8, func(p *enginetest.Problem) { p.DrawStructured(grid.Octile(grid.BothOpen)) }, func(p *enginetest.Problem) {
		table, err := NewTable(p.Meter, p.World)
		p.Must(err)
		table.LimitGraphs(1 << 30)
		p.Must(table.Learn(p.Meter, math.MaxInt64))
		view := p.Crowded()
		crowded, err := table.Edited(p.Meter, view.World, view.World.Differences(p.World))
		p.Must(err)
		searcher := crowded.NewViewSearcher(p.Meter, p.World)
		searcher.takeGraph()
		learnt := uint32(len(searcher.nodes))
		view.Solve(searcher, view.World, view.PlainQuery())
		searcher.Close()

		searcher = table.NewSearcher(p.Meter)
		defer searcher.Close()
		searcher.takeGraph()
		for _, a := range searcher.arcsToNodes() {
			if a.node < learnt {
				searcher.arcsAfter(a, &searcher.survey)
			}
		}
		if searcher.survey.effort > 0 {
			p.Errorf("%d words were scanned again", searcher.survey.effort)
		}
	})
}
