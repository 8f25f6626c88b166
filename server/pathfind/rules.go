package pathfind

import (
	"cmp"
	"math"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
)

// Rules say what may move where, and at what price. The zero Rules have four moves of
// cost 1. A number whose default is not 0 is a pointer: write new(100.0).
//
// A move costs StepCost × its own cost × the weight of the cell that it enters, plus
// its turn. The start cell is free.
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

	// AgentRadius makes the agent a disc around its cell's centre, which must overlap no
	// wall and stay on the grid: 0.5 fits one cell, and 1.5 needs three by three.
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
	Weight float64
	Wall   bool
}

// Turns prices changes of direction. Any move at an angle to the last is a turn, and
// costs Cost + CostPer90 × degrees / 90.
type Turns struct {
	Cost, CostPer90 float64
	// MaxAngle forbids sharper turns. It is in degrees, and the default is 180.
	MaxAngle *float64
}

// Matter reports whether some turn costs something or is forbidden.
func (t Turns) Matter() bool { return t.compile().Matter() }

func (t Turns) compile() grid.Turns {
	return grid.Turns{Cost: t.Cost, CostPer90: t.CostPer90, MaxAngle: valueOr(t.MaxAngle, 180)}
}

// A Margin keeps paths away from walls. A cell's room is the distance from its centre
// to the nearest wall or edge, less AgentRadius. Where that is under Distance, the cell
// weighs Weight × (1 − room / Distance) more.
type Margin struct{ Distance, Weight float64 }

// Validate returns the rules' first fault, if they have one.
func (r Rules) Validate() error {
	_, err := r.compile()
	return err
}

// Key returns a string that two Rules share only if they mean the same, in whatever
// order they list their moves and terrain. It suits a cache of compiled maps in memory,
// and may change between releases.
func (r Rules) Key() (string, error) {
	compiled, err := r.compile()
	if err != nil {
		return "", err
	}
	return compiled.Key(), nil
}

func (r Rules) compile() (grid.Rules, error) {
	moves, movesErr := r.compileMoves()
	terrain, terrainErr := r.compileTerrain()
	compiled := grid.Rules{
		Moves: moves, StepCost: valueOr(r.StepCost, 1), Terrain: terrain, Turns: r.Turns.compile(),
		Body: grid.Body{Radius: r.AgentRadius, Size: r.AgentSize, Margin: grid.Margin(r.Margin)},
	}
	return compiled, fault.Within("rules", cmp.Or(
		movesErr,
		fault.Range("step_cost", compiled.StepCost, MaxPrice),
		terrainErr,
		fault.Range("turns.cost", compiled.Turns.Cost, MaxPrice),
		fault.Range("turns.cost_per90", compiled.Turns.CostPer90, MaxPrice),
		fault.Range("turns.max_angle", compiled.Turns.MaxAngle, 180),
		r.checkBody(),
	))
}

func (r Rules) compileTerrain() (terrain []grid.Terrain, err error) {
	var seen [256]bool
	for i, t := range r.Terrain {
		weight := t.Weight
		switch {
		case seen[t.Value]:
			err = fault.Invalid("value", "%d is listed twice; keep one entry for it", t.Value)
		case t.Wall && t.Weight != 0:
			err = fault.Invalid("", "needs exactly one of weight and wall")
		case t.Wall:
			weight = math.Inf(1)
		default:
			err = fault.Range("weight", weight, MaxPrice)
		}
		if err != nil {
			return nil, fault.Within(fault.Element("terrain", i), err)
		}
		seen[t.Value], terrain = true, append(terrain, grid.Terrain{Value: t.Value, Weight: weight})
	}
	return terrain, nil
}

func (r Rules) checkBody() error {
	err := cmp.Or(
		fault.Range("agent_radius", r.AgentRadius, MaxBody),
		fault.Range("agent_size", float64(r.AgentSize), MaxBody),
		fault.Range("margin.distance", r.Margin.Distance, MaxBody),
		fault.Range("margin.weight", r.Margin.Weight, MaxPrice),
	)
	if err == nil && r.AgentSize != 0 && r.AgentRadius != 0 {
		return fault.Invalid("agent_size", "cannot be combined with agent_radius; the agent is a square or a disc")
	}
	return err
}
