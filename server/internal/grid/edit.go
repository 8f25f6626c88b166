package grid

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// An Edit gives new values to a rectangle inside the grid: Values row after row, or
// else Value all over. On a grid of doubles it gives Weights, or Weight.
type Edit struct {
	Rect
	Value   byte
	Values  []byte
	Weight  float64
	Weights []float64
}

// ReadRow fills in the new values of one of the edit's rows, counted as in the grid.
func (e *Edit) ReadRow(row int, values []byte) {
	readRow(e.Values, e.Value, (row-e.Top)*e.Width(), values)
}

// ReadWeights is ReadRow for a grid of doubles.
func (e *Edit) ReadWeights(row int, weights []float64) {
	readRow(e.Weights, e.Weight, (row-e.Top)*e.Width(), weights)
}

func readRow[T any](each []T, all T, first int, row []T) {
	if each == nil {
		fill(row, all)
	} else {
		copy(row, each[first:])
	}
}

// Edited returns the world after some edits, in time that follows their size.
func (w *World) Edited(meter work.Meter, edits []Edit) (*World, error) {
	e := w.newEditor(meter)
	for _, edit := range edits {
		for row := edit.Top; row < edit.Bottom; row++ {
			if err := e.editRow(&edit, row); err != nil {
				return nil, err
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
	next       World
	account    work.Account
	pace       work.Pacer
	floor      bitmapDraft
	values     layerDraft[byte]
	weights    layerDraft[float64]
	rowValues  []byte
	rowWeights []float64
	// touched is where the ground has changed, if that matters to a body.
	touched []Rect
}

func (w *World) newEditor(meter work.Meter) *editor {
	e := &editor{next: *w, account: work.Account{Meter: meter}, pace: work.Pace(meter)}
	e.floor, e.values, e.weights = w.floor.draft(&e.account), w.Values.draft(&e.account), w.ownWeights.draft(&e.account)
	if w.ownWeights != nil {
		e.next.tally = w.tally.clone()
	} else {
		e.next.census = new(*w.census)
	}
	return e
}

func (e *editor) editRow(edit *Edit, row int) (err error) {
	if e.next.ownWeights != nil {
		e.rowWeights = resized(e.rowWeights, edit.Width())
		edit.ReadWeights(row, e.rowWeights)
		for i := 0; i < edit.Width() && err == nil; i++ {
			err = e.set(Cell{row, edit.Left + i}, 0, asWeight(e.rowWeights[i]))
		}
		return err
	}
	e.rowValues = resized(e.rowValues, edit.Width())
	edit.ReadRow(row, e.rowValues)
	for i := 0; i < edit.Width() && err == nil; i++ {
		err = e.set(Cell{row, edit.Left + i}, e.rowValues[i], e.next.ValueWeights[e.rowValues[i]])
	}
	return err
}

// set gives a cell a value of some weight, which is +Inf for a wall.
func (e *editor) set(c Cell, value byte, weight float64) (err error) {
	if e.floor.Has(c) {
		e.count(c, -1)
	}
	switch {
	case !IsFinite(weight):
	case e.next.ownWeights != nil:
		err = e.weights.write(c, []float64{weight})
	case !e.next.alike(e.values.At(c), value):
		err = e.values.write(c, []byte{value})
	}
	if err != nil {
		return err
	}
	if IsFinite(weight) {
		e.count(c, 1)
	}
	return cmp.Or(e.floor.set(c, IsFinite(weight)), e.pace.Spend(32))
}

// count adds a cell to the census, or takes it away.
func (e *editor) count(c Cell, times int) {
	w := &e.next
	w.floorCells += times
	if w.ownWeights != nil {
		w.tally.add(e.weights.At(c), times)
	} else {
		w.census[e.values.At(c)] += int32(times)
	}
}

func (e *editor) touch(r Rect) {
	if e.next.Body != (Body{}) {
		e.touched = append(e.touched, r)
	}
}

func (e *editor) finish(occupied []Cell) (*World, error) {
	w := new(e.next)
	w.floor, w.Values, w.ownWeights = e.floor.Bitmap, e.values.Layer, e.weights.Layer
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
	weights := w.spectrum(w.ValueWeights)
	if weights.equal(w.weights) {
		return nil
	}
	// The cells that the edit left alone keep the one weight that they had.
	err := w.needBodyWeights(meter, len(weights.values) > 1)
	w.Prices = newPrices(w.setting, weights)
	return err
}

// mostBytes bounds what a world can hold, however many of its parts are copies.
func (w *World) mostBytes() int64 {
	perCell := 1
	for _, layer := range []Layer[float64]{w.bodyWeights, w.ownWeights, w.Heights} {
		if layer != nil {
			perCell += 8
		}
	}
	return 4*BitmapBytes(w.Width, w.Height) + int64(Tiles(w.Width)*Tiles(w.Height)*(perCell*TileCells+16))
}
