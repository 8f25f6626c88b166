package sweep

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// MostSpan keeps a patch's rows within a word.
const MostSpan = 62

// A Spot is a cell of a patch.
type Spot struct{ Row, Col uint8 }

// A Patch is what a world says of a square of cells, laid out for floods.
type Patch struct {
	span, stride int
	steps        []step
	// byCourse lists the steps that go each way.
	byCourse [courses][]*step
	// alongOnce says that the steps along a row are of one length, so none gains from another.
	alongOnce bool
	// A step makes a cell cheaper only by more than this share of its price.
	tolerance float64
	// The first plane has the weights. If climbing costs, each step has one of its prices too.
	planes, heights []float64
	// turns serve the steps down, and those up.
	turns [2][MostSpan]uint64
}

type course int

const (
	down course = iota
	up
	along
	courses
)

// A step is a move from those cells of a patch where it crosses the same rows and columns.
type step struct {
	grid.Offset
	move, dIndex int
	// Into the cell at an index, the price is half × (first + second).
	half          float64
	first, second []float64
	// then is the step that goes on the same way along a row. On hexes in columns it is another.
	then *step
	// onward has the courses that a cheapest path may take next, and turns, by row, the cells where it may go along.
	onward courseSet
	turns  *[MostSpan]uint64
	// enters has, by the row that it leaves, a bit for each column that it may lead to.
	enters [MostSpan]uint64
}

// Vectors overhang the cells, and so does a step from the first row.
const before, after = 2*MostSpan + 8, 2*MostSpan + 16

func strideOf(span int) int { return (span + 3) &^ 3 }

// Bytes returns the memory that the patch holds.
func (p *Patch) Bytes() int64 {
	const stepBytes = 8*MostSpan + 136
	return int64(8*(cap(p.planes)+cap(p.heights)+2*MostSpan) + stepBytes*cap(p.steps))
}

// Load reads the square with a top left cell. Past a seam, cells can be entered but not left.
func (p *Patch) Load(w *grid.World, origin grid.Cell, span int) {
	p.span, p.stride, p.tolerance, p.steps = span, strideOf(span), 0, slices.Grow(p.steps[:0], len(w.Moves))
	if !w.Whole {
		p.tolerance = 0x1p-31
	}
	for move := range w.Moves {
		p.addSteps(w, origin, move)
	}
	for c := range courses {
		p.byCourse[c] = p.byCourse[c][:0]
	}
	for i := range p.steps {
		s := &p.steps[i]
		p.byCourse[s.course()] = append(p.byCourse[s.course()], s)
	}
	p.chainSteps()
	p.pruneOnward(w)
	if w.Uniform() && !w.Traits().Any(grid.ClimbCosts) {
		for i := range p.steps {
			s := &p.steps[i]
			s.half, s.first, s.second = w.MovePrice(s.move)*w.Lightest, halves, halves
		}
		return
	}
	p.loadPrices(w, origin)
}

func (p *Patch) loadPrices(w *grid.World, origin grid.Cell) {
	size, planes := before+p.span*p.stride+after, 1
	if w.Traits().Any(grid.ClimbCosts) {
		planes += len(p.steps)
		p.loadHeights(w, origin)
	}
	p.planes = slices.Grow(p.planes[:0], planes*size)[:planes*size]
	for row := range p.span {
		w.WeightsAcross(origin.Plus(grid.Offset{DRow: row}), p.planes[before+row*p.stride:][:p.span])
	}
	for i := range p.steps {
		s := &p.steps[i]
		s.half, s.first, s.second = w.MovePrice(s.move)/2, p.planes[before-s.dIndex:], p.planes[before:]
		switch from, to := w.Shares(); {
		case from == 0:
			s.first = s.second
		case to == 0:
			s.second = s.first
		}
		if planes > 1 {
			p.addClimb(w, s, p.planes[(1+i)*size:])
		}
	}
}

func (p *Patch) chainSteps() {
	p.alongOnce = true
	for _, s := range p.byCourse[along] {
		s.then = s
		for _, other := range p.byCourse[along] {
			if other != s && other.DCol == s.DCol {
				s.then = other
			}
			p.alongOnce = p.alongOnce && other.Reach() == s.Reach()
		}
	}
}

// addSteps adds one, or on hexes one for even rows or columns and one for odd.
func (p *Patch) addSteps(w *grid.World, origin grid.Cell, move int) {
	offset, inPatch := w.Moves[move].Offset, uint64(1)<<p.span-1
	strides := []grid.Offset{w.Layout.Stride(origin, offset), w.Layout.Stride(origin.Plus(grid.Offset{DRow: 1, DCol: 1}), offset)}
	strides = slices.Compact(strides)
	var legal [MostSpan]uint64
	w.LegalRows(move, origin, legal[:p.span])
	for parity, stride := range strides {
		p.steps = append(p.steps, step{})
		s, cols, first, every := &p.steps[len(p.steps)-1], inPatch, max(-stride.DRow, 0), 1
		s.Offset, s.move, s.dIndex = stride, move, stride.DRow*p.stride+stride.DCol
		if len(strides) > 1 && w.Layout.ShiftsCols() {
			cols &= grid.AlternateCols << parity
		} else if len(strides) > 1 {
			first, every = first+(first^parity)&1, 2
		}
		for row, end := first, p.span-max(stride.DRow, 0); row < end; row += every {
			s.enters[row] = bits.RotateLeft64(legal[row]&cols, stride.DCol) & inPatch
		}
	}
}

func (s *step) course() course {
	switch {
	case s.DRow > 0:
		return down
	case s.DRow < 0:
		return up
	}
	return along
}

func (p *Patch) loadHeights(w *grid.World, origin grid.Cell) {
	p.heights = slices.Grow(p.heights[:0], p.span*p.stride)[:p.span*p.stride]
	for i := range p.heights {
		if at := w.Wrap(origin.Plus(grid.Offset{DRow: i / p.stride, DCol: i % p.stride})); w.Open(at) {
			p.heights[i] = w.Heights.At(at)
		}
	}
}

// addClimb gives a step a plane of whole prices.
func (p *Patch) addClimb(w *grid.World, s *step, plane []float64) {
	for row, entered := range s.enters[:p.span] {
		for ; entered != 0; entered &= entered - 1 {
			to := (row+s.DRow)*p.stride + bits.TrailingZeros64(entered)
			rise := p.heights[to] - p.heights[to-s.dIndex]
			if w.Backward {
				rise = -rise
			}
			plane[to] = s.price(to) + w.Climb.Price(rise)
		}
	}
	s.half, s.first, s.second = 0.5, plane, plane
}

func (s *step) price(to int) float64 { return float64(s.half * (s.first[to] + s.second[to])) }

// RoundPrices rounds those that are fractions up to 36 bits, in place of a tolerance. Sums of the
// same moves in another order then come out the same, and a path loses under 1e-10.
func (p *Patch) RoundPrices() {
	const spare = 1<<17 - 1
	p.tolerance = 0
	for i := range p.steps {
		if s := &p.steps[i]; !grid.IsWhole(2 * s.half) {
			s.half = math.Float64frombits((math.Float64bits(s.half) + spare) &^ spare)
		}
	}
}
