// Package regions tells that two cells have no path between them, without a search.
//
// It joins every two cells that a legal move or link joins, in either direction. A path
// never leaves such a region, so cells in different regions are surely apart,
// whatever the turns, and however many walls are added later. The converse holds
// only for moves that can be undone, and nothing relies on it.
package regions

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Regions labels the open cells of a world. It works on runs: open cells side by
// side, if some move steps sideways, and otherwise single cells.
type Regions struct {
	// world is the one that was labelled, and current what edits have made of it.
	world, current *grid.World
	merged         merges
	sideways       bool
	// runs numbers the first cell of each run.
	runs grid.Ranking
	// labels is by run. Once the build has ended, each is a root.
	labels grid.DisjointSets
}

func newRegions(w *grid.World) *Regions {
	sideways := w.MoveAt(grid.Offset{DCol: 1}) >= 0 || w.MoveAt(grid.Offset{DCol: -1}) >= 0
	return &Regions{world: w, current: w, sideways: sideways && !w.Layout.ShiftsCols()}
}

// firsts keeps the first bit of each run in a word. A run ends with its word.
func (r *Regions) firsts(word uint64) uint64 {
	if r.sideways {
		return word &^ (word << 1)
	}
	return word
}

// Effort estimates, from a sample of rows, how many links Find would follow.
func Effort(w *grid.World) int {
	r, runs, every := newRegions(w), 0, 1+w.Height/32
	for row := 0; row < w.Height; row += every {
		for _, word := range w.OpenCells[row] {
			runs += 1 + bits.OnesCount64(r.firsts(word))
		}
	}
	return runs * every * len(joiningMoves(w))
}

// joiningMoves returns those that join anything that the others do not.
func joiningMoves(w *grid.World) (moves []int) {
	for i, m := range w.Moves {
		if back := w.MoveAt(m.Times(-1)); back < 0 || back > i || w.Moves[back].Needed > 0 || w.Traits().Any(grid.Restricted) {
			moves = append(moves, i)
		}
	}
	return moves
}

// Find labels a world. The result's Bytes stay reserved.
func Find(meter work.Meter, w *grid.World) (*Regions, error) {
	r, pace := newRegions(w), work.Pace(meter)
	if err := r.numberRuns(meter, &pace); err != nil {
		return nil, err
	}
	for i, l := range w.Links {
		if grid.IsFinite(w.LinkPrice(i)) {
			r.labels.Join(r.run(l.From), r.run(l.To))
		}
	}
	for _, move := range joiningMoves(w) {
		for row, words := range w.OpenCells {
			for i := range words {
				if err := pace.Spend(r.joinBy(move, grid.Cell{Row: row, Col: 64 * i})); err != nil {
					return nil, err
				}
			}
		}
	}
	for run, parent := range r.labels {
		r.labels[run] = r.labels[parent]
		if err := pace.Spend(2); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Regions) numberRuns(meter work.Meter, pace *work.Pacer) error {
	open := r.world.OpenCells
	firsts, err := open.Derive(meter, func(c grid.Cell) uint64 { return r.firsts(open[c.Row][c.Col/64]) })
	if err != nil {
		return err
	}
	r.runs, err = grid.Rank(meter, firsts)
	if err != nil {
		return err
	}
	runs := r.runs.Len()
	if err := meter.Reserve(4 * int64(runs)); err != nil {
		return err
	}
	r.labels = make([]uint32, runs)
	for run := range r.labels {
		r.labels[run] = uint32(run)
		if err := pace.Spend(2); err != nil {
			return err
		}
	}
	return nil
}

// joinBy follows a move from one word of cells, and returns the effort that took.
func (r *Regions) joinBy(move int, first grid.Cell) (effort int) {
	m := &r.world.Moves[move]
	legal := r.world.Legal(move, first)
	// Neighbours that both make the move link the same two runs, unless their
	// targets lie in different words.
	stride := r.world.Layout.Stride(first, m.Offset)
	distinct := r.firsts(legal) | legal&(1<<(-stride.DCol&63))
	if left := first.Col + stride.DCol; r.world.Wraps() && (left < 0 || left+64 > r.world.Width) {
		distinct = legal
	}
	for rest := distinct; rest != 0; rest &= rest - 1 {
		from := first.Plus(grid.Offset{DCol: bits.TrailingZeros64(rest)})
		r.labels.Join(r.run(from), r.run(r.world.Step(from, m.Offset)))
	}
	return 16 * (1 + len(m.Clear) + bits.OnesCount64(distinct))
}

func (r *Regions) run(c grid.Cell) uint32 { return uint32(r.runs.Of(c)) }

// Apart reports whether two open cells are in different regions.
func (r *Regions) Apart(a, b grid.Cell) bool { return r.region(a) != r.region(b) }

// Bytes returns the memory that the labels take.
func (r *Regions) Bytes() int64 {
	return grid.BitmapBytes(r.world.Width, r.world.Height) + r.runs.Bytes() + 4*int64(len(r.labels))
}
