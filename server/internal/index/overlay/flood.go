package overlay

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/grid"
)

// A flood finds the cheapest paths inside the patch of one tile.
type flood struct {
	sweep.Flood
	patch   sweep.Patch
	lowered sweep.Lowered
	world   *grid.World
	origin  grid.Cell
	span    int
}

var unreached = slices.Repeat([]float64{math.Inf(1)}, mostBorder)

// load reads a patch, and forgets all costs.
func (f *flood) load(l *layout, w *grid.World, t tileAt) {
	f.world, f.origin, f.span = w, l.origin(t), l.span
	f.patch.Load(w, f.origin, l.span)
	f.patch.RoundPrices() // which shows most arcs to be needless
	f.forget()
}

func (f *flood) forget() { f.Reset(f.span, len(f.world.Moves)) }

func (f *flood) bytes() int64 { return f.Bytes() + f.patch.Bytes() }

// run spreads from a cell at a cost, and returns how many rows it swept.
func (f *flood) run(from sweep.Spot, cost float64) (rows int) {
	f.Seed(from, cost)
	return f.Run(&f.patch, &f.lowered)
}

// before returns the cell that a move to a spot leaves.
func (f *flood) before(at sweep.Spot, move int) sweep.Spot {
	back := f.world.Moves[move].Times(-1)
	if f.world.Layout != grid.Square {
		back = f.world.Layout.Stride(f.origin.Plus(grid.Offset{DRow: int(at.Row), DCol: int(at.Col)}), back)
	}
	return sweep.Spot{Row: at.Row + uint8(back.DRow), Col: at.Col + uint8(back.DCol)}
}
