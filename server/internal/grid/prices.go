package grid

import (
	"math"
	"slices"
)

// A setting is all about a world that no edit changes.
type setting struct {
	// Rules has its moves in an order of its own.
	Rules
	Shape
	linkTable
	relief
	// ValueWeights gives each value its weight, or +Inf for a wall.
	ValueWeights *[256]float64
	// barred is nil unless some values have exits.
	barred *[256]moveSet
}

// alike reports whether the rules treat two values the same.
func (s *setting) alike(a, b byte) bool {
	return s.ValueWeights[a] == s.ValueWeights[b] && (s.barred == nil || s.barred[a] == s.barred[b])
}

// under returns the setting with other rules.
func (s setting) under(rules Rules) setting {
	s.Rules = rules.normal()
	s.ValueWeights, s.barred = weighValues(s.Terrain), s.barMoves()
	return s
}

// Prices is a setting with the weights that occur in it. Worlds share one for as long as
// edits leave them with the same set of weights.
type Prices struct {
	setting
	// No open cell's weight is below Lightest or above Heaviest.
	Lightest, Heaviest float64
	// Whole says that every move and turn has a whole-number price, so that sums
	// are exact. A query's own headings may still bring in a fraction.
	Whole bool
	// LeastPrice is about the lowest price above 0 of any move or turn, or +Inf.
	LeastPrice float64
	// Backward marks a world made by Reversed, where a move is charged for the
	// cell that it leaves.
	Backward bool
	// Corners is the corner rule of FourWay and EightWay moves.
	Corners Corners

	traits     Traits
	weights    spectrum
	reach      int
	moveIndex  MoveIndex
	turnPrices [][]float64
	span       span
	ties
}

func weighValues(terrain []Terrain) *[256]float64 {
	var weights [256]float64
	for value := range weights {
		weights[value] = UsualWeight(byte(value))
	}
	for _, t := range terrain {
		weights[t.Value] = t.Weight
	}
	return &weights
}

func newPrices(s setting, weights spectrum) *Prices {
	p := &Prices{setting: s, weights: weights, Whole: true, LeastPrice: math.Inf(1)}
	p.indexMoves()
	p.priceGround()
	if p.Turns.Matter() {
		p.priceTurns()
	}
	p.Whole = p.Whole && !p.AnyAngle
	p.traits = p.findTraits()
	p.breakTies()
	return p
}

func (p *Prices) indexMoves() {
	p.moveIndex, p.span = IndexMoves(p.Moves), newSpan(p.Moves)
	for _, m := range p.Moves {
		p.reach = max(p.reach, p.Layout.StrideReach(m.Offset).Reach())
	}
}

func (p *Prices) priceGround() {
	if len(p.weights.values) == 0 {
		return
	}
	p.Lightest, p.Heaviest = p.weights.values[0], slices.Max(p.weights.values)+p.Body.Margin.Weight
	weights := p.weights.samples()
	p.Whole = !p.weights.fractions && !p.linkCosts.fractions
	if margin := p.Body.Margin.Weight; margin > 0 {
		const faintest = 0x1p-10 // the share of a margin's weight at its far edge, roughly
		p.Whole, weights = false, append(slices.Clone(weights), p.Lightest+faintest*margin)
	}
	share := 1.0
	if p.MeanCharge && !p.Uniform() {
		share = 0.5
	}
	linkCosts := p.linkCosts.samples()
	for _, weight := range weights {
		for move := range p.Moves {
			p.notePrice(p.MovePrice(move) * weight * share)
		}
		for _, cost := range linkCosts {
			p.notePrice(p.StepCost * cost * weight * share)
		}
	}
	if p.Climb.costs() {
		p.notePrice(p.Climb.CostUp)
		p.notePrice(p.Climb.CostDown)
		p.Whole = p.Whole && p.wholeHeights
	}
}

func (p *Prices) priceTurns() {
	for _, from := range p.Moves {
		prices := make([]float64, len(p.Moves))
		for i, to := range p.Moves {
			prices[i] = p.TurnPrice(from.Offset, to.Offset)
			p.notePrice(prices[i])
		}
		p.turnPrices = append(p.turnPrices, prices)
	}
}

func (p *Prices) notePrice(price float64) {
	p.Whole = p.Whole && IsWhole(price)
	if price > 0 {
		p.LeastPrice = min(p.LeastPrice, price)
	}
}

// IsWhole reports whether a price has no fraction.
func IsWhole(price float64) bool { return price == math.Trunc(price) }

// IsFinite reports whether a cost or a weight is less than +Inf.
func IsFinite(cost float64) bool { return cost <= math.MaxFloat64 }

func (p *Prices) reversed() *Prices {
	back := *p
	back.Moves, back.Backward = make([]Move, len(p.Moves)), !p.Backward
	for i, m := range p.Moves {
		back.Moves[i] = m.reversed()
	}
	back.linkTable = p.linkTable.reversed()
	back.indexMoves()
	return &back
}

func (p *Prices) bytes() int64 {
	const fixed = 4096
	bytes := int64(fixed + len(p.moveIndex.slots) + 8*len(p.turnPrices)*len(p.Moves))
	for _, m := range p.Moves {
		bytes += int64(64 + 16*len(m.Clear))
	}
	return bytes
}

// Uniform reports whether all open cells have the same weight.
func (p *Prices) Uniform() bool { return p.Lightest == p.Heaviest }

// MoveAt returns the index of the move with an offset, or -1.
func (p *Prices) MoveAt(o Offset) int { return p.moveIndex.Find(o) }

// MoveReach returns the most rows or columns that any move crosses.
func (p *Prices) MoveReach() int { return p.reach }

// ClearReach returns how far outside the box around a move's two ends a cell can bear on it.
func (p *Prices) ClearReach() (reach int) {
	for _, m := range p.Moves {
		for _, o := range m.Clear {
			if p.Layout != Square {
				reach = max(reach, p.Layout.StrideReach(o).Reach())
			}
			reach = max(reach, o.DRow-max(m.DRow, 0), min(m.DRow, 0)-o.DRow, o.DCol-max(m.DCol, 0), min(m.DCol, 0)-o.DCol)
		}
	}
	return reach
}

// MovePrice returns the price of a move onto ground of weight 1.
func (p *Prices) MovePrice(move int) float64 { return p.StepCost * p.Moves[move].Cost }

// DearestLink returns the most that a link can cost.
func (p *Prices) DearestLink() float64 {
	if len(p.Links) == 0 {
		return 0
	}
	return p.StepCost * slices.Max(p.linkCosts.values) * p.Heaviest
}

// LightestPrice returns the price of the move with an offset, onto the lightest ground.
func (p *Prices) LightestPrice(o Offset) float64 { return p.MovePrice(p.MoveAt(o)) * p.Lightest }

// TurnPrices returns the price of turning into each move after the given one,
// +Inf where that is forbidden. Turns must matter.
func (p *Prices) TurnPrices(after int) []float64 { return p.turnPrices[after] }

// Spans reports whether moves could lead from one cell to another, were there no walls
// or edges. If not, no path does.
func (p *Prices) Spans(from, to Cell) bool {
	return p.traits.Any(Wrapped|Linked) || p.span.contains(p.Layout.Between(from, to))
}
