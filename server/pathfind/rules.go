package pathfind

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
)

// Rules say what may move where, and at what price. The zero Rules have four moves of
// cost 1. A number whose default is not 0 is a pointer: write new(100.0).
//
// A move costs StepCost × its own cost × the weight of the cell that it enters, plus
// its climb and its turn. The start cell is free.
type Rules struct {
	MoveSet MoveSet
	// Moves takes the place of MoveSet. A move's opposite exists only if it is listed too.
	Moves []Move
	// Corners applies to Octile and King alone.
	Corners Corners
	// StepCost multiplies the cost of every move, but not of turns. The default is 1.
	StepCost *float64
	// Terrain gives new meanings to grid values. A value may appear once.
	Terrain []Terrain
	Turns   Turns
	Charge  Charge
	// Climb needs a grid with Heights.
	Climb *Climb

	// AgentRadius makes the agent a disc around its cell's centre, which must overlap no
	// wall and stay on the grid: 0.5 fits one cell, and 1.5 needs three by three. Under
	// AnyAngle it must fit anywhere in the cell.
	AgentRadius float64
	// AgentSize, instead, makes it a square of so many cells a side, placed by its top
	// left cell. It pays for the heaviest cell under it.
	AgentSize int
	Margin    Margin
}

// Terrain gives a grid value a weight or, if Wall is set, makes it a wall. Giving 0 a
// weight lets a unit fly. A weight of 0 is ground that is free to enter.
type Terrain struct {
	Value  byte
	Weight *float64
	Wall   bool
	// Exits, if there are any, are the only moves that leave a cell of this value. With them,
	// Weight may be left out.
	Exits []Offset
}

// A Charge says which weight a move pays. The zero Charge is ChargeEntered.
type Charge int

// The charges.
const (
	// ChargeEntered is the weight of the cell that it enters.
	ChargeEntered Charge = iota + 1
	// ChargeMean is the mean of that and of the cell that it leaves, as GIS tools have it.
	ChargeMean
)

// Climb limits and prices the change in height of each move.
type Climb struct {
	// By default there is no limit.
	MaxUp, MaxDown *float64
	// These are for each unit that a move rises or falls. StepCost does not multiply them.
	CostUp, CostDown float64
}

// Turns prices changes of direction. Any move at an angle to the last is a turn, and
// costs Cost + CostPer90 × degrees / 90.
type Turns struct {
	Cost, CostPer90 float64
	// MaxAngle forbids sharper turns. It is in degrees, and the default is 180.
	MaxAngle *float64
	// A run is a longest row of moves with no turn or link among them. Each, the first and last
	// too, has from MinRun to MaxRun moves, where 0 is no limit.
	MinRun, MaxRun int
}

// Matter reports whether some turn costs something or is forbidden, or runs are limited.
func (t Turns) Matter() bool { return t.compile().Matter() }

func (t Turns) compile() grid.Turns {
	return grid.Turns{Cost: t.Cost, CostPer90: t.CostPer90, MaxAngle: valueOr(t.MaxAngle, 180), MinRun: t.MinRun, MaxRun: t.MaxRun}
}

// A Margin keeps paths away from walls. A cell's room is the distance from its centre
// to the nearest wall or edge, less AgentRadius. Where that is under Distance, the cell
// weighs Weight × (1 − room / Distance) more.
type Margin struct{ Distance, Weight float64 }

// Validate returns the rules' first fault on a grid, if they have one.
func (r Rules) Validate(g Outline) error {
	_, err := r.compile(g)
	return err
}

// Key returns a string that two Rules share only if they mean the same on a grid, in whatever
// order they list their moves and terrain. It suits a cache of compiled maps in memory,
// and may change between releases.
func (r Rules) Key(g Outline) (string, error) {
	compiled, err := r.compile(g)
	if err != nil {
		return "", err
	}
	if r.AgentRadius > 0 { // one that closes no cell still matters to smoothing
		return compiled.Key() + strconv.FormatFloat(r.AgentRadius, 'g', -1, 64), nil
	}
	return compiled.Key(), nil
}

func (r Rules) compile(g Outline) (grid.Rules, error) {
	moves, movesErr := r.compileMoves(g.Layout)
	terrain, terrainErr := r.compileTerrain(g, moves)
	climb, climbErr := r.Climb.compile(g)
	compiled := grid.Rules{
		Moves: moves, StepCost: valueOr(r.StepCost, 1), Terrain: terrain, Turns: r.Turns.compile(),
		Body:       grid.Body{Radius: r.AgentRadius, Size: r.AgentSize, Margin: grid.Margin(r.Margin)},
		MeanCharge: r.Charge == ChargeMean, Climb: climb, AnyAngle: r.MoveSet == AnyAngle,
	}
	return compiled, cmp.Or(r.checkAnyAngle(g), fault.Within("rules", cmp.Or(
		movesErr, fault.Range("step_cost", compiled.StepCost, MaxPrice), terrainErr,
		checkTurns(compiled.Turns), r.checkBody(g), r.Charge.check(), climbErr,
	)), g.checkSeams(moves))
}

func checkTurns(t grid.Turns) error {
	err := cmp.Or(
		fault.Range("turns.cost", t.Cost, MaxPrice),
		fault.Range("turns.cost_per90", t.CostPer90, MaxPrice),
		fault.Range("turns.max_angle", t.MaxAngle, 180),
		fault.Range("turns.min_run", float64(t.MinRun), MaxRun),
		fault.Range("turns.max_run", float64(t.MaxRun), MaxRun),
	)
	if err == nil && t.MaxRun > 0 && t.MinRun > t.MaxRun {
		return fault.Invalid("turns.min_run", "is %d, but cannot be more than max_run, which is %d", t.MinRun, t.MaxRun)
	}
	return err
}

func (c Charge) check() error {
	if c < 0 || c > ChargeMean {
		return fault.UnknownEnum("charge", c)
	}
	return nil
}

func (c *Climb) compile(g Outline) (grid.Climb, error) {
	if c == nil {
		return grid.Climb{}, nil
	}
	if !g.HasHeights {
		return grid.Climb{}, fault.Invalid("climb", "needs a grid with heights, and this one has none")
	}
	return grid.Climb{Applies: true, MaxUp: limitOf(c.MaxUp), MaxDown: limitOf(c.MaxDown), CostUp: c.CostUp, CostDown: c.CostDown}, cmp.Or(
		fault.Range("climb.max_up", valueOr(c.MaxUp, 0), MaxPrice), fault.Range("climb.max_down", valueOr(c.MaxDown, 0), MaxPrice),
		fault.Range("climb.cost_up", c.CostUp, MaxPrice), fault.Range("climb.cost_down", c.CostDown, MaxPrice),
	)
}

func (r Rules) compileTerrain(g Outline, moves []grid.Move) (terrain []grid.Terrain, err error) {
	if len(r.Terrain) > 0 && g.HasWeights {
		return nil, fault.Invalid("terrain", "cannot be used on a grid of weights, whose cells have no values; leave it out")
	}
	var seen [256]bool
	for i, t := range r.Terrain {
		weight := valueOr(t.Weight, grid.UsualWeight(t.Value))
		switch {
		case seen[t.Value]:
			err = fault.Invalid("value", "%d is listed twice; keep one entry for it", t.Value)
		case t.Wall && t.Weight != nil:
			err = fault.Invalid("", "needs exactly one of weight and wall")
		case t.Wall:
			weight = math.Inf(1)
		case t.Weight == nil && len(t.Exits) == 0:
			err = fault.Invalid("", "needs one of weight and wall, or exits")
		default:
			err = fault.Range("weight", valueOr(t.Weight, 0), MaxPrice)
		}
		if err := cmp.Or(err, checkExits(t.Exits, moves)); err != nil {
			return nil, fault.Within(fault.Element("terrain", i), err)
		}
		seen[t.Value], terrain = true, append(terrain, grid.Terrain{Value: t.Value, Weight: weight, Exits: t.Exits})
	}
	return terrain, nil
}

func checkExits(exits []Offset, moves []grid.Move) error {
	if err := checkLength("exits", len(exits), MaxMoves); err != nil {
		return err
	}
	for i, exit := range exits {
		if !slices.ContainsFunc(moves, func(m grid.Move) bool { return m.Offset == exit }) {
			return fault.Invalid(fault.Element("exits", i), "is (%d,%d), which is not one of the moves", exit.DRow, exit.DCol)
		}
	}
	return nil
}

func (r Rules) checkBody(g Outline) error {
	err := cmp.Or(
		fault.Range("agent_radius", r.AgentRadius, MaxBody),
		fault.Range("agent_size", float64(r.AgentSize), MaxBody),
		fault.Range("margin.distance", r.Margin.Distance, MaxBody),
		fault.Range("margin.weight", r.Margin.Weight, MaxPrice),
	)
	switch {
	case err != nil || r.AgentSize == 0:
	case r.AgentRadius != 0:
		return fault.Invalid("agent_size", "cannot be combined with agent_radius; the agent is a square or a disc")
	case g.Layout != Square:
		return fault.Invalid("agent_size", "cannot be used on a hex grid; give agent_radius")
	}
	return err
}
