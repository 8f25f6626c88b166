package lanes_test

import (
	"testing"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
)

func structured(p *enginetest.Problem) { p.DrawStructured(grid.Orthogonal()) }

func TestLooksAgreeWithStepsInEveryVersion(t *testing.T) {
	enginetest.RunPlain(t, 20, structured, func(p *enginetest.Problem) {
		l, err := lanes.New(p.Meter, p.World.OpenCells, p.World.Width)
		p.Must(err)
		versions := map[*lanes.Lanes]*grid.World{l: p.World}
		for range 12 {
			var areas []grid.Rect
			p, areas = p.Changed()
			l, err = l.Edited(p.Meter, p.World.OpenCells, areas)
			p.Must(err)
			versions[l] = p.World
		}
		for l, w := range versions {
			for i := 0; i < w.Width*w.Height; i += 3 {
				from, step, limit, want := grid.Cell{Row: i / w.Width, Col: i % w.Width}, compass.Offsets[i/3%4*2], i%199, 0
				for want < limit && w.Open(from.Plus(step.Times(want+1))) {
					want++
				}
				if got := l.Look(from, step, limit); got != want {
					p.Fatalf("a look from %v by %v for %d cells passes %d, want %d", from, step, limit, got, want)
				}
			}
		}
	})
}
