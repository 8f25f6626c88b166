package grid

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/work"
)

// A Body is the agent's shape. The zero Body is a point.
type Body struct {
	// Radius makes it a disc around its cell's centre.
	Radius float64
	// Size makes it a square, with its cell at the top left.
	Size   int
	Margin Margin
	// wholeCell makes the disc fit anywhere in its cell, and not only at the centre.
	wholeCell bool
}

// A Margin adds up to Weight to the cells where a body has less room than Distance.
type Margin struct{ Distance, Weight float64 }

// FitSlack is how far a disc may overlap a wall, so that rounding shuts no gap.
const FitSlack = 1e-9

// normal drops the parts of a body that make no difference.
func (b Body) normal() Body {
	if b.Margin.Distance == 0 || b.Margin.Weight == 0 {
		b.Margin = Margin{}
	}
	if b.Radius == 0 || b.Radius <= 0.5 && !b.wholeCell && b.Margin == (Margin{}) {
		b.Radius = 0
	}
	if b.Size == 1 {
		b.Size = 0
	}
	return b
}

// sight returns how many cells away a wall can close a cell or add to its weight.
func (w *World) sight() int {
	reach := w.Body.Radius + w.Body.Margin.Distance
	if w.Layout != Square && reach > 0.5 {
		return int((reach+0.5)/math.Sqrt(0.75)) + 1
	}
	if w.Body.wholeCell {
		return int(math.Ceil(reach))
	}
	return int(math.Ceil(reach - 0.5))
}

// overhang returns how many cells a square body covers below and right of its own.
func (b Body) overhang() int { return max(b.Size-1, 0) }

// needBodyWeights makes bodyWeights, if the body calls for them and there are none.
func (w *World) needBodyWeights(meter work.Meter, weighted bool) (err error) {
	if w.bodyWeights == nil && (w.Body.Margin != Margin{} || w.Body.Size > 1 && weighted) {
		w.bodyWeights, err = filledLayer(meter, w.Width, w.Height, w.Lightest)
	}
	return err
}

// fitBody works out where the body fits and what it pays there: around some
// rectangles where the ground has changed or, given none, in a new world.
func (w *World) fitBody(meter work.Meter, changed []Rect) error {
	if w.Body == (Body{}) {
		return nil
	}
	if err := w.needBodyWeights(meter, !w.Uniform()); err != nil {
		return err
	}
	f := fitter{
		World: w, isNew: changed == nil, scratch: work.Account{Meter: meter}, pace: work.Pace(meter),
		open: w.OpenCells.draft(meter), weighed: w.bodyWeights.draft(meter),
	}
	defer f.scratch.Close()
	for _, r := range w.toFit(changed) {
		if err := f.fitInBlocks(r); err != nil {
			return err
		}
	}
	w.OpenCells, w.bodyWeights = f.open.Bitmap, f.weighed.Layer
	return nil
}

// toFit returns what some changes affect, or the whole grid if that is less work.
func (w *World) toFit(changed []Rect) []Rect {
	affected, cells := make([]Rect, 0, len(changed)), 0
	for _, r := range changed {
		for _, part := range w.Covered(r.Grown(w.sight()+w.Body.overhang(), w.sight())) {
			affected, cells = append(affected, part), cells+part.Height()*part.Width()
		}
	}
	if changed == nil || cells > w.Width*w.Height {
		return []Rect{w.Bounds()}
	}
	return affected
}

// A fitter fits a body to the ground, a block at a time.
type fitter struct {
	*World
	isNew   bool
	open    bitmapDraft
	weighed layerDraft[float64]

	scratch   work.Account
	pace      work.Pacer
	block     []float64 // weights, row after row
	clearance clearance
	onHexes   hexClearance
}

func (f *fitter) fitInBlocks(r Rect) error {
	// A block looks this far outside itself, which must stay a modest share of it.
	side := max(4*TileSide, f.sight()+f.Body.overhang())
	for top := r.Top; top < r.Bottom; top += side {
		for left := r.Left; left < r.Right; left += side {
			if err := f.fit(Rect{top, left, top + side, left + side}.Within(r)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *fitter) fit(r Rect) error {
	under := f.grownInSight(r, 0, f.Body.overhang(), 1)
	seen := f.grownInSight(under, f.sight(), f.sight(), 2)
	// A new world starts as the floor at its lightest, which is right far from walls.
	if f.isNew && (f.bodyWeights == nil || len(f.weights.values) == 1) && f.floor.Covers(seen) {
		return f.pace.Spend(seen.Height() * seen.Width() / 16)
	}
	if err := f.scratch.Cover(int64(8*under.Height()*under.Width() + 2*max(under.Height()*seen.Width(), under.Width()*seen.Height()))); err != nil {
		return err
	}
	if err := f.weighForDisc(under, seen); err != nil {
		return err
	}
	if err := cmp.Or(f.spreadHeaviest(1, min(under.Width(), f.Width+1)), f.spreadHeaviest(under.Width(), min(under.Height(), f.Height+1))); err != nil {
		return err
	}
	for row := range r.Height() {
		if err := f.store(Cell{r.Top + row, r.Left}, f.block[row*under.Width():][:r.Width()]); err != nil {
			return err
		}
	}
	return nil
}

// weighForDisc fills the block with the weights of a rectangle after the radius and
// the margin, which the walls in seen bear on.
func (f *fitter) weighForDisc(r, seen Rect) error {
	f.block = resized(f.block, r.Height()*r.Width())
	body, reach := f.Body, f.Body.Radius+f.Body.Margin.Distance
	squaresInRow, err := f.measureClearance(r, seen)
	if err != nil {
		return err
	}
	for row := range r.Height() {
		weights := f.block[row*r.Width():][:r.Width()]
		f.readWeights(Cell{r.Top + row, r.Left}, weights)
		if err := f.pace.Spend(16 * seen.Width()); err != nil {
			return err
		}
		if squaresInRow == nil {
			continue
		}
		for col, square := range squaresInRow(row) {
			if square >= reach*reach {
				continue
			}
			if room := math.Sqrt(square) - body.Radius; room < -FitSlack {
				weights[col] = math.Inf(1)
			} else if room < body.Margin.Distance && body.Margin.Weight > 0 {
				weights[col] += body.Margin.Weight * (1 - max(room, 0)/body.Margin.Distance)
			}
		}
	}
	return nil
}

// measureClearance returns nil if no wall is near enough to matter.
func (f *fitter) measureClearance(r, seen Rect) (squaresInRow func(row int) []float64, err error) {
	switch {
	case f.sight() <= 0:
		return nil, nil
	case f.Layout == Square:
		return f.clearance.squaresInRow, f.clearance.measureColumns(&f.pace, f.World, r, seen, f.sight())
	}
	return func(row int) []float64 { return f.onHexes.squares[row*r.Width():][:r.Width()] }, f.onHexes.measure(&f.pace, f.World, r, seen)
}

// spreadHeaviest gives each weight in the block the greatest of those that the
// square covers along one axis. The span covered doubles with each pass. Where the
// block stops short of a square, it ends beyond the grid, and so in +Inf, or has
// been all the way round.
func (f *fitter) spreadHeaviest(stride, length int) error {
	size := min(f.Body.Size, length)
	for span := 1; span < size; span *= 2 {
		ahead := f.block[min(span, size-span)*stride:]
		for i, weight := range ahead {
			if weight > f.block[i] {
				f.block[i] = weight
			}
		}
		if err := f.pace.Spend(len(ahead)); err != nil {
			return err
		}
	}
	return nil
}

// store keeps the weights of the cells from c rightwards.
func (f *fitter) store(c Cell, weights []float64) error {
	for i, weight := range weights {
		at := Cell{c.Row, c.Col + i}
		if fits := IsFinite(weight); fits != f.open.Has(at) {
			if err := f.open.set(at, fits); err != nil {
				return err
			}
		}
	}
	if f.bodyWeights == nil {
		return nil
	}
	return f.weighed.write(c, weights)
}

func resized[T any](slice []T, length int) []T {
	if cap(slice) < length {
		return make([]T, length)
	}
	return slice[:length]
}
