package overlay

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A flood finds the cheapest paths inside one patch. It sweeps down and up until nothing gets
// cheaper, and makes each move from a whole row at once. That does more sums than Dijkstra's
// algorithm, in a fifth of the time. Its costs stay from one run to the next, so a later run
// covers only the cells that it makes cheaper.
type flood struct {
	span     int
	backward bool
	steps    []step
	// byCourse lists the steps that go each way.
	byCourse [courses][]*step
	// due has the cells that have got cheaper since the moves of a course were made from them,
	// and dueRows the rows with any.
	due     [mostSpan][courses]uint64
	dueRows [courses]uint64

	arrivals
	costs, weights [mostSpan]line
}

// A spot is a cell of a patch.
type spot struct{ row, col uint8 }

// A line is a row of a patch, with room for vectors to overhang it.
type line [lineMargin + mostSpan + 10]float64

const lineMargin = 4

func (l *line) from(col int) []float64 { return l[lineMargin+col:] }

type course int

const (
	down course = iota
	up
	along
	courses
)

// A step is a move in a patch.
type step struct {
	grid.Offset
	move  int
	price float64
	// enters has, by the row that it leaves, a bit for each column that it may lead to.
	enters [mostSpan]uint64
}

var (
	unreached     = slices.Repeat([]float64{math.Inf(1)}, mostBorder)
	unreachedLine = line(unreached)
)

// load reads a patch, and forgets all costs.
func (f *flood) load(l *layout, w *grid.World, t tileAt) {
	f.span, f.backward, f.arrivals.digits = l.span, w.Backward, bits.Len(uint(len(w.Moves)))
	origin, inPatch := l.origin(t), uint64(1)<<l.span-1
	for row := range l.span {
		w.Weights(origin.Plus(grid.Offset{DRow: row}), f.weights[row].from(0)[:l.span])
	}
	f.steps = slices.Grow(f.steps[:0], len(w.Moves))[:len(w.Moves)]
	for c := range courses {
		f.byCourse[c] = f.byCourse[c][:0]
	}
	for i, m := range w.Moves {
		s := &f.steps[i]
		*s = step{Offset: m.Offset, move: i, price: summable(w.MovePrice(i))}
		for row := max(-m.DRow, 0); row < l.span-max(m.DRow, 0); row++ {
			s.enters[row] = bits.RotateLeft64(w.Legal(i, origin.Plus(grid.Offset{DRow: row}))&inPatch, m.DCol) & inPatch
		}
		f.byCourse[s.course()] = append(f.byCourse[s.course()], s)
	}
	f.forget()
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

// summable rounds a fraction up to 36 bits. Sums of the same moves in another order then
// come out the same, which shows most arcs to be needless, and a path loses under 1e-10.
func summable(price float64) float64 {
	if grid.IsWhole(price) {
		return price
	}
	const spare = 1<<17 - 1
	return math.Float64frombits((math.Float64bits(price) + spare) &^ spare)
}

func (f *flood) forget() {
	for row := range f.span {
		f.costs[row] = unreachedLine
	}
}

func (f *flood) cost(at spot) float64 { return f.costs[at.row][lineMargin+at.col] }

// run spreads from a cell at a cost, and returns how many rows it swept.
func (f *flood) run(from spot, cost float64) (rows int) {
	if cost >= f.cost(from) {
		return 0
	}
	f.costs[from.row][lineMargin+from.col] = cost
	f.note(int(from.row), 1<<from.col, noArrival)
	for f.dueRows[down]|f.dueRows[up] != 0 {
		for ; f.dueRows[down] != 0; rows++ {
			f.leaveRow(bits.TrailingZeros64(f.dueRows[down]), down)
		}
		for ; f.dueRows[up] != 0; rows++ {
			f.leaveRow(bits.Len64(f.dueRows[up])-1, up)
		}
	}
	return rows
}

// note records that a move has made some cells of a row cheaper.
func (f *flood) note(row int, cells uint64, move int) {
	for c := range courses {
		f.due[row][c] |= cells
		f.dueRows[c] |= 1 << row
	}
	f.arrivals.set(row, cells, move)
}

// leaveRow makes the moves that are due along a row, and then those down or up from it.
func (f *flood) leaveRow(row int, c course) {
	due := &f.due[row]
	for due[along] != 0 {
		from := due[along]
		due[along] = 0
		for _, s := range f.byCourse[along] {
			if lowered := f.take(s, row, from); lowered != 0 {
				f.note(row, f.runOn(s, row, lowered), s.move)
			}
		}
	}
	from := due[c]
	due[c], f.dueRows[c] = 0, f.dueRows[c]&^(1<<row)
	for _, s := range f.byCourse[c] {
		if lowered := f.take(s, row, from); lowered != 0 {
			f.note(row+s.DRow, lowered, s.move)
		}
	}
}

// take makes a step from some cells of a row, and returns those that it has made cheaper.
func (f *flood) take(s *step, row int, from uint64) (lowered uint64) {
	entered := bits.RotateLeft64(from, s.DCol) & s.enters[row]
	if entered == 0 {
		return 0
	}
	return lower(f.costs[row+s.DRow].from(0), f.costs[row].from(-s.DCol), f.charged(s, row), s.price, entered)
}

// charged returns the weights that a step from a row pays, by the column that it enters.
func (f *flood) charged(s *step, row int) []float64 {
	if f.backward {
		return f.weights[row].from(-s.DCol)
	}
	return f.weights[row+s.DRow].from(0)
}

// runOn repeats a step along a row from some cells, for as long as it makes others cheaper.
// It returns them all.
func (f *flood) runOn(s *step, row int, cells uint64) uint64 {
	costs, weights := f.costs[row].from(0), f.charged(s, row)
	for rest := cells; rest != 0; {
		col := bits.TrailingZeros64(rest)
		if s.DCol < 0 {
			col = bits.Len64(rest) - 1
		}
		rest &^= 1 << (col & 63)
		for cost := costs[col]; s.enters[row]>>((col+s.DCol)&63)&1 != 0; {
			col += s.DCol
			cost += float64(s.price * weights[col])
			if cost >= costs[col] {
				break
			}
			costs[col], cells, rest = cost, cells|1<<(col&63), rest&^(1<<(col&63))
		}
	}
	return cells
}

// arrivals has the move that last made each cell cheaper, plus one. By row, each binary digit
// of that has a word of its own.
type arrivals struct {
	digits int
	words  [mostSpan][6]uint64
}

// noArrival is the move to a cell that a run began from.
const noArrival = -1

func (a *arrivals) set(row int, cells uint64, move int) {
	words := a.words[row][:a.digits]
	for digit := range words {
		words[digit] = words[digit]&^cells | cells&-uint64((move+1)>>(digit&63)&1)
	}
}

func (a *arrivals) arrival(at spot) (move int) {
	for digit, word := range a.words[at.row][:a.digits] {
		move |= int(word>>(at.col&63)&1) << (digit & 63)
	}
	return move - 1
}

// before returns the cell that a move to a spot leaves.
func (at spot) before(move grid.Offset) spot {
	return spot{at.row - uint8(move.DRow), at.col - uint8(move.DCol)}
}
