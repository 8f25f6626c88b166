package grid

import (
	"math"
	"math/bits"
	"slices"
)

// Legal returns a bit for each of 64 cells from c rightwards, set where the cell
// is open and the move may be made from it.
func (w *World) Legal(move int, c Cell) uint64 {
	var word [1]uint64
	w.LegalRows(move, c, word[:])
	return word[0]
}

// LegalRows is Legal for up to 64 rows from c down.
func (w *World) LegalRows(move int, c Cell, words []uint64) {
	m := &w.Moves[move]
	fill(words, ^uint64(0))
	w.exits.keep(words, c)
	w.keepBeside(words, w.entries, c, m.Offset)
	if m.Needed == len(m.Clear) {
		for _, o := range m.Clear {
			w.keepBeside(words, w.OpenCells, c, o)
		}
	} else {
		w.keepBesideAny(words, c, m.Clear)
	}
	for row := 0; row < len(words) && w.traits.Any(Restricted); row++ {
		words[row] = w.unrestricted(move, Cell{c.Row + row, c.Col}, words[row])
	}
}

// keepBeside clears the bits of the cells that have none set at an offset.
func (w *World) keepBeside(words []uint64, b Bitmap, c Cell, o Offset) {
	if to := c.Plus(o); !w.traits.Any(Hexagonal|Wrapped) || w.Layout == Square && min(to.Row, to.Col, w.Height-to.Row-len(words), w.Width-to.Col-64) >= 0 {
		b.keep(words, to)
		return
	}
	for row := range words {
		words[row] &= w.wordBeside(b, Cell{c.Row + row, c.Col}, o)
	}
}

func (w *World) keepBesideAny(words []uint64, c Cell, offsets []Offset) {
	var some, one [64]uint64
	for _, o := range offsets {
		w.keepBeside(one[:copy(one[:], words)], w.OpenCells, c, o)
		for row := range words {
			some[row] |= one[row]
		}
	}
	copy(words, some[:])
}

// unrestricted keeps the cells of a word whose exits and slopes allow a move.
func (w *World) unrestricted(move int, c Cell, legal uint64) uint64 {
	limits := w.Climb.limits()
	for rest := legal; rest != 0; rest &= rest - 1 {
		from := Cell{c.Row, c.Col + bits.TrailingZeros64(rest)}
		from, to := w.forwards(from, w.Step(from, w.Moves[move].Offset))
		if w.barred != nil && w.barred[w.Values.At(from)].has(move) || limits && !w.Climb.allows(w.Heights.At(to)-w.Heights.At(from)) {
			legal &^= rest & -rest
		}
	}
	return legal
}

// forwards returns the ends of a step in the order that an agent takes it.
func (p *Prices) forwards(from, to Cell) (left, entered Cell) {
	if p.Backward {
		return to, from
	}
	return from, to
}

// LegalMasks gives each cell of the tile at an origin a byte, whose bit i says whether move
// firstMove+i may be made from it.
func (w *World) LegalMasks(firstMove int, origin Cell, masks *[TileCells]uint8) {
	var byMove [8][TileSide]uint64
	for i := range min(8, len(w.Moves)-firstMove) {
		w.LegalRows(firstMove+i, origin, byMove[i][:])
	}
	for row := range TileSide {
		var words [8]uint64
		for i := range words {
			words[i] = byMove[i][row]
		}
		Interleave(&words, masks[row*TileSide:][:TileSide])
	}
}

// Shares returns how much of the weight of a step's first cell it pays, and of its second.
func (p *Prices) Shares() (from, to float64) {
	switch {
	case p.MeanCharge:
		return 0.5, 0.5
	case p.Backward:
		return 1, 0
	}
	return 0, 1
}

func (w *World) chargedWeight(from, to Cell) float64 {
	if w.MeanCharge {
		return (w.Weight(from) + w.Weight(to)) / 2
	}
	_, entered := w.forwards(from, to)
	return w.Weight(entered)
}

// StepPrice returns the price of a legal move between two cells, turns aside.
func (w *World) StepPrice(move int, from, to Cell) float64 {
	price := float64(w.MovePrice(move) * w.chargedWeight(from, to))
	if w.traits.Any(ClimbCosts) {
		from, to = w.forwards(from, to)
		price += w.Climb.Price(w.Heights.At(to) - w.Heights.At(from))
	}
	return price
}

// LinkPrice returns the price of a link, or +Inf if it is closed.
func (w *World) LinkPrice(link int) float64 {
	l := &w.Links[link]
	if !w.exits.Has(l.From) || !w.entries.Has(l.To) {
		return math.Inf(1)
	}
	return w.StepCost * l.Cost * w.chargedWeight(l.From, l.To)
}

// A moveSet has a bit for each move.
type moveSet [2]uint64

func (s *moveSet) has(move int) bool { return s[move/64]>>(move%64)&1 != 0 }

// barMoves lists the moves that may not leave each value, if there are any.
func (r *Rules) barMoves() (barred *[256]moveSet) {
	for _, t := range r.Terrain {
		for move, m := range r.Moves {
			if len(t.Exits) > 0 && !slices.Contains(t.Exits, m.Offset) {
				if barred == nil {
					barred = new([256]moveSet)
				}
				barred[t.Value][move/64] |= 1 << (move % 64)
			}
		}
	}
	return barred
}
