package grid

import (
	"math"
	"slices"
)

// Prices is all about a world that does not depend on where its cells lie. Worlds
// share one for as long as edits leave them with the same set of weights.
type Prices struct {
	// Rules has its moves in an order of its own.
	Rules
	// ValueWeights gives each value its weight, or +Inf for a wall.
	ValueWeights *[256]float64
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
	weights    []float64 // those that occur, in order
	moveIndex  MoveIndex
	turnPrices [][]float64
	span       span
	ties
}

func weighValues(terrain []Terrain) *[256]float64 {
	var weights [256]float64
	for value := range weights {
		weights[value] = usualWeight(byte(value))
	}
	for _, t := range terrain {
		weights[t.Value] = t.Weight
	}
	return &weights
}

// newPrices takes rules in normal form, and the weights that occur.
func newPrices(rules Rules, valueWeights *[256]float64, weights []float64) *Prices {
	p := &Prices{Rules: rules, ValueWeights: valueWeights, weights: weights, Whole: true, LeastPrice: math.Inf(1)}
	p.indexMoves()
	p.priceGround()
	if p.Turns.Matter() {
		p.priceTurns()
	}
	p.traits = p.findTraits()
	p.breakTies()
	return p
}

func (p *Prices) indexMoves() { p.moveIndex, p.span = IndexMoves(p.Moves), newSpan(p.Moves) }

func (p *Prices) priceGround() {
	if len(p.weights) == 0 {
		return
	}
	p.Lightest, p.Heaviest = p.weights[0], p.weights[len(p.weights)-1]+p.Body.Margin.Weight
	weights := p.weights
	if margin := p.Body.Margin.Weight; margin > 0 {
		const faintest = 0x1p-10 // the share of a margin's weight at its far edge, roughly
		p.Whole, weights = false, append(slices.Clone(weights), p.Lightest+faintest*margin)
	}
	for _, weight := range weights {
		for move := range p.Moves {
			p.notePrice(p.MovePrice(move) * weight)
		}
	}
}

func (p *Prices) priceTurns() {
	for _, from := range p.Moves {
		prices := make([]float64, len(p.Moves))
		for i, to := range p.Moves {
			prices[i] = p.Turns.Price(from.Offset, to.Offset)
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

// MoveReach returns the longest reach of any move.
func (p *Prices) MoveReach() int { return p.moveIndex.reach }

// ClearReach returns how far outside the box around a move's two ends a cell can bear on it.
func (p *Prices) ClearReach() (reach int) {
	for _, m := range p.Moves {
		for _, o := range m.Clear {
			reach = max(reach, o.DRow-max(m.DRow, 0), min(m.DRow, 0)-o.DRow, o.DCol-max(m.DCol, 0), min(m.DCol, 0)-o.DCol)
		}
	}
	return reach
}

// MovePrice returns the price of a move onto ground of weight 1.
func (p *Prices) MovePrice(move int) float64 { return p.StepCost * p.Moves[move].Cost }

// LightestPrice returns the price of the move with an offset, onto the lightest ground.
func (p *Prices) LightestPrice(o Offset) float64 { return p.MovePrice(p.MoveAt(o)) * p.Lightest }

// TurnPrices returns the price of turning into each move after the given one,
// +Inf where that is forbidden. Turns must matter.
func (p *Prices) TurnPrices(after int) []float64 { return p.turnPrices[after] }

// Spans reports whether moves could add up to an offset, were there no walls or
// edges. If not, no path covers it.
func (p *Prices) Spans(o Offset) bool { return p.span.contains(o) }
