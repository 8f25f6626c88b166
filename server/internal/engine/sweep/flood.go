package sweep

import (
	"math"
	"math/bits"
	"slices"
)

// A Flood finds the cheapest paths inside a patch. It sweeps down and up until nothing gets
// cheaper, and makes each move from a whole row at once. That does more sums than Dijkstra's
// algorithm, in a fraction of the time. Its costs stay from one run to the next, so a later run
// covers only the cells that it makes cheaper.
type Flood struct {
	Arrivals
	stride int
	costs  []float64
	// due has, by row, the cells that have got cheaper since the moves of a course were made from
	// them, and dueRows the rows with any.
	due     [][courses]uint64
	dueRows [courses]uint64
}

// A step along the first row reads this far before it, and a vector this far after the last.
const costsBefore, costsAfter = 4, 8

var unreached = slices.Repeat([]float64{math.Inf(1)}, costsBefore+MostSpan*strideOf(MostSpan)+costsAfter)

// Reset forgets all costs, and suits the flood to patches of a span under so many moves.
func (f *Flood) Reset(span, moves int) {
	f.stride, f.digits, f.dueRows = strideOf(span), bits.Len(uint(moves)), [courses]uint64{}
	f.costs = append(f.costs[:0], unreached[:costsBefore+span*f.stride+costsAfter]...)
	f.due, f.words = append(f.due[:0], make([][courses]uint64, span)...), append(f.words[:0], make([]uint64, span*f.digits)...)
}

// Bytes returns the memory that the flood holds.
func (f *Flood) Bytes() int64 {
	return int64(8 * (cap(f.costs) + int(courses)*cap(f.due) + cap(f.words) + 16))
}

// Cost returns that of the cheapest way to a spot so far.
func (f *Flood) Cost(at Spot) float64 { return f.costs[costsBefore+int(at.Row)*f.stride+int(at.Col)] }

// Row returns the costs from the start of one.
func (f *Flood) Row(row int) []float64 { return f.costs[costsBefore+row*f.stride:] }

// Seed gives a spot a cost for the next run to spread from, and reports whether that was less.
func (f *Flood) Seed(at Spot, cost float64) bool {
	return f.seedRow(int(at.Row), []float64{cost}, 1, int(at.Col))
}

// seedRow is Seed for some of a row of costs, moved along by so many columns.
func (f *Flood) seedRow(row int, costs []float64, cells uint64, shift int) bool {
	own, seeded := f.Row(row), uint64(0)
	for ; cells != 0; cells &= cells - 1 {
		if col := bits.TrailingZeros64(cells); costs[col] < own[col+shift] {
			own[col+shift], seeded = costs[col], seeded|1<<((col+shift)&63)
		}
	}
	if seeded != 0 {
		f.note(row, seeded, &seeding)
	}
	return seeded != 0
}

// Lowered has a bit, by row, for each cell that a run has made cheaper.
type Lowered [MostSpan]uint64

// Run spreads from the seeds, and returns how many rows it swept.
func (f *Flood) Run(p *Patch, lowered *Lowered) (rows int) {
	r := run{f, p, lowered}
	for f.dueRows[down]|f.dueRows[up] != 0 {
		for ; f.dueRows[down] != 0; rows++ {
			r.leaveRow(bits.TrailingZeros64(f.dueRows[down]), down)
		}
		for ; f.dueRows[up] != 0; rows++ {
			r.leaveRow(bits.Len64(f.dueRows[up])-1, up)
		}
	}
	return rows
}

// seeding is how a seed arrives, from where any step may gain.
var seeding = step{move: NoMove, onward: everyCourse, turns: &anywhere}

// note records that a step has made some cells of a row cheaper.
func (f *Flood) note(row int, cells uint64, s *step) {
	due, bit := &f.due[row], uint64(1)<<(row&63)
	downwards, upwards := -uint64(s.onward>>down&1), -uint64(s.onward>>up&1)
	due[down], due[up], due[along] = due[down]|cells&downwards, due[up]|cells&upwards, due[along]|cells&s.turns[row]
	f.dueRows[down], f.dueRows[up] = f.dueRows[down]|bit&downwards, f.dueRows[up]|bit&upwards
	f.set(row, cells, s.move)
}

type run struct {
	*Flood
	patch   *Patch
	lowered *Lowered
}

// leaveRow makes the moves that are due along a row, and then those down or up from it.
func (r *run) leaveRow(row int, c course) {
	due := &r.due[row]
	for due[along] != 0 {
		from := due[along]
		due[along] = 0
		for _, s := range r.patch.byCourse[along] {
			if cells := r.take(s, row, from); cells != 0 {
				cells = r.runOn(s, row, cells)
				r.arrive(row, cells&s.enters[row], s)
				if s.then != s {
					r.arrive(row, cells&^s.enters[row], s.then)
				}
			}
		}
		if r.patch.alongOnce {
			due[along] = 0
		}
	}
	from := due[c]
	due[c], r.dueRows[c] = 0, r.dueRows[c]&^(1<<(row&63))
	for _, s := range r.patch.byCourse[c] {
		if cells := r.take(s, row, from); cells != 0 {
			r.arrive(row+s.DRow, cells, s)
		}
	}
}

func (r *run) arrive(row int, cells uint64, s *step) {
	r.lowered[row] |= cells
	r.note(row, cells, s)
}

// take makes a step from some cells of a row, and returns those that it has made cheaper.
func (r *run) take(s *step, row int, from uint64) (cells uint64) {
	entered := bits.RotateLeft64(from, s.DCol) & s.enters[row]
	if entered == 0 {
		return 0
	}
	to := (row + s.DRow) * r.stride
	return lower(&r.costs[costsBefore+to], &r.costs[costsBefore+to-s.dIndex], &s.first[to], &s.second[to], s.half, r.patch.tolerance, entered)
}

// runOn repeats a step along a row from some cells, for as long as it makes others cheaper.
// It returns them all.
func (r *run) runOn(s *step, row int, cells uint64) uint64 {
	costs, first, tolerance := r.Row(row), row*r.stride, r.patch.tolerance
	for rest := cells; rest != 0; {
		col := bits.TrailingZeros64(rest)
		if s.DCol < 0 {
			col = bits.Len64(rest) - 1
		}
		rest &^= 1 << (col & 63)
		for cost, next := costs[col], s.then; next.enters[row]>>((col+s.DCol)&63)&1 != 0; next = next.then {
			col += s.DCol
			price := next.price(first + col)
			cost += price
			if cost+float64(price*tolerance) >= costs[col] {
				break
			}
			costs[col], cells, rest = cost, cells|1<<(col&63), rest&^(1<<(col&63))
		}
	}
	return cells
}

// NoMove is the arrival at a seed.
const NoMove = -1

// Arrivals has the move that last made each cell cheaper, plus one. By row, each binary digit of
// that has a word of its own.
type Arrivals struct {
	digits int
	words  []uint64
}

// CopyFrom makes a the same as other, in the memory that it has.
func (a *Arrivals) CopyFrom(other Arrivals) {
	a.digits, a.words = other.digits, append(a.words[:0], other.words...)
}

func (a *Arrivals) set(row int, cells uint64, move int) {
	words := a.words[row*a.digits:][:a.digits]
	for digit := range words {
		words[digit] = words[digit]&^cells | cells&-uint64((move+1)>>(digit&63)&1)
	}
}

// Arrival returns the move that last made a spot cheaper.
func (a *Arrivals) Arrival(at Spot) (move int) {
	for digit, word := range a.words[int(at.Row)*a.digits:][:a.digits] {
		move |= int(word>>(at.Col&63)&1) << (digit & 63)
	}
	return move - 1
}
