package solver

import (
	"errors"
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/alt"
	"example.com/gridpath/server/internal/index/cellgraph"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/index/cornermarks"
	"example.com/gridpath/server/internal/index/overlay"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// An Index describes what Prepare has built.
type Index struct {
	// Name is empty if no index helps.
	Name  string
	Bytes int64
	Stale bool
}

// Index returns the index of the world without its obstacles, and whether there is one.
func (s *Solver) Index() (described Index, prepared bool) {
	x := s.base.currentIndex()
	if x == nil {
		return Index{}, false
	}
	return Index{x.chief.String(), x.bytes() + s.base.marks.peek().Bytes(), x.stale()}, true
}

// currentIndex needs no meter, since patching an index is brief and cannot fail.
func (s *Solver) currentIndex() *index {
	x, _ := s.index.get(nil)
	return x
}

// WorthPreparing reports whether a new index would have spared the searches so far about as
// much as building it takes.
func (s *Solver) WorthPreparing() bool {
	x := s.base.currentIndex()
	if x == nil || x.stale() && x.marked && s.base.marks.peek().Worn() {
		return planner.WorthPreparing(s.survey().Map, s.expansions.Load())
	}
	return x.stale() && planner.WorthRebuilding(s.survey().Map, s.expansions.Load())
}

// Progress returns the share of a Prepare that is done, from 0 to 1.
func (s *Solver) Progress() float64 { return math.Float64frombits(s.progress.Load()) }

// reporter is for a stage of a build, which takes its progress from where it is to some share.
func (s *Solver) reporter(to float64) func(share float64) {
	from := s.Progress()
	return func(share float64) { s.progress.Store(math.Float64bits(from + share*(to-from))) }
}

// Prepare builds whatever index helps, unless that is done and it is not stale. Queries go on
// meanwhile. Afterwards nothing stays reserved, and the index counts in Bytes.
func (s *Solver) Prepare(team *work.Team) error {
	if x := s.base.currentIndex(); x != nil && !x.stale() {
		return nil
	}
	s.progress.Store(0)
	defer team.Close()
	plan := planner.PlanIndex(s.survey().Map)
	account := &work.Account{Meter: team, Limit: plan.Bytes}
	x, marks, err := s.base.buildIndex(team, account, plan)
	if err == nil && s.survey().TableEngine() == planner.JumpPoint {
		err = unlessOverLimit(s.base.learnJumps(account, plan.LandmarkWork))
	}
	if err != nil {
		return err
	}
	return s.base.adopt(account, x, marks)
}

// adopt puts a new index to use.
func (s *Solver) adopt(account *work.Account, x *index, marks *cornermarks.Marks) error {
	// Regions let the queries that no hierarchy answers give up at once on goals that are cut off.
	if facts := s.survey(); (!s.regions.ready() || s.regions.patched()) && planner.LabelsWithIndex(facts.Map, facts.regionEffort) {
		if err := unlessOverLimit(s.label(account)); err != nil {
			return err
		}
	}
	x.marked = marks != nil
	s.marks.built(marks)
	s.index.built(x)
	if x.corners != nil {
		s.corners.Store(nil)
	}
	s.expansions.Store(0)
	s.progress.Store(math.Float64bits(1))
	return nil
}

func (s *Solver) buildIndex(team *work.Team, account *work.Account, plan planner.IndexPlan) (x *index, marks *cornermarks.Marks, err error) {
	w, facts := s.world.World, s.survey()
	if w.AnyAngle {
		x, err = s.buildLineIndex(account, plan)
		return x, nil, err
	}
	x = &index{basis: w, world: w}
	x.hierarchy, err = buildHierarchy(account, w, plan, s.reporter(0.75))
	if unlessOverLimit(err) != nil {
		return nil, nil, err
	}
	account.Release(max(account.Held()-x.bytes(), 0))
	if tiles, wanted := planner.PlanOverlay(facts.Map); wanted {
		team.Report = s.reporter(1)
		x.overlay, err = overlay.Build(team, w, tiles)
	} else {
		limits := alt.Limits{Count: planner.LandmarkCount(facts.Map, x.hierarchy != nil), Work: plan.LandmarkWork, Bytes: plan.Bytes - account.Held()}
		x.landmarks, err = alt.Build(account, w, limits)
	}
	if unlessOverLimit(err) != nil {
		return nil, nil, err
	}
	if facts.TableEngine() == planner.JumpPoint && facts.Traits.Within(cornermarks.Supports) {
		marks, err = cornermarks.Build(account, w, plan.CornerWork)
	}
	switch {
	case x.hierarchy != nil:
		x.chief = plan.Hierarchy
	case x.overlay != nil:
		x.chief = planner.Overlay
	case x.landmarks != nil:
		x.chief = planner.Landmarks
	case marks != nil:
		x.chief = planner.JumpPoint
	}
	return x, marks, unlessOverLimit(err)
}

// buildHierarchy returns nil if the plan has none, or it would not fit.
func buildHierarchy(meter work.Meter, w *grid.World, plan planner.IndexPlan, report func(float64)) (x *ch.Index, err error) {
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
	x.Hierarchy, err = ch.Build(meter, x.Network, hierarchyLimits(plan, report))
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

func hierarchyLimits(plan planner.IndexPlan, report func(float64)) ch.Limits {
	return ch.Limits{Work: plan.HierarchyWork, LabelBytes: plan.LabelBytes, Bytes: plan.Bytes * 2 / 3, Report: report}
}
