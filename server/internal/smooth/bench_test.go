package smooth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// staircase crosses open ground with a bend at nearly every cell, and needs none of them.
func staircase(t testing.TB, side int) (*grid.World, route.Path) {
	var path route.Path
	for i := range side * 2 / 3 {
		path.Legs = append(path.Legs, route.Leg{Offset: grid.Offset{DRow: 1}, Count: 1}, route.Leg{Offset: grid.Offset{DCol: 1}, Count: 1 + i%2})
	}
	return compile(t, &grid.Grid{Width: side + 1, Height: side}), path
}

// across returns the path between opposite corners of some ground.
func across(valueAt func(rng *rand.Rand, row, col int) byte) func(testing.TB, int) (*grid.World, route.Path) {
	return func(t testing.TB, side int) (*grid.World, route.Path) {
		g, rng := &grid.Grid{Width: side, Height: side, Values: make([]byte, side*side)}, rand.New(rand.NewPCG(1, 1))
		for i := range g.Values {
			g.Values[i] = valueAt(rng, i/side, i%side)
		}
		w := compile(t, g)
		path, found := solve(t, w, route.Query{Goals: []grid.Cell{{Row: side - 1, Col: side - 1}}, MaxCost: math.Inf(1)})
		if !found {
			t.Fatal("there is no path")
		}
		return w, path
	}
}

func switchbacks(_ *rand.Rand, row, col int) byte {
	if row%8 == 3 && (col+row/8%2*32)%64 > 2 {
		return 0
	}
	return 1
}

func pillars(rng *rand.Rand, row, col int) byte {
	if row%2 == 1 && col%2 == 1 && (row+col)%256 != 254 && rng.IntN(50) == 0 {
		return 0
	}
	return 1
}

func hills(_ *rand.Rand, row, col int) byte {
	return byte(5 + 2*math.Sin(float64(row)/23+math.Cos(float64(col)/31)) + 2*math.Sin(float64(col)/17))
}

// BenchmarkLine shows how the time for each cell of a path changes with the path's length.
func BenchmarkLine(b *testing.B) {
	for _, ground := range []struct {
		name  string
		make  func(testing.TB, int) (*grid.World, route.Path)
		sides []int
	}{
		{"open", staircase, []int{256, 2048, 16000}},
		{"pillars", across(pillars), []int{256, 2048}},
		{"maze", across(switchbacks), []int{256, 2048}},
		{"terrain", across(hills), []int{256, 2048}},
	} {
		for _, side := range ground.sides {
			w, path := ground.make(b, side)
			cells := len(cellsOf(path))
			for _, radius := range []float64{0, 0.4} {
				b.Run(fmt.Sprintf("%s/cells=%d/radius=%v", ground.name, cells, radius), func(b *testing.B) {
					s := New(new(enginetest.Meter), w, radius)
					for b.Loop() {
						if _, err := s.Line(path); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*cells), "ns/cell")
				})
			}
		}
	}
}
