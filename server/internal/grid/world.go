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
	// bodyWeights is nil unless the agent's body changes what cells weigh.
	bodyWeights Layer[float64]

	// A move must leave a cell of exits and enter one of entries. Both are OpenCells,
	// unless some are occupied.
	exits, entries Bitmap
	occupied       []Cell
	bytes          int64
}

// Compile applies rules to a grid, in time linear in the cells that it holds. The
// world keeps neither's memory, and its own stays reserved.
func Compile(meter work.Meter, g *Grid, rules Rules) (*World, error) {
	account, s := &work.Account{Meter: meter}, setting{Shape: g.Shape}.under(rules)
	ground, err := readGround(account, g, &s)
	if err == nil && len(g.Links) > 0 {
		s.linkTable, err = newLinkTable(account, g.Links)
	}
	if err == nil && s.Climb.Applies {
		s.relief, err = readRelief(account, g)
	}
	if err != nil {
		return nil, err
	}
	w := &World{Width: g.Width, Height: g.Height, ground: ground, OpenCells: ground.floor}
	w.Prices = newPrices(s, ground.spectrum(s.ValueWeights))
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
func (w *World) WithoutTurns() *World { return w.withTurns(DefaultRules().Turns) }

// WithAllTurns returns the world with turns of any angle allowed.
func (w *World) WithAllTurns() *World {
	turns := w.Turns
	turns.MaxAngle = DefaultRules().Turns.MaxAngle
	return w.withTurns(turns)
}

func (w *World) withTurns(turns Turns) *World {
	if w.Turns == turns {
		return w
	}
	relaxed, rules := *w, w.Rules
	rules.Turns = turns
	relaxed.Prices = newPrices(w.under(rules), w.weights)
	return &relaxed
}

// Traits returns what an engine must support to search the world.
func (w *World) Traits() Traits { return w.traits | Occupied.If(len(w.occupied) > 0) }

// Symmetric reports whether every path can be walked backwards at the same cost.
func (w *World) Symmetric() bool {
	return !w.Traits().Any(Occupied|Linked|Restricted|ClimbCosts|Weighted.If(!w.MeanCharge)) &&
		!slices.ContainsFunc(w.Moves, func(m Move) bool { return !w.hasMove(m.reversed()) })
}

// Bare reports whether the grid is all open ground of one weight.
func (w *World) Bare() bool {
	return w.Uniform() && w.floorCells == w.Width*w.Height && !w.traits.Any(Restricted|ClimbCosts)
}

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
	case w.bodyWeights != nil:
		return w.bodyWeights.At(c)
	}
	return w.groundWeight(c)
}

// FineWeights returns the weights of the open cells, or nil if their Values give those.
func (w *World) FineWeights() Layer[float64] {
	if w.bodyWeights != nil {
		return w.bodyWeights
	}
	return w.ownWeights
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

// WeightsAcross is Weights for cells that may lie past a seam.
func (w *World) WeightsAcross(c Cell, weights []float64) {
	for c = w.Wrap(c); w.Period.DCol > 0 && c.Col+len(weights) > w.Width; c.Col = 0 {
		w.Weights(c, weights[:w.Width-c.Col])
		weights = weights[w.Width-c.Col:]
	}
	w.Weights(c, weights)
}

func (w *World) weightsInTile(c Cell, weights []float64) {
	switch index := IndexInTile(c.Row, c.Col); {
	case w.Uniform():
		fill(weights, w.Lightest)
	case w.FineWeights() != nil:
		copy(weights, w.FineWeights().Tile(c)[index:])
	default:
		for i, value := range w.Values.Tile(c)[index:][:len(weights)] {
			weights[i] = w.ValueWeights[value]
		}
	}
}
