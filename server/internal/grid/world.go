package grid

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// A World is a grid under a set of rules. It never changes, so any number of
// searches may share it.
type World struct {
	*Grid
	*Rules
	// OpenCells has a bit set for each cell that is not a wall.
	OpenCells Bitmap
	// No open cell's weight is below Lightest or above Heaviest.
	Lightest, Heaviest float64
	// Whole says that every move and turn has a whole-number price, so that sums
	// are exact. A query's own headings may still bring in a fraction.
	Whole bool
	// LeastPrice is the lowest price above 0 of any move or turn, or +Inf.
	LeastPrice float64
	// Backward marks a world made by Reversed, where a move is charged for the
	// cell that it leaves.
	Backward bool

	moveIndex  moveIndex
	turnPrices [][]float64
	span       span
}

// Compile applies rules to a grid, in time linear in the cells that it holds.
func Compile(meter work.Meter, g *Grid, rules Rules) (*World, error) {
	rules.clearSigns()
	open, occurs, err := readCells(meter, g, &rules.Weights)
	if err != nil {
		return nil, err
	}
	if rules.AgentRadius >= 1 && g.Values != nil {
		if open, err = thickenWalls(meter, open, g.Width, newDisc(rules.AgentRadius)); err != nil {
			return nil, err
		}
		meter.Release(BitmapBytes(g.Width, g.Height))
	}
	w := &World{Grid: g, Rules: &rules, OpenCells: open, Whole: true, LeastPrice: math.Inf(1)}
	w.indexMoves()
	w.priceGround(&occurs)
	if rules.Turns.Matter() {
		w.priceTurns()
	}
	return w, nil
}

func (w *World) indexMoves() { w.moveIndex, w.span = newMoveIndex(w.Moves), newSpan(w.Moves) }

func (w *World) priceGround(occurs *[256]bool) {
	var weights []float64
	for value, weight := range &w.Weights {
		if occurs[value] && !math.IsInf(weight, 1) {
			weights = append(weights, weight)
			for move := range w.Moves {
				w.notePrice(w.MovePrice(move) * weight)
			}
		}
	}
	if len(weights) > 0 {
		w.Lightest, w.Heaviest = slices.Min(weights), slices.Max(weights)
	}
}

func (w *World) priceTurns() {
	for _, from := range w.Moves {
		prices := make([]float64, len(w.Moves))
		for i, to := range w.Moves {
			prices[i] = w.Turns.Price(from.Offset, to.Offset)
			w.notePrice(prices[i])
		}
		w.turnPrices = append(w.turnPrices, prices)
	}
}

func (w *World) notePrice(price float64) {
	if w.Whole = w.Whole && IsWhole(price); price > 0 {
		w.LeastPrice = min(w.LeastPrice, price)
	}
}

// IsWhole reports whether a price has no fraction.
func IsWhole(price float64) bool { return price == math.Trunc(price) }

// WithBlocked returns the world with more walls. For a few cells it copies only
// the rows that they touch.
func (w *World) WithBlocked(meter work.Meter, cells []Cell) (*World, error) {
	open, err := closeAround(meter, w.OpenCells, w.Width, cells, newDisc(w.AgentRadius))
	if err != nil {
		return nil, err
	}
	blocked := *w
	blocked.OpenCells = open
	return &blocked, nil
}

// Reversed returns the world whose paths are this one's walked backwards, at the
// same cost. Moves keep their indexes.
func (w *World) Reversed() *World {
	reversed, rules := *w, *w.Rules
	rules.Moves = make([]Move, len(w.Moves))
	for i, m := range w.Moves {
		rules.Moves[i] = m.reversed()
	}
	reversed.Rules, reversed.Backward = &rules, !w.Backward
	reversed.indexMoves()
	return &reversed
}

// Bytes returns about how much memory the world holds, not counting its Grid.
func (w *World) Bytes() int64 {
	const fixed = 4096
	bytes := int64(fixed + len(w.moveIndex.slots) + 8*len(w.turnPrices)*len(w.Moves))
	for _, m := range w.Moves {
		bytes += int64(64 + 16*len(m.Clear))
	}
	if w.Values == nil {
		return bytes + BitmapBytes(w.Width, 1) + BitmapBytes(0, w.Height)
	}
	return bytes + BitmapBytes(w.Width, w.Height)
}

// Open reports whether a cell is inside the grid and not a wall.
func (w *World) Open(c Cell) bool { return w.OpenCells.Has(c) }

// Weight returns the weight of an open cell.
func (w *World) Weight(c Cell) float64 { return w.Weights[w.Value(c)] }

// Uniform reports whether all open cells have the same weight.
func (w *World) Uniform() bool { return w.Lightest == w.Heaviest }

// MoveAt returns the index of the move with an offset, or -1.
func (w *World) MoveAt(o Offset) int { return w.moveIndex.find(o) }

// MovePrice returns the price of a move onto ground of weight 1.
func (w *World) MovePrice(move int) float64 { return w.StepCost * w.Moves[move].Cost }

// TurnPrices returns the price of turning into each move after the given one,
// +Inf where that is forbidden. Turns must matter.
func (w *World) TurnPrices(after int) []float64 { return w.turnPrices[after] }

// Spans reports whether moves could add up to an offset, were there no walls or
// edges. If not, no path covers it.
func (w *World) Spans(o Offset) bool { return w.span.contains(o) }

// Legal returns a bit for each of 64 cells from c rightwards, set where the cell
// is open and the move may be made from it.
func (w *World) Legal(move int, c Cell) uint64 {
	m := &w.Moves[move]
	legal := w.OpenCells.Word(c) & w.OpenCells.Word(c.Plus(m.Offset))
	if legal == 0 || m.Needed == 0 {
		return legal
	}
	all, some := ^uint64(0), uint64(0)
	for _, o := range m.Clear {
		word := w.OpenCells.Word(c.Plus(o))
		all, some = all&word, some|word
	}
	if m.Needed == 1 {
		return legal & some
	}
	return legal & all
}

// LegalMasks gives each cell from c rightwards a byte in masks, whose bit i says
// whether move firstMove+i may be made from it.
func (w *World) LegalMasks(firstMove int, c Cell, masks []uint8) {
	for ; len(masks) > 0; masks, c.Col = masks[min(64, len(masks)):], c.Col+64 {
		var words [8]uint64
		for i := range min(8, len(w.Moves)-firstMove) {
			words[i] = w.Legal(firstMove+i, c)
		}
		Interleave(&words, masks)
	}
}
