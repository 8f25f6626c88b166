package planner

import (
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/overlay"
)

// hierarchy returns the engine over the smallest graph that suits a map, or None.
func (m Map) hierarchy() Engine {
	switch {
	case m.Bare:
		return None
	case Overlay.Supports(m.Traits) && (m.Traits.Any(grid.Weighted) || m.Scattered && m.Cells > mostScatteredHierarchyCells):
		return None
	case SubgoalHierarchy.Supports(m.Traits):
		return SubgoalHierarchy
	case CellHierarchy.Supports(m.Traits):
		return CellHierarchy
	}
	return None
}

// An IndexPlan says what to try to build. Its limits are counts, so the same grid and
// rules always get the same index.
type IndexPlan struct {
	Hierarchy                   Engine
	HierarchyWork, LandmarkWork int64
	// CornerWork is for corner marks, whose cost is linear in the corners.
	CornerWork int64
	// Bytes bounds the whole build, and LabelBytes the hierarchy's labels.
	Bytes, LabelBytes int64
}

// PlanIndex returns the plan for a map.
func PlanIndex(m Map) IndexPlan {
	size := min(max(float64(m.Cells)/(512*512), 1.0/16), 4)
	effort := math.Pow(size, 0.75)
	return IndexPlan{
		Hierarchy: m.hierarchy(), HierarchyWork: int64(hierarchyWork * effort), LandmarkWork: int64(landmarkWork * effort),
		CornerWork: max(int64(landmarkWork*effort), cornerWorkPerCell*int64(m.Cells)), Bytes: int64(indexBytes * size), LabelBytes: labelBytes,
	}
}

// Fits reports whether a hierarchy over so many nodes has a chance.
func (p IndexPlan) Fits(nodes int, symmetric bool) bool {
	if symmetric {
		return int64(nodes)*leastBytesPerNode <= p.Bytes
	}
	return int64(nodes)*leastBytesPerOneWayNode <= p.Bytes
}

// PlanOverlay returns the proportions of a map's overlay, and whether it should have one.
// Beside a hierarchy it takes the queries that obstacles and edits disturb. Where a table
// engine applies it does that, and with no hierarchy too: it is as fast as the tiles.
func PlanOverlay(m Map) (plan overlay.Plan, wanted bool) {
	plan = overlay.Plan{Side: min(usualTileSide, overlay.MostSide/max(m.Reach, 1)), Fields: overlayFields}
	if m.Cells > mostCellsForUsualTiles {
		plan.Side = overlay.MostSide / max(m.Reach, 1)
	}
	switch {
	case m.Breadth < plan.Side: // paths in a strip all run one way
		plan.Fields /= 8
	case m.Cells > mostCellsForAllFields:
		plan.Fields /= 2
	}
	return plan, !m.Bare && Overlay.Supports(m.Traits) && m.TableEngine() == None
}

// LandmarkCount returns how many landmarks a map should get, once it is known whether
// it has a hierarchy. They guide the general search, so there are none where an overlay or a
// table engine takes the queries that a hierarchy leaves, and few where it leaves few.
func LandmarkCount(m Map, hasHierarchy bool) int {
	// A table engine never takes headings.
	tabled := m.TableEngine() != None
	switch {
	case m.Bare || Overlay.Supports(m.Traits) || tabled && m.Traits.Any(grid.FreeTurns):
		return 0
	case tabled || hasHierarchy:
		return fewLandmarks
	}
	return manyLandmarks
}

// WorthPreparing reports whether so many expansions have taken about as long as
// building a map's index would.
func WorthPreparing(m Map, expansions int64) bool {
	perCell := int64(buildExpansionsPerCell)
	if m.hierarchy() == SubgoalHierarchy {
		perCell = subgoalBuildExpansionsPerCell
	}
	return !m.Bare && expansions >= max(leastExpansionsToPrepare, perCell*int64(m.Cells))
}

// WorthRebuilding is WorthPreparing for a map that is still changing. The next edit may undo any
// part of an index but an overlay. That one's expansions are slow enough to keep rebuilds to an
// eighth or so of the time.
func WorthRebuilding(m Map, expansions int64) bool {
	_, wanted := PlanOverlay(m)
	return wanted && WorthPreparing(m, expansions)
}

// Labelling is what the choice to label a map's regions rests on.
type Labelling struct {
	// Effort is what it would take, in links between cells.
	Effort int64
	// Advances counts the milliseconds or so that the search in hand has run, and Wasted
	// the expansions of earlier ones that found nothing.
	Advances, Wasted, Failures int64
	// Labelled says that there are labels, from before some edits.
	Labelled bool
}

// WorthLabelling says yes at once if that is small beside compiling, and otherwise
// when searches that it might have saved have cost as much. Only a search that is
// already long waits for a long labelling.
func WorthLabelling(m Map, l Labelling) bool {
	spent := linksPerAdvance * l.Advances
	if !l.Labelled {
		spent += int64(m.Cells / cellsCompiledPerLink)
	}
	if l.Effort <= mostAdvancesWaited*linksPerAdvance*(1+l.Advances) {
		spent += linksPerExpansion * l.Wasted
	}
	return !m.Bare && spent >= backOff(l.Effort, l.Failures)
}

// LabelsWithIndex reports whether preparing a map should label its regions too.
func LabelsWithIndex(m Map, effort int64) bool { return !m.Bare && effort <= mostLinksWithIndex }

// RepairAllowance returns the nanoseconds or so that a jump point search earns for repairs of
// its guide: about the least that a guide saves, or else a small share of its time. Little can
// be saved up.
func RepairAllowance(debt int64, expansions int, guided bool) int64 {
	switch {
	case debt < -mostRepairCredit:
		return 0
	case guided:
		return int64(expansions) * repairPerGuidedExpansion
	}
	return int64(expansions) * repairPerUnguidedExpansion
}
