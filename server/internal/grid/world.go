package grid

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/work"
)

// A World is a grid under a set of rules. It never changes, so any number of
// searches may share it, and an edited world shares all that the edit left alone.
type World struct {
	Width, Height int
	*Prices
	ground
	// OpenCells has a bit set for each cell where the agent fits.
	OpenCells Bitmap
	// BodyWeights is nil unless the agent's body changes what cells weigh.
	BodyWeights Layer[float64]

	// A move must leave a cell of exits and enter one of entries. Both are OpenCells,
	// unless some are occupied.
	exits, entries Bitmap
	occupied       []Cell
	bytes          int64
}

// Compile applies rules to a grid, in time linear in the cells that it holds. The
// world keeps neither's memory, and its own stays reserved.
func Compile(meter work.Meter, g *Grid, rules Rules) (*World, error) {
	rules = rules.normal()
	account, valueWeights := &work.Account{Meter: meter}, weighValues(rules.Terrain)
	ground, err := readGround(account, g, valueWeights)
	if err != nil {
		return nil, err
	}
	w := &World{Width: g.Width, Height: g.Height, ground: ground, OpenCells: ground.floor}
	w.Prices = newPrices(rules, valueWeights, ground.weights(valueWeights))
	if err := w.fitBody(account, nil); err != nil {
		return nil, err
	}
	w.exits, w.entries, w.bytes = w.OpenCells, w.OpenCells, account.Held()
	return w, nil
}

// Reversed returns the world whose paths are this one's walked backwards, at the
// same cost. Moves keep their indexes. It is for searching, and cannot be edited.
func (w *World) Reversed() *World {
	back := *w
	back.Prices, back.exits, back.entries = w.reversed(), w.entries, w.exits
	return &back
}

// WithoutTurns returns the world with every turn allowed and free.
func (w *World) WithoutTurns() *World {
	if !w.Turns.Matter() {
		return w
	}
	relaxed, rules := *w, w.Rules
	rules.Turns = DefaultRules().Turns
	relaxed.Prices = newPrices(rules, w.ValueWeights, w.Prices.weights)
	return &relaxed
}

// Traits returns what an engine must support to search the world.
func (w *World) Traits() Traits { return w.traits | Occupied.If(len(w.occupied) > 0) }

// Symmetric reports whether every path can be walked backwards at the same cost.
func (w *World) Symmetric() bool {
	return !w.Traits().Any(Weighted|Occupied) && !slices.ContainsFunc(w.Moves, func(m Move) bool { return !w.hasMove(m.reversed()) })
}

// Bare reports whether the grid is all open ground of one weight.
func (w *World) Bare() bool { return w.Uniform() && w.floorCells == w.Width*w.Height }

// Bounds returns the rectangle of all cells.
func (w *World) Bounds() Rect { return Rect{Bottom: w.Height, Right: w.Width} }

// Bytes returns about how much memory the world holds.
func (w *World) Bytes() int64 { return w.bytes + w.Prices.bytes() }

// Open reports whether the agent fits on a cell.
func (w *World) Open(c Cell) bool { return w.OpenCells.Has(c) }

// Enterable reports whether a move may end on a cell.
func (w *World) Enterable(c Cell) bool { return w.entries.Has(c) }

// Entries has a bit set for each Enterable cell.
func (w *World) Entries() Bitmap { return w.entries }

// Weight returns the weight of an open cell.
func (w *World) Weight(c Cell) float64 {
	switch {
	case w.Uniform():
		return w.Lightest
	case w.BodyWeights != nil:
		return w.BodyWeights.At(c)
	}
	return w.ValueWeights[w.Values.At(c)]
}

// Weights fills in those of up to 64 cells from c rightwards, with +Inf where none is open.
func (w *World) Weights(c Cell, weights []float64) {
	for open := w.OpenCells.Word(c); len(weights) > 0; {
		part := weights[:min(len(weights), TileSide-c.Col&TileMask)]
		if open&lowBits(len(part)) != 0 {
			w.weightsInTile(c, part)
		}
		for closed := ^open & lowBits(len(part)); closed != 0; closed &= closed - 1 {
			part[bits.TrailingZeros64(closed)] = math.Inf(1)
		}
		weights, open, c.Col = weights[len(part):], open>>len(part), c.Col+len(part)
	}
}

func (w *World) weightsInTile(c Cell, weights []float64) {
	switch index := IndexInTile(c.Row, c.Col); {
	case w.Uniform():
		fill(weights, w.Lightest)
	case w.BodyWeights != nil:
		copy(weights, w.BodyWeights.Tile(c)[index:])
	default:
		for i, value := range w.Values.Tile(c)[index:][:len(weights)] {
			weights[i] = w.ValueWeights[value]
		}
	}
}

// Legal returns a bit for each of 64 cells from c rightwards, set where the cell
// is open and the move may be made from it.
func (w *World) Legal(move int, c Cell) uint64 {
	m := &w.Moves[move]
	legal := w.exits.Word(c) & w.entries.Word(c.Plus(m.Offset))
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
