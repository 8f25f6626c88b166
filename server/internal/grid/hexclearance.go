package grid

import (
	"math"

	"example.com/gridpath/server/internal/work"
)

// hexClearance is clearance on hexes, where a wall is a disc. It works along the lines that are
// shifted, whether those are rows or columns.
type hexClearance struct {
	// gaps holds, for each line of the block and each half cell seen along it, how many lines away
	// the nearest wall's centre is, or far.
	gaps, running []uint16
	envelope      []parabola
	// squares has the squared clearances of the block, row after row.
	squares []float64
}

// transposed swaps rows and columns, if columns are the lines.
func (l Layout) transposed(r Rect) Rect {
	if l.ShiftsCols() {
		return Rect{r.Left, r.Top, r.Right, r.Bottom}
	}
	return r
}

// measure takes a block in which only the walls in seen count.
func (h *hexClearance) measure(pace *work.Pacer, w *World, block, seen Rect) error {
	const far = math.MaxUint16 - 1
	h.squares = resized(h.squares, block.Height()*block.Width())
	strides := Offset{block.Width(), 1}
	block, seen = w.Layout.transposed(block), w.Layout.transposed(seen)
	cellAt := func(line, along int) Cell { return Cell{line, along} }
	if w.Layout.ShiftsCols() {
		cellAt, strides = func(line, along int) Cell { return Cell{along, line} }, Offset{1, strides.DRow}
	}
	halfCell := func(line, along int) int { return 2*(along-seen.Left) + line - 2*w.Layout.slant(line) + 1 }
	length := 2*seen.Width() + 1
	h.gaps, h.running = resized(h.gaps, block.Height()*length), resized(h.running, length)
	fill(h.gaps, far)
	for _, sweep := range []struct{ first, end, step int }{{seen.Top, block.Bottom, 1}, {seen.Bottom - 1, block.Top - 1, -1}} {
		fill(h.running, far)
		for line := sweep.first; line != sweep.end; line += sweep.step {
			for i, gap := range h.running {
				h.running[i] = min(gap+1, far)
			}
			for along := seen.Left; along < seen.Right; along++ {
				if !w.floor.Has(w.Wrap(cellAt(line, along))) {
					h.running[halfCell(line, along)] = 0
				}
			}
			if line >= block.Top && line < block.Bottom {
				gaps := h.gaps[(line-block.Top)*length:][:length]
				for i, gap := range h.running {
					gaps[i] = min(gaps[i], gap)
				}
			}
			if err := pace.Spend(8 * length); err != nil {
				return err
			}
		}
	}
	for line := range block.Height() {
		h.envelope = h.envelope[:0]
		for at, gap := range h.gaps[line*length:][:length] {
			if gap < far {
				h.envelope = extended(h.envelope, parabola{at, 3 * int(gap) * int(gap)})
			}
		}
		for along, rest := 0, h.envelope; along < block.Width(); along++ {
			gap := math.Inf(1)
			if at := halfCell(block.Top+line, block.Left+along); len(rest) > 0 {
				rest = lowestAt(rest, at)
				gap = max(math.Sqrt(float64(rest[0].at(at))/4)-0.5, 0)
			}
			h.squares[line*strides.DRow+along*strides.DCol] = gap * gap
		}
	}
	return nil
}
