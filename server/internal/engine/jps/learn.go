package jps

import (
	"cmp"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Learn makes the surveys that searches would, so that the first are as fast as later ones.
// It stops short after some effort, in about nanoseconds, or at half the room for graphs.
func (t *Table) Learn(meter work.Meter, effort int64) error {
	if t.vacant != nil { // the surveys near occupied cells are never kept
		return nil
	}
	l := learner{Searcher: t.NewSearcher(meter), pace: work.Pace(meter), effort: effort}
	defer l.Close()
	l.takeGraph()
	open := t.world.OpenCells
	for first := range grid.WordsIn([]grid.Rect{t.world.Bounds()}) {
		inland := ^uint64(0)
		for _, o := range compass.Offsets {
			inland &= open.Word(first.Plus(o))
		}
		for c := range grid.CellsOf(first, open.Word(first)&^inland) {
			l.addJumpsTo(c)
		}
		if done, err := l.surveyPending(); done || err != nil {
			return err
		}
	}
	return nil
}

type learner struct {
	*Searcher
	pace    work.Pacer
	effort  int64
	pending []arc
}

// addJumpsTo queues a cell for each direction in which it is a jump point.
func (l *learner) addJumpsTo(c grid.Cell) {
	open := around(l.world.OpenCells, c)
	for d := range compass.Anywhere {
		if l.next[compass.Anywhere][open]&d.Turned(4).Bit() != 0 && l.next[d][open]&^l.Natural(d) != 0 {
			l.pending = append(l.pending, l.arcFor(jump{c, d}, l.Rules, true))
		}
	}
}

// surveyPending goes depth first, which lays the nodes of a path near each other in memory.
func (l *learner) surveyPending() (done bool, err error) {
	const effortOfWord, effortOfJump = 16, 128
	for len(l.pending) > 0 {
		if l.effort < 0 || l.graph.bytes() > l.mostGraphBytes/2 {
			return true, nil
		}
		a := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		if !a.hasOwnNode() || l.nodes[a.node].checked != never {
			continue
		}
		l.survey.effort = 0
		l.pending = append(l.pending, l.resurvey(a, &l.survey)...)
		spent := effortOfWord*l.survey.effort + effortOfJump*len(l.latest)
		l.effort -= int64(spent)
		if err := cmp.Or(l.meter.Cover(l.bytes()+bytesOf(l.pending)), l.pace.Spend(spent)); err != nil {
			return true, err
		}
	}
	return false, l.pace.Spend(64)
}
