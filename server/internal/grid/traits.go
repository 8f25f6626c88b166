package grid

import "slices"

// Traits is a set of the things about a world, or a query, that an engine might
// not cope with. An engine lists those that it supports, so one that it has never
// heard of sends a query to the general search.
type Traits uint32

// The traits.
const (
	// A world has exactly one of these three.

	// FourWay moves are the steps along rows and columns, at one price.
	FourWay Traits = 1 << iota
	// EightWay moves are octile, or a king's with ties broken by length.
	EightWay
	OtherMoves

	// CutCorners lets the diagonals of EightWay moves pass a wall.
	CutCorners
	UnequalMoves
	// ClearOffsets means that a move needs other cells open than its ends.
	ClearOffsets
	// ManyMoves is more than FewMoves.
	ManyMoves
	// FarMoves means that some move goes further than NearReach.
	FarMoves
	// VastPrices means that prices are whole, and some so high that a few thousand moves
	// could cost nearly all the digits that a float has.
	VastPrices
	// FreeSteps means that a move can cost nothing, or so little that it might
	// round to that.
	FreeSteps
	// Weighted means that open cells differ in weight.
	Weighted
	// Bodied means that the agent is more than a point. Its walls and weights are
	// in the world's cells, like any others.
	Bodied
	// Occupied means that some open cells cannot be entered.
	Occupied

	// Hexagonal cells have moves that cross rows and columns differently from odd ones.
	Hexagonal
	// Wrapped means that moves may cross a seam.
	Wrapped
	Linked
	// Restricted means that exits or slopes bar some moves between open cells.
	Restricted
	// ClimbCosts means that rising or falling adds to a move's price.
	ClimbCosts
	// MeanCharged means that a move pays for two cells that may differ in weight.
	MeanCharged
	// AnyAngle paths are straight lines. The general search does not support them.
	AnyAngle

	// A world has exactly one of these three too.

	FreeTurns
	// AxisTurns means that moves come in opposite pairs, each an axis, and that every
	// change of axis is allowed and costs the same.
	AxisTurns
	OtherTurns

	// BarredTurns means that some turns are too sharp to be made.
	BarredTurns
	// SlightSteps means that, beside AxisTurns, heavy ground or dear links, a step is so cheap that
	// retracing one could be lost in rounding.
	SlightSteps
	// Runs are limited in length. MixedRuns, besides, can be made of different moves.
	Runs
	MixedRuns

	// These belong to a query.

	ManyGoals
	// Headings means that a heading at either end could change the cost.
	Headings

	// AllTraits is what the general search supports.
	AllTraits Traits = (Headings<<1 - 1) &^ AnyAngle
	// CellTraits are those that an edit or an obstacle can bring in.
	CellTraits = Weighted | Occupied | FreeSteps | VastPrices | SlightSteps | MeanCharged
	// Irregular traits make a step depend on more than its move and the cell that it enters.
	Irregular = Hexagonal | Wrapped | Linked | Restricted | ClimbCosts | MeanCharged | Runs
)

// FewMoves is the most moves that a world without ManyMoves has.
const FewMoves = 32

// NearReach is the longest reach in a world without FarMoves.
const NearReach = 2

// Within reports whether an engine that supports some traits can take on t.
func (t Traits) Within(supported Traits) bool { return t&^supported == 0 }

// Any reports whether t has any of some traits.
func (t Traits) Any(of Traits) bool { return t&of != 0 }

// If returns t, or no traits if a condition does not hold.
func (t Traits) If(holds bool) Traits {
	if holds {
		return t
	}
	return 0
}

func (p *Prices) findTraits() Traits {
	const leastPrice, vastPrice, mostStepsInLink = 1e-300, 1 << 32, 1 << 22
	some := func(holds func(Move) bool) bool { return slices.ContainsFunc(p.Moves, holds) }
	return p.moveTraits() | p.turnTraits() | BarredTurns.If(p.Turns.MaxAngle < 180) |
		UnequalMoves.If(some(func(m Move) bool { return m.Cost != p.Moves[0].Cost })) |
		ClearOffsets.If(some(func(m Move) bool { return m.Needed > 0 })) |
		ManyMoves.If(len(p.Moves) > FewMoves) |
		FarMoves.If(p.MoveReach() > NearReach) |
		VastPrices.If(p.Whole && some(func(m Move) bool { return p.StepCost*m.Cost*p.Heaviest+p.DearestClimb() >= vastPrice })) |
		VastPrices.If(p.Whole && p.DearestLink() >= vastPrice) |
		FreeSteps.If(some(func(m Move) bool { return p.StepCost*m.Cost*min(p.Lightest, 1) < leastPrice })) |
		SlightSteps.If(len(p.Links) > 0 && some(func(m Move) bool { return m.Cost > 0 && slices.Max(p.linkCosts.values) > mostStepsInLink*m.Cost })) |
		Weighted.If(!p.Uniform()) | AnyAngle.If(p.AnyAngle) |
		Bodied.If(p.Body != Body{}) |
		Hexagonal.If(p.Layout != Square) | Wrapped.If(p.Wraps()) | Linked.If(len(p.Links) > 0) |
		Restricted.If(p.barred != nil || p.Climb.limits()) | ClimbCosts.If(p.Climb.costs()) | MeanCharged.If(p.MeanCharge && !p.Uniform())
}

// moveTraits tells which kind the moves are, and notes the corner rule of a compass.
func (p *Prices) moveTraits() Traits {
	right, diagonal := p.MoveAt(Offset{DCol: 1}), p.MoveAt(Offset{1, 1})
	if right < 0 || p.Layout != Square {
		return OtherMoves
	}
	are := func(moves []Move) bool {
		return len(moves) == len(p.Moves) && !slices.ContainsFunc(moves, func(m Move) bool {
			m.Cost *= p.Moves[right].Cost
			return !p.hasMove(m)
		})
	}
	p.Corners = BothOpen
	if are(Orthogonal()) {
		return FourWay
	}
	if diagonal < 0 {
		return OtherMoves
	}
	p.Corners = Corners(p.Moves[diagonal].Needed)
	if are(Octile(p.Corners)) || are(compass(kingDiagonal, p.Corners)) {
		return EightWay | CutCorners.If(p.Corners != BothOpen)
	}
	return OtherMoves
}

// MovesAre reports whether the world has just these moves, in any order.
func (p *Prices) MovesAre(moves []Move) bool {
	return len(moves) == len(p.Moves) && !slices.ContainsFunc(moves, func(m Move) bool { return !p.hasMove(m) })
}

func (p *Prices) hasMove(m Move) bool {
	i := p.MoveAt(m.Offset)
	return i >= 0 && p.Moves[i].equal(m.normal())
}

func (p *Prices) hasParallelMoves() bool {
	for i, m := range p.Moves {
		if slices.ContainsFunc(p.Moves[:i], func(n Move) bool { return !IsTurn(m.Offset, n.Offset) }) {
			return true
		}
	}
	return false
}

func (p *Prices) turnTraits() Traits {
	if !p.Turns.Matter() {
		return FreeTurns
	}
	if p.Turns.LongestCounted() > 0 {
		return OtherTurns | Runs | MixedRuns.If(p.hasParallelMoves())
	}
	var turns, steps []float64
	for move, m := range p.Moves {
		back := p.MoveAt(m.Times(-1))
		if back < 0 {
			return OtherTurns
		}
		for other, o := range p.Moves {
			if m.Cross(o.Offset) != 0 {
				turns = append(turns, p.turnPrices[move][other])
			} else if other != move && other != back {
				return OtherTurns
			}
		}
		steps = append(steps, p.MovePrice(move))
	}
	if len(turns) == 0 || slices.Min(turns) != slices.Max(turns) || !IsFinite(turns[0]) {
		return OtherTurns
	}
	const widestRatio = 1e4
	dearest := max(turns[0], slices.Max(steps)*p.Heaviest)
	return AxisTurns | SlightSteps.If(dearest >= widestRatio*slices.Min(steps)*p.Lightest)
}
