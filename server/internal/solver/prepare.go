package solver

import (
	"errors"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/alt"
	"example.com/gridpath/server/internal/index/cellgraph"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// An index has whichever parts fit the rules and the limits, perhaps none.
type index struct {
	// chief is the engine of the hierarchy or, failing that, of the landmarks.
	chief     planner.Engine
	hierarchy *ch.Index
	landmarks *alt.Table
}

func (x *index) engines() (ready planner.Engines) {
	if x == nil {
		return 0
	}
	if x.hierarchy != nil {
		ready |= x.chief.Set()
	}
	if x.landmarks != nil {
		ready |= planner.Landmarks.Set()
	}
	return ready
}

func (x *index) bytes() (bytes int64) {
	if x == nil {
		return 0
	}
	if x.hierarchy != nil {
		bytes += x.hierarchy.Bytes()
	}
	if x.landmarks != nil {
		bytes += x.landmarks.Bytes()
	}
	return bytes
}

// Index returns the name and size of the index, and whether Prepare has succeeded.
// The name is empty if no index helps.
func (s *Solver) Index() (name string, bytes int64, prepared bool) {
	x := s.index.Load()
	if x == nil {
		return "", 0, false
	}
	return x.chief.String(), x.bytes(), true
}

// WorthPreparing reports whether the searches so far have taken about as long as
// building an index would, and there is none.
func (s *Solver) WorthPreparing() bool {
	return s.index.Load() == nil && planner.WorthPreparing(s.facts, s.base.expansions.Load())
}

// Prepare builds whatever index helps, unless that is done. Queries go on meanwhile.
// Afterwards nothing stays reserved, and the index counts in Bytes.
func (s *Solver) Prepare(meter work.Meter) error {
	if s.index.Load() != nil {
		return nil
	}
	x, err := s.buildIndex(meter, planner.PlanIndex(s.facts))
	if err == nil {
		s.index.CompareAndSwap(nil, x)
	}
	return err
}

func (s *shared) buildIndex(meter work.Meter, plan planner.IndexPlan) (*index, error) {
	w, x := s.base.world.World, new(index)
	account := &work.Account{Meter: meter, Limit: plan.Bytes}
	defer account.Close()
	var err error
	x.hierarchy, err = buildHierarchy(account, w, plan)
	if unlessOverLimit(err) != nil {
		return nil, err
	}
	account.Release(max(account.Held()-x.bytes(), 0))
	limits := alt.Limits{Count: planner.LandmarkCount(s.facts, x.hierarchy != nil), Work: plan.LandmarkWork, Bytes: plan.Bytes - account.Held()}
	x.landmarks, err = alt.Build(account, w, limits)
	if unlessOverLimit(err) != nil {
		return nil, err
	}
	if x.hierarchy != nil {
		x.chief = plan.Hierarchy
	} else if x.landmarks != nil {
		x.chief = planner.Landmarks
	}
	// Regions let the queries that no hierarchy answers give up at once on goals that are cut off.
	if s.regions.Load() == nil && planner.LabelsWithIndex(s.facts, s.regionEffort) {
		return x, unlessOverLimit(s.label(account))
	}
	return x, nil
}

// buildHierarchy returns nil if the plan has none, or it would not fit.
func buildHierarchy(meter work.Meter, w *grid.World, plan planner.IndexPlan) (x *ch.Index, err error) {
	x = &ch.Index{World: w}
	switch plan.Hierarchy {
	case planner.SubgoalHierarchy:
		x.Network, err = subgoal.New(meter, w)
	case planner.CellHierarchy:
		x.Network, err = cellgraph.New(meter, w)
	default:
		return nil, nil
	}
	if err != nil || !plan.Fits(x.Network.Nodes(), w.Symmetric()) {
		return nil, err
	}
	x.Hierarchy, err = ch.Build(meter, x.Network, ch.Limits{Work: plan.HierarchyWork, LabelBytes: plan.LabelBytes, Bytes: plan.Bytes * 2 / 3})
	if err != nil {
		return nil, err
	}
	return x, nil
}

// unlessOverLimit drops the errors that only mean doing without a part of an index.
func unlessOverLimit(err error) error {
	if errors.Is(err, work.ErrOverLimit) || errors.Is(err, ch.ErrTooDense) {
		return nil
	}
	return err
}
