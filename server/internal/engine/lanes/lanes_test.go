package lanes_test

import (
	"testing"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

func structured(p *enginetest.Problem) { p.DrawStructured(grid.Orthogonal()) }

func TestLooksAgreeWithStepsInEveryVersion(t *testing.T) {
	enginetest.Run(t, 20, structured, func(p *enginetest.Problem) {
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

func TestOnlyChangedCellsGetANewVersion(t *testing.T) {
	meter, wall := work.HostOf(t.Context()), grid.Rect{Top: 70, Left: 70, Bottom: 71, Right: 71}
	w, _ := grid.Compile(meter, &grid.Grid{Width: 200, Height: 200}, grid.DefaultRules())
	walled, _ := w.Edited(meter, []grid.Edit{{Rect: wall}})
	before, _ := lanes.New(meter, w.OpenCells, w.Width)
	after, _ := before.Edited(meter, walled.OpenCells, []grid.Rect{w.Bounds()})
	again, _ := after.Edited(meter, walled.OpenCells, []grid.Rect{w.Bounds()})
	near, far := after.VersionOf(wall), after.VersionOf(grid.Rect{Left: 100, Bottom: 200, Right: 200})
	if near == 0 || near != after.Version() || near != again.Version() || far != 0 || before.VersionOf(wall) != 0 {
		t.Errorf("version %d, and %d after no change; %d at the wall, and %d far from it", after.Version(), again.Version(), near, far)
	}
}
