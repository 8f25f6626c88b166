package grid

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// An Edit gives new values to a rectangle inside the grid: Values row after row, or
// else Value all over.
type Edit struct {
	Rect
	Value  byte
	Values []byte
}

// ReadRow fills in the new values of one of the edit's rows, counted as in the grid.
func (e *Edit) ReadRow(row int, values []byte) {
	if e.Values == nil {
		fill(values, e.Value)
	} else {
		copy(values, e.Values[(row-e.Top)*e.Width():])
	}
}

// Edited returns the world after some edits, in time that follows their size.
func (w *World) Edited(meter work.Meter, edits []Edit) (*World, error) {
	e := w.newEditor(meter)
	var values []byte
	for _, edit := range edits {
		values = resized(values, edit.Width())
		for row := edit.Top; row < edit.Bottom; row++ {
			edit.ReadRow(row, values)
			for i, value := range values {
				if err := e.set(Cell{row, edit.Left + i}, value, w.ValueWeights[value]); err != nil {
					return nil, err
				}
			}
		}
		e.touch(edit.Rect)
	}
	return e.finish(w.occupied)
}

// WithObstacles returns the world with more walls, and more cells that no move enters.
func (w *World) WithObstacles(meter work.Meter, blocked, occupied []Cell) (*World, error) {
	e := w.newEditor(meter)
	for _, c := range blocked {
		if err := e.set(c, 0, math.Inf(1)); err != nil {
			return nil, err
		}
		e.touch(Rect{c.Row, c.Col, c.Row + 1, c.Col + 1})
	}
	return e.finish(slices.Concat(w.occupied, occupied))
}

// An editor drafts the next version of a world.
type editor struct {
	next    World
	account work.Account
	pace    work.Pacer
	floor   bitmapDraft
	values  layerDraft[byte]
	// touched is where the ground has changed, if that matters to a body.
	touched []Rect
}

func (w *World) newEditor(meter work.Meter) *editor {
	e := &editor{next: *w, account: work.Account{Meter: meter}, pace: work.Pace(meter)}
	e.floor, e.values, e.next.census = w.floor.draft(&e.account), w.Values.draft(&e.account), new(*w.census)
	return e
}

// set gives a cell a value of some weight, which is +Inf for a wall.
func (e *editor) set(c Cell, value byte, weight float64) error {
	w, old := &e.next, e.values.At(c)
	if e.floor.Has(c) {
		w.census[old]--
		w.floorCells--
	}
	if IsFinite(weight) {
		if w.ValueWeights[old] == weight {
			value = old
		} else if err := e.values.write(c, []byte{value}); err != nil {
			return err
		}
		w.census[value]++
		w.floorCells++
	}
	if err := e.floor.set(c, IsFinite(weight)); err != nil {
		return err
	}
	return e.pace.Spend(32)
}

func (e *editor) touch(r Rect) {
	if e.next.Body != (Body{}) {
		e.touched = append(e.touched, r)
	}
}

func (e *editor) finish(occupied []Cell) (*World, error) {
	w := new(e.next)
	w.floor, w.Values = e.floor.Bitmap, e.values.Layer
	if err := w.reprice(&e.account); err != nil {
		return nil, err
	}
	if w.Body == (Body{}) {
		w.OpenCells = w.floor
	} else if len(e.touched) > 0 {
		if err := w.fitBody(&e.account, e.touched); err != nil {
			return nil, err
		}
	}
	entries := w.OpenCells.draft(&e.account)
	for _, c := range occupied {
		if err := entries.set(c, false); err != nil {
			return nil, err
		}
	}
	w.exits, w.entries, w.occupied = w.OpenCells, entries.Bitmap, occupied
	w.bytes = min(w.bytes+e.account.Held(), max(w.bytes, w.mostBytes()))
	return w, nil
}

// reprice brings the prices up to date with the census.
func (w *World) reprice(meter work.Meter) error {
	weights := w.ground.weights(w.ValueWeights)
	if slices.Equal(weights, w.Prices.weights) {
		return nil
	}
	// The cells that the edit left alone keep the one weight that they had.
	err := w.needBodyWeights(meter, len(weights) > 1)
	w.Prices = newPrices(w.Rules, w.ValueWeights, weights)
	return err
}

// mostBytes bounds what a world can hold, however many of its parts are copies.
func (w *World) mostBytes() int64 {
	perCell := 1
	if w.BodyWeights != nil {
		perCell += 8
	}
	return 4*BitmapBytes(w.Width, w.Height) + int64(Tiles(w.Width)*Tiles(w.Height)*(perCell*TileCells+16))
}
