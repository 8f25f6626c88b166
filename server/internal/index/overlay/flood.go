package overlay

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/grid"
)

// A flood is Dijkstra's algorithm inside one patch. Its costs stay from one run to the next,
// so a later run covers only the cells that it makes cheaper.
type flood struct {
	*layout
	world *grid.World
	steps [mostMoves]step
	// No move is cheaper than a bucket is wide, so a bucket needs no order inside it.
	bucketsPerCost, mostBuckets float64

	cells [mostPatchCells]floodCell
	costs [mostPatchCells]float64
}

const mostMoves = 32

type step struct {
	dCell int
	price float64
}

type floodCell struct {
	weight float64
	// legal has a bit for each move from here that stays in the patch.
	legal uint32
	// via is the last border cell that the path passed through, or direct.
	via     uint16
	arrival uint8
	waiting bool
}

const (
	direct    = mostPatchCells - 1
	noArrival = math.MaxUint8
)

var unreached = [mostPatchCells]float64(slices.Repeat([]float64{math.Inf(1)}, mostPatchCells))

// load reads a patch, and forgets all costs.
func (f *flood) load(l *layout, w *grid.World, t tileAt) {
	f.layout, f.world = l, w
	var weights [mostSide + mostReach]float64
	lightest, heaviest, origin := math.Inf(1), 0.0, l.origin(t)
	for row := range l.span {
		first, cells := origin.Plus(grid.Offset{DRow: row}), f.cells[row*l.span:][:l.span]
		w.Weights(first, weights[:l.span])
		for col := range cells {
			cells[col] = floodCell{weight: weights[col]}
			if weight := weights[col]; grid.IsFinite(weight) {
				lightest, heaviest = min(lightest, weight), max(heaviest, weight)
			}
		}
		f.loadMoves(row, first, cells)
	}
	cheapest, dearest := math.Inf(1), 0.0
	for i, m := range w.Moves {
		price := summable(w.MovePrice(i))
		f.steps[i], cheapest, dearest = step{m.DRow*l.span + m.DCol, price}, min(cheapest, price), max(dearest, price)
	}
	width := cheapest * lightest
	if !(width > 0) {
		width = w.LeastPrice * 0x1p-40 // free moves need the exact order
	}
	f.bucketsPerCost = min(1/width, math.MaxFloat64)
	f.mostBuckets = max(dearest*heaviest*f.bucketsPerCost, bucket.UnitRise)
	f.forget()
}

func (f *flood) loadMoves(row int, first grid.Cell, cells []floodCell) {
	var masks [mostSide + mostReach]uint8
	for group := 0; group < len(f.world.Moves); group += 8 {
		var words [8]uint64
		for i, m := range f.world.Moves[group:min(group+8, len(f.world.Moves))] {
			if uint(row+m.DRow) < uint(f.span) {
				inPatch := uint64(1)<<(f.span-max(m.DCol, 0)) - 1<<max(-m.DCol, 0)
				words[i] = f.world.Legal(group+i, first) & inPatch
			}
		}
		grid.Interleave(&words, masks[:f.span])
		for col := range cells {
			cells[col].legal |= uint32(masks[col]) << group
		}
	}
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

func (f *flood) forget() { copy(f.costs[:f.span*f.span], unreached[:]) }

// A spread says how far a run goes.
type spread bool

const (
	toBorder      spread = false
	throughBorder spread = true
)

// run spreads from a cell at a cost.
func (f *flood) run(frontier *bucket.Queue, from int, cost float64, how spread) (expanded int) {
	base, backward := cost, f.world.Backward
	f.costs[from], f.cells[from].via, f.cells[from].waiting = cost, direct, true
	frontier.Reset(f.mostBuckets, 0)
	frontier.Push(0, uint32(from))
	for frontier.Ready() {
		_, at := frontier.Pop()
		at %= mostPatchCells
		cell := &f.cells[at]
		if !cell.waiting {
			continue
		}
		cell.waiting = false
		cost, via := f.costs[at], cell.via
		if f.borderAt[at] != interior && int(at) != from {
			if how == toBorder {
				continue
			}
			via = uint16(at)
		}
		expanded++
		frontier.MakeRoom(mostMoves)
		for moves := cell.legal; moves != 0; moves &= moves - 1 {
			move := uint8(bits.TrailingZeros32(moves)) % mostMoves
			to := uint(int(at)+f.steps[move].dCell) % mostPatchCells
			next, weight := &f.cells[to], cell.weight
			if !backward {
				weight = next.weight
			}
			switch total := cost + float64(f.steps[move].price*weight); {
			case total > f.costs[to]:
			case total < f.costs[to]:
				f.costs[to], next.via, next.arrival, next.waiting = total, via, move, true
				key := math.Floor((total - base) * f.bucketsPerCost)
				frontier.Link(frontier.ListFor(key), key, uint32(to))
			// Of equal ways, one through the border spares an arc. Otherwise always taking
			// the same move makes for long, straight legs.
			case total > cost && next.waiting && next.via == direct && (via != direct || move < next.arrival):
				next.via, next.arrival = via, move
			}
		}
	}
	return expanded
}

// stepBack returns the move that reached a cell, and the cell that it left.
func (f *flood) stepBack(cell int) (move uint8, previous int) {
	move = f.cells[cell].arrival
	return move, cell - f.steps[move%mostMoves].dCell
}
