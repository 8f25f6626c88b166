package planner

import (
	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/engine/taut"
	"example.com/gridpath/server/internal/engine/turncost"
	"example.com/gridpath/server/internal/engine/unitcost"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/alt"
	"example.com/gridpath/server/internal/index/cellgraph"
	"example.com/gridpath/server/internal/index/overlay"
	"example.com/gridpath/server/internal/index/subgoal"
)

// An Engine is a way to answer a query.
type Engine uint8

// The engines.
const (
	None Engine = iota
	SubgoalHierarchy
	CellHierarchy
	Overlay
	JumpPoint
	TurnCost
	UnitCost
	Sweep
	Landmarks
	CornerHierarchy
	CornerGraph
	AnyAngle
	Taut
	Canonical
	WholeRuns
	AStar
	EngineCount
)

var engines = [EngineCount]struct {
	name     string
	supports grid.Traits
}{
	SubgoalHierarchy: {"subgoal-hierarchy", subgoal.Supports},
	CellHierarchy:    {"hierarchy", cellgraph.Supports},
	Overlay:          {"overlay", overlay.Supports},
	JumpPoint:        {"jump-point", jps.Supports},
	TurnCost:         {"turn-cost", turncost.Supports},
	UnitCost:         {"unit-cost", unitcost.Supports},
	Sweep:            {"sweep", sweep.Supports},
	Landmarks:        {"landmarks", alt.Supports},
	CornerHierarchy:  {"corner-hierarchy", anyangle.Supports},
	CornerGraph:      {"corner-graph", anyangle.Supports},
	AnyAngle:         {"any-angle", anyangle.Supports},
	Taut:             {"taut-runs", taut.Supports | grid.BarredTurns}, // its path is checked for those
	Canonical:        {"canonical", astar.CanonicalSupports},
	WholeRuns:        {"whole-runs", astar.WholeRunsSupports},
	AStar:            {"a-star", astar.Supports},
}

// String returns the name that results carry.
func (e Engine) String() string { return engines[e].name }

// Supports reports whether the engine is exact under some traits.
func (e Engine) Supports(t grid.Traits) bool { return e != None && t.Within(engines[e].supports) }

// IsHierarchy reports whether the engine looks its answer up, and so never floods.
func (e Engine) IsHierarchy() bool { return e == SubgoalHierarchy || e == CellHierarchy }

// IsGeneral reports whether the engine can find the closest cell to a goal that it misses.
func (e Engine) IsGeneral() bool { return e >= Canonical }

// Engines is a set.
type Engines uint16

// Specialised holds all but the general engines.
const Specialised = Engines(1<<Canonical - 1)

// Set returns the set of one engine.
func (e Engine) Set() Engines { return 1 << e }

// Has reports whether an engine is in the set.
func (s Engines) Has(e Engine) bool { return s&e.Set() != 0 }
