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
	if p.Turns.Matter() || len(p.weights.values) == 0 || p.Climb.costs() || p.AnyAngle {
		return
	}
	s, rules := p.setting, Rules{Moves: slices.Clone(p.Moves), Turns: p.Turns, Terrain: p.Terrain, Climb: p.Climb}
	switch step := p.Moves[0].Cost; {
	case p.isFree():
		rules.StepCost, s.linkTable = 1, s.repriced(func(float64) float64 { return 1 })
		for i, m := range rules.Moves {
			rules.Moves[i].Cost = p.Layout.Length(m.Offset)
		}
	case p.isEvenKing() && p.linksAreWholeSteps():
		rules.StepCost, s.linkTable = kingStep, s.repriced(func(cost float64) float64 { return cost / step })
		for i, m := range rules.Moves {
			rules.Moves[i].Cost = 1 + float64(m.Dot(m.Offset)-1)/kingStep
		}
	default:
		return
	}
	p.byLength = newPrices(s.under(rules), spectrum{values: []float64{1}})
	p.byLength.ties = ties{broken: true, trueStep: p.MovePrice(0) * p.Heaviest}
}

func (p *Prices) isFree() bool {
	costs := func(cost float64) bool { return p.StepCost*cost*p.Heaviest > 0 }
	return !slices.ContainsFunc(p.Moves, func(m Move) bool { return costs(m.Cost) }) && !slices.ContainsFunc(p.linkCosts.values, costs)
}

// linksAreWholeSteps reports whether each link costs as much as a few moves.
func (p *Prices) linksAreWholeSteps() bool {
	const mostSteps = 1 << 22
	total := 0.0
	for _, l := range p.Links {
		steps := l.Cost / p.Moves[0].Cost
		if total += steps; !IsWhole(steps) || steps*p.Moves[0].Cost != l.Cost || total > mostSteps {
			return false
		}
	}
	return true
}

// isEvenKing reports whether straight and diagonal steps are all the moves, and
// cost the same everywhere.
func (p *Prices) isEvenKing() bool {
	return p.MoveReach() == 1 && !p.traits.Any(Weighted|UnequalMoves|Hexagonal) &&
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
