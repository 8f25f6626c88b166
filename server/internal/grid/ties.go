package grid

import (
	"math"
	"slices"
)

// Where prices say nothing of length, a cheapest path may wander far. Engines
// then search a world with other prices, whose cheapest paths are the shortest of
// the true world's cheapest.
//
// If every move is free, a move costs its length. If a king's moves all cost the
// same, a step costs kingStep and a diagonal one more. No path has half that many
// steps, so the diagonals never add up to one, and sums of these whole numbers
// round in nothing but the diagonals.
const (
	kingStep     = 1 << 30
	kingDiagonal = 1 + 1.0/kingStep
)

type ties struct {
	// byLength is the prices that break these prices' ties, if they need that.
	byLength *Prices
	// In those, broken is set, and trueStep is the true price of every move.
	broken   bool
	trueStep float64
}

func (p *Prices) breakTies() {
	if p.Turns.Matter() || len(p.weights) == 0 {
		return
	}
	rules := Rules{Moves: slices.Clone(p.Moves), Turns: p.Turns}
	isFree := !slices.ContainsFunc(p.Moves, func(m Move) bool { return p.StepCost*m.Cost*p.Heaviest > 0 })
	switch {
	case isFree:
		rules.StepCost = 1
		for i, m := range rules.Moves {
			rules.Moves[i].Cost = m.Length()
		}
	case p.isEvenKing():
		rules.StepCost = kingStep
		for i, m := range rules.Moves {
			rules.Moves[i].Cost = 1 + float64(m.Dot(m.Offset)-1)/kingStep
		}
	default:
		return
	}
	p.byLength = newPrices(rules.normal(), p.ValueWeights, []float64{1})
	p.byLength.ties = ties{broken: true, trueStep: p.MovePrice(0) * p.Heaviest}
}

// isEvenKing reports whether straight and diagonal steps are all the moves, and
// cost the same everywhere.
func (p *Prices) isEvenKing() bool {
	return p.MoveReach() == 1 && !p.traits.Any(Weighted|UnequalMoves) &&
		slices.ContainsFunc(p.Moves, func(m Move) bool { return m.Length() != p.Moves[0].Length() })
}

// TiesBroken returns the world to search for a path that does not wander. That is
// usually w itself.
func (w *World) TiesBroken() *World {
	if w.byLength == nil {
		return w
	}
	broken := *w
	broken.Prices = w.byLength
	return &broken
}

// SameScale reports whether costs under two versions of a map's prices can be compared, as
// they cannot once an edit has brought in ties or done away with them.
func (p *Prices) SameScale(q *Prices) bool { return p.broken == q.broken && p.trueStep == q.trueStep }

// TrueCost converts a cost in a world from TiesBroken to one in the true world.
func (p *Prices) TrueCost(cost float64) float64 {
	if !p.broken || !IsFinite(cost) {
		return cost
	}
	return math.Floor(cost/kingStep) * p.trueStep
}

// ToTrueCosts converts costs in place.
func (p *Prices) ToTrueCosts(costs []float64) {
	if !p.broken {
		return
	}
	for i, cost := range costs {
		costs[i] = p.TrueCost(cost)
	}
}

// FromTrueLimit converts the highest true cost that counts the other way.
func (p *Prices) FromTrueLimit(limit float64) float64 {
	if !p.broken {
		return limit
	}
	if p.trueStep == 0 {
		return math.Inf(1)
	}
	steps := math.Floor(limit / p.trueStep)
	if steps*p.trueStep > limit {
		steps--
	}
	return (steps + 0.5) * kingStep
}
