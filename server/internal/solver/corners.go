package solver

import (
	"cmp"
	"fmt"
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/index/cornergraph"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// cornerGraph returns the best graph for the session's world, or nil. A stale one is that of a
// world in which more cells were open.
func (s *Session) cornerGraph() (g *cornergraph.Graph, stale bool) {
	x := s.indexed
	indexed := x != nil && x.corners != nil && x.drift.Cheaper == 0
	switch own := s.corners.Load(); {
	case indexed && !x.stale():
		return x.corners, false
	case own != nil:
		return own, false
	case indexed:
		return x.corners, true
	}
	return s.base.corners.Load(), true
}

// Anticipate comes before so many queries under any-angle rules. It tries a few, and builds a
// graph of corners if that would be quicker than doing without.
func (s *Session) Anticipate(count int, query func(i int) route.Query) error {
	if err := s.takeIndex(); err != nil {
		return err
	}
	samples, before := planner.LineSamples(count), s.lines.effort
	if g, stale := s.cornerGraph(); g != nil && !stale || samples == 0 || s.world.Traits().Any(grid.Occupied) {
		return nil
	}
	for tried := 1; tried <= samples && s.corners.Load() == nil; tried++ {
		q := query((2*tried - 1) * count / (2 * samples))
		if _, err := s.Solve(&q, route.Fastest); err != nil {
			return err
		}
		// Often the first few settle it, even if they are taken to be twice the mean.
		if tried == samples/4 || tried == samples {
			s.buildCornersFor((s.lines.effort - before) * int64(count) / int64(min(2*tried, samples)))
		}
	}
	return nil
}

// buildCornersFor gives the solver a graph, if searches that would take some effort repay one.
// It does without one that does not fit. Any other failure will stop the searches too.
func (s *Session) buildCornersFor(effort int64) {
	if s.world.Traits().Any(grid.Occupied) {
		return
	}
	plan := planner.PlanIndex(s.survey().Map)
	account := &work.Account{Meter: s.meter, Limit: plan.Bytes}
	g, err := buildCorners(account, s.world.World, plan.MostGraphEffort(effort>>min(s.tableFailures.Load(), 24)))
	if err != nil {
		s.tableFailures.Add(1)
	}
	account.Release(max(account.Held()-g.Bytes(), 0))
	s.corners.CompareAndSwap(nil, g)
}

// errUselessGraph means that a graph of corners would be no faster than doing without.
var errUselessGraph = fmt.Errorf("the graph of corners is useless: %w", ch.ErrTooDense)

// buildCorners returns nil if that would take too much effort.
func buildCorners(meter work.Meter, w *grid.World, mostEffort int64) (*cornergraph.Graph, error) {
	effort, err := cornergraph.Effort(meter, w, mostEffort)
	if err != nil || effort > mostEffort || w.Bare() {
		return nil, err
	}
	g, err := cornergraph.Build(meter, w)
	if err != nil {
		return nil, err
	}
	if repays, err := g.Repays(meter); !repays {
		return nil, cmp.Or(err, errUselessGraph)
	}
	return g, nil
}

// buildLineIndex is buildIndex under any-angle rules.
func (s *Solver) buildLineIndex(account *work.Account, plan planner.IndexPlan) (*index, error) {
	if _, err := s.linePrice(account); err != nil {
		return nil, err
	}
	w := s.world.World
	g, err := buildCorners(account, w, plan.MostGraphEffort(math.MaxInt64))
	x := &index{basis: w, world: w, corners: g}
	account.Release(max(account.Held()-x.bytes(), 0))
	if g == nil {
		return x, unlessOverLimit(err)
	}
	if s.reporter(0.25)(1); plan.ContractsCorners(g.Corners(), g.LookEffort()) {
		err = g.Contract(account, hierarchyLimits(plan, s.reporter(1)))
		account.Release(max(account.Held()-x.bytes(), 0))
	}
	x.chief = engineOf(g)
	return x, unlessOverLimit(err)
}
