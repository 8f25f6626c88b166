// Package planner decides which engine answers a query, and which tables and indexes
// are worth building. Its functions are pure, and its choices change speed, never a cost.
package planner

import (
	"math"

	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/engine/taut"
	"example.com/gridpath/server/internal/grid"
)

// A Map is what the planner knows of a world, apart from one call's obstacles.
type Map struct {
	Traits grid.Traits
	// Breadth is the grid's shorter side, and Reach the longest of any move.
	Cells, Breadth, Reach int
	// Bare is all open ground of one weight, with no more links than the estimate follows.
	// Scattered has walls that are largely lone specks, or links all over.
	Bare, Scattered bool
	// FewTautRuns says that most runs can slide, and that barred turns would seldom be worth making.
	FewTautRuns bool
}

// Describe takes a sample of a world.
func Describe(w *grid.World) Map {
	m := Map{Traits: w.Traits(), Cells: w.Width * w.Height, Breadth: min(w.Width, w.Height), Reach: w.MoveReach()}
	m.Bare = w.Bare() && len(w.Links) <= heuristic.MostPortals
	switch {
	case m.Bare:
	case len(w.Links) > max(heuristic.MostPortals, m.Cells/leastCellsPerLink):
		m.Scattered = true
	case Canonical.Supports(m.Traits &^ grid.Linked):
		_, walls, specks := w.SampleWalls()
		m.Scattered = specks*wallsPerSpeck > walls
	}
	if t := w.Turns; Taut.Supports(m.Traits) && t.Cost+t.CostPer90 > 0 && t.MaxAngle >= 45 && taut.CutsEveryCorner(w) {
		cells, _, specks := w.SampleWalls()
		m.FewTautRuns = specks*leastCellsPerSpeck <= cells
	}
	return m
}

// Facts are what the choice of an engine for one query rests on.
type Facts struct {
	Map Map
	// Traits include those of the query and of any obstacles.
	Traits grid.Traits
	Goals  int
	// Steps is how many moves away the nearest goal is on open ground, or as many as
	// the query can pay for.
	Steps float64
	// ChangedTiles counts those of an overlay that lie on the way.
	ChangedTiles int
	// Ready engines have their index or table. Declined ones have failed this query.
	Ready, Declined Engines
	// Spent counts the expansions so far that a table would have spared, and Failures
	// the tables that did not fit.
	Spent, Failures int64
}

// Choose returns the engine that should be fastest, of those that are exact.
func Choose(f Facts) Engine {
	ready, fewGoals := f.Ready&^f.Declined, f.Goals <= mostIndexedGoals
	// A hierarchy supports the world that it was built for. Its path is checked against this one.
	for _, e := range [...]Engine{SubgoalHierarchy, CellHierarchy} {
		if ready.Has(e) && fewGoals && e.Supports(f.Traits&^grid.CellTraits) {
			return e
		}
	}
	if f.canUseOverlay() && (f.Steps > f.stepsOnTrial() || f.Declined.Has(General(f.Traits)) || f.Declined.Has(Sweep)) {
		return Overlay
	}
	if e := f.Map.TableEngine(); e.Supports(f.Traits) && !f.Declined.Has(e) && (ready.Has(e) || f.repaysTable(e)) {
		return e
	}
	switch {
	case f.canGoTaut() && (f.Steps > leastStepsForTautRuns || f.Declined.Has(AStar)):
		return Taut
	case f.canGoTaut():
		return AStar
	case f.canSweep() && (f.Steps > leastStepsToSweep || f.Declined.Has(General(f.Traits))):
		return Sweep
	case !f.canSweep() && ready.Has(Landmarks) && fewGoals && Landmarks.Supports(f.Traits):
		return Landmarks
	}
	return General(f.Traits)
}

// stepsOnTrial is the length of query that a search answers as fast as an overlay floods its
// ends, and the changed tiles between them.
func (f *Facts) stepsOnTrial() float64 {
	plan, _ := PlanOverlay(f.Map)
	tiles, perChange := tilesOnTrial, queriesPerChangedTile
	if !f.Map.Traits.Any(grid.Weighted | grid.Irregular) {
		tiles, perChange = tilesOnTrialIfUniform, queriesPerChangedTileIfUniform
	}
	return tiles * float64(plan.Side) * math.Sqrt(float64(1+perChange*f.ChangedTiles))
}

func (f *Facts) canUseOverlay() bool {
	return (f.Ready &^ f.Declined).Has(Overlay) && f.Goals <= mostIndexedGoals && Overlay.Supports(f.Traits)
}

// WorthLookingUp reports whether to ask a hierarchy, after edits or obstacles have spoiled so many
// of its paths in a row. Jump points take only a few times as long, so it is then seldom asked.
func WorthLookingUp(f Facts, spoiled int64) bool {
	return spoiled <= mostSpoiledLookUps || spoiled%mostSpoiledLookUps == 0 || !f.Ready.Has(JumpPoint) || !JumpPoint.Supports(f.Traits)
}

// Trial reports whether an engine should give way unless it finishes at once. A goal that
// is near is cheapest to search for directly, but the way there may turn out to be long.
func Trial(f Facts, e Engine) bool {
	return (e.IsGeneral() || e == Sweep) && f.canUseOverlay() || e.IsGeneral() && (f.canSweep() || f.canGoTaut())
}

// canGoTaut is false where A*'s estimate is exact, as it then walks straight across.
func (f *Facts) canGoTaut() bool {
	return f.Map.FewTautRuns && Taut.Supports(f.Traits) && !f.Declined.Has(Taut) && (!f.Map.Bare || f.Traits.Any(grid.Headings))
}

// canSweep reports whether a long query would cover too much ground to be searched cell by cell.
func (f *Facts) canSweep() bool {
	return Sweep.Supports(f.Traits) && !f.Declined.Has(Sweep) && !f.Map.Bare && f.Traits.Any(grid.Weighted|grid.Irregular)
}

// HasGuide reports whether landmarks can guide a query's sweep or taut runs.
func HasGuide(f Facts) bool { return f.Ready.Has(Landmarks) && f.Goals <= mostIndexedGoals }

// ChooseForField returns the engine for a search that covers about so many cells.
func ChooseForField(t grid.Traits, area int) Engine {
	if Sweep.Supports(t) && area > leastAreaToSweep {
		return Sweep
	}
	return General(t)
}

// General returns the fastest form of the general search.
func General(t grid.Traits) Engine {
	switch {
	case Canonical.Supports(t):
		return Canonical
	case WholeRuns.Supports(t) && t.Any(grid.Runs):
		return WholeRuns
	}
	return AStar
}

// TableEngine returns the engine for a map that starts with a pass over it, or None.
func (m Map) TableEngine() Engine {
	switch {
	case m.Bare: // A* walks straight across
		return None
	case m.Scattered: // specks stop every jump short, yet hardly mislead the estimate
		return None
	case JumpPoint.Supports(m.Traits):
		return JumpPoint
	case TurnCost.Supports(m.Traits):
		return TurnCost
	case UnitCost.Supports(m.Traits):
		return UnitCost
	}
	return None
}

// repaysTable reports whether a query is long enough to make an engine's pass over
// the grid, or has had enough others before it.
func (f *Facts) repaysTable(e Engine) bool {
	// Among walls, A* covers about half the square of the distance.
	expected, pass := int64(f.Steps*f.Steps/2), int64(leastPassExpansions+f.Map.Cells/cellsPerExpansion[e])
	// However much has been spent, a short query should not be the one to pay.
	return expected >= pass/mostPassesInQuery && f.Spent+expected >= backOff(pass, f.Failures)
}

// backOff doubles the effort that justifies an attempt for each that has failed.
func backOff(effort, failures int64) int64 { return effort << min(failures, 24) }

// GuideRepays reports whether landmarks will beat plain A*, given the bound that each
// has at the start. The few beside a hierarchy must see a detour.
func GuideRepays(f Facts, guided, plain float64) bool {
	return !f.Ready.Has(f.Map.hierarchy()) || !f.Traits.Any(grid.FreeTurns) || guided > leastDetour*plain
}

// A Matrix is what the choice of an engine for one rests on.
type Matrix struct {
	Sources, Targets int
	// Area is about how many cells a search from one end covers.
	Area int
}

// ByPairs stands for filling in a matrix a query at a time.
const ByPairs = None

// ChooseForMatrix returns the engine that should fill in a matrix fastest. A search starts
// from each cell of the shorter side.
func ChooseForMatrix(m Map, traits grid.Traits, ready Engines, x Matrix) Engine {
	fewer, more := min(x.Sources, x.Targets), max(x.Sources, x.Targets)
	switch {
	case ready.Has(m.hierarchy()) && more*(cellsPerMatrixEnd+fewer*cellsPerMatrixPair) <= fewer*max(x.Area, 1<<16):
		return m.hierarchy()
	case ready.Has(Overlay) && Overlay.Supports(traits) && more*more*cellsPerSquaredPairs <= x.Area:
		return ByPairs
	case m.TableEngine() == JumpPoint && JumpPoint.Supports(traits) && more*cellsPerJumpingPair <= x.Area:
		return ByPairs
	case m.FewTautRuns && Taut.Supports(traits) && more*cellsPerTautPair <= x.Area:
		return ByPairs
	case m.Bare && traits.Any(grid.FreeTurns) && more*more*cellsPerSquaredPairs <= x.Area:
		return ByPairs
	}
	return ChooseForField(traits, x.Area)
}

// EffortBeyondField returns about how many nanoseconds longer a query took than reading its path
// from a field would.
func EffortBeyondField(e Engine, expanded, steps int) int64 {
	return int64(max(nanosPerExpansion[e]*expanded-nanosPerFieldStep*steps, 0))
}

// EffortForeseen returns what one query's effort stands for, if so many like it are to come.
func EffortForeseen(effort int64, queries int) int64 {
	return effort * int64(min(max(queries/queriesSampledToShare, 1), 1<<16))
}

// WorthSharing reports whether queries with an end in common have taken as long as its field would.
func WorthSharing(m Map, t grid.Traits, effort int64) bool {
	perCell := int64(nanosPerUniformFieldCell)
	if t.Any(grid.Weighted) {
		perCell = nanosPerFieldCell
	}
	return effort > leastNanosToShare+perCell*int64(m.Cells) && Sweep.Supports(t)
}

// Brief guesses whether a query will take under a millisecond or so. lookedUp says
// that a hierarchy will answer it.
func Brief(cells, goals, steps int, lookedUp bool) bool {
	return cells <= briefSide*briefSide || goals == 1 && (steps <= briefSide/2 || lookedUp)
}
