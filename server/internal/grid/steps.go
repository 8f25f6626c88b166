package grid

import (
	"math"
	"math/bits"
	"slices"
)

// Legal returns a bit for each of 64 cells from c rightwards, set where the cell
// is open and the move may be made from it.
func (w *World) Legal(move int, c Cell) uint64 {
	m := &w.Moves[move]
	legal := w.exits.Word(c) & w.beside(w.entries, c, m.Offset)
	if legal != 0 && m.Needed > 0 {
		all, some := ^uint64(0), uint64(0)
		for _, o := range m.Clear {
			word := w.beside(w.OpenCells, c, o)
			all, some = all&word, some|word
		}
		if m.Needed == 1 {
			all = some
		}
		legal &= all
	}
	if w.traits.Any(Restricted) {
		return w.unrestricted(move, c, legal)
	}
	return legal
}

func (w *World) beside(b Bitmap, c Cell, o Offset) uint64 {
	if w.traits.Any(Hexagonal | Wrapped) {
		return w.wordBeside(b, c, o)
	}
	return b.Word(c.Plus(o))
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
