package solver

import (
	"math"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/cornergraph"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// lineSearchers are a session's under any-angle rules. Each is made when it is needed.
type lineSearchers struct {
	cold  *anyangle.Searcher
	graph *cornergraph.Searcher
	// effort is that of the cold searches so far.
	effort int64
}

func (l *lineSearchers) close() {
	if l.cold != nil {
		l.cold.Close()
	}
	if l.graph != nil {
		l.graph.Close()
	}
}

// linePrice returns the price of a unit of length, or a fault if open cells differ in weight.
// That is no fault of the rules alone, since an edit or a blocked cell can bring it in or cure it.
func (s *Solver) linePrice(meter work.Meter) (float64, error) {
	w := s.exact
	if w.Uniform() {
		return w.StepCost * w.Lightest, nil
	}
	if s.unlike.Load() == nil {
		first, other, err := w.UnlikeCells(meter)
		if err != nil {
			return 0, err
		}
		s.unlike.Store(&[2]grid.Cell{first, other})
	}
	a, b := s.unlike.Load()[0], s.unlike.Load()[1]
	if a == b {
		return w.StepCost * w.Weight(a), nil
	}
	return 0, fault.Invalid("rules.move_set", "is any-angle, which cannot be combined with unequal weights, but (%d,%d) weighs %v and (%d,%d) weighs %v; "+
		"give all open cells one weight, or use octile moves with smooth", a.Row, a.Col, w.Weight(a), b.Row, b.Col, w.Weight(b))
}

// solveLine is Solve and Trace under any-angle rules.
func (s *Session) solveLine(q *route.Query, options anyangle.Options) (route.Result, error) {
	price, err := s.linePrice(s.meter)
	if err == nil && options.Algorithm == route.Fastest {
		err = s.takeIndex()
	}
	if err != nil {
		return route.Result{}, err
	}
	if options.Emit != nil {
		options.Emit = atPrice(price, options.Emit)
	}
	s.query = route.Query{Start: q.Start, Goals: q.Goals, MaxCost: route.LongestLine(s.exact.World, q.MaxCost, price)}
	found, name, err := s.findLine(options)
	if err == nil && !found.Found && q.Closest && s.exact.Open(q.Start) {
		expanded := found.Expanded
		found, err = s.findClosestLine(options.Algorithm)
		if options.Algorithm != route.Fastest { // as in its trace
			found.Expanded = expanded
		}
	}
	result := q.LineResult(s.exact.World, price, found)
	result.Engine = name
	return result, err
}

func atPrice(price float64, emit func(*route.Expansion) error) func(*route.Expansion) error {
	return func(e *route.Expansion) error {
		e.Cost, e.Estimate = price*e.Cost, price*e.Estimate
		for i := range e.Discovered {
			e.Discovered[i].Cost *= price
		}
		return emit(e)
	}
}

// findLine answers the session's query, whose costs are lengths.
func (s *Session) findLine(options anyangle.Options) (found route.Route, engineName string, err error) {
	s.cutOff.reset(s)
	if options.Algorithm != route.Fastest {
		found, err = engine.Run(s.meter, s.coldSearcher(options), &s.query)
		return found, options.Algorithm.String(), err
	}
	g, stale := s.cornerGraph()
	// No short query should be the one to label the map.
	if (g == nil || !g.HasHierarchy()) && (s.base.regions.ready() || s.wasted.Load() > 0) && s.cutOff.provesHopeless(0) {
		return found, regionsEngine, nil
	}
	if g != nil && planner.FewGoals(len(s.query.Goals)) && s.world.Enterable(s.query.Start) {
		if options.MostEffort = planner.LineTrial(s.stepsToNearestGoal(), g.LookEffort()); options.MostEffort > 0 && (stale || g.HasHierarchy()) {
			if found, engineName, err = s.searchCold(options); err != nil || !s.lines.cold.GaveUp() || found.Found {
				return found, engineName, err
			}
		}
		if !stale || planner.WorthAskingStaleGraph(s.spoiled.Add(1)) {
			// As with lookUp, a miss is still a miss, and a line that is still clear is still shortest.
			found, err = s.searchGraph(g)
			if err != nil || !stale || !found.Found || g.Holds(found.Points, s.world.World) {
				if stale {
					s.spoiled.Store(0)
				}
				return found, engineOf(g).String(), err
			}
		}
	}
	return s.searchCold(anyangle.Options{})
}

func (s *Session) stepsToNearestGoal() int {
	steps := int(min(s.query.MaxCost, math.MaxInt32))
	for _, goal := range s.query.Goals {
		steps = min(steps, s.query.Start.To(goal).Reach())
	}
	return steps
}

func engineOf(g *cornergraph.Graph) planner.Engine {
	switch {
	case g == nil:
		return planner.AnyAngle
	case g.HasHierarchy():
		return planner.CornerHierarchy
	}
	return planner.CornerGraph
}

func (s *Session) coldSearcher(options anyangle.Options) *anyangle.Searcher {
	if s.lines.cold == nil {
		s.lines.cold = anyangle.NewSearcher(s.meter, s.world.World)
	}
	s.lines.cold.Options = options
	return s.lines.cold
}

func (s *Session) searchCold(options anyangle.Options) (found route.Route, engineName string, err error) {
	searcher := s.coldSearcher(options)
	verdict, err := s.search(searcher, false)
	found = searcher.Route()
	if options.MostEffort == 0 {
		s.countSight(searcher.Effort())
		if !found.Found && !found.Partial && math.IsInf(s.query.MaxCost, 1) {
			s.wasted.Add(int64(planner.ExpansionsOfSight(searcher.Effort())))
		}
	}
	if verdict == hopeless {
		return found, regionsEngine, err
	}
	return found, planner.AnyAngle.String(), err
}

func (s *Session) countSight(effort int64) {
	s.lines.effort += effort
	s.count(planner.ExpansionsOfSight(effort))
}

func (s *Session) searchGraph(g *cornergraph.Graph) (found route.Route, err error) {
	searcher, err := s.graphSearcher(g)
	if err == nil {
		found, err = engine.Run(s.meter, searcher, &s.query)
	}
	if !g.HasHierarchy() {
		s.count(found.Expanded)
		if !found.Found && math.IsInf(s.query.MaxCost, 1) {
			s.wasted.Add(int64(found.Expanded))
		}
	}
	return found, err
}

func (s *Session) graphSearcher(g *cornergraph.Graph) (searcher *cornergraph.Searcher, err error) {
	if old := s.lines.graph; old != nil && old.Graph != g {
		old.Close()
		s.lines.graph = nil
	}
	if s.lines.graph == nil {
		s.lines.graph, err = g.NewSearcher(s.meter)
	}
	return s.lines.graph, err
}

// findClosestLine is solveClosest for lines.
func (s *Session) findClosestLine(algorithm route.Algorithm) (found route.Route, err error) {
	goals := s.query.Goals
	nearest, err := s.standIns(goals)
	if len(nearest) > 0 {
		s.query.Goals = nearest
		found, _, err = s.findLine(anyangle.Options{Algorithm: min(algorithm, route.AStar)})
		found.Found, found.Partial = false, found.Found
	}
	if err != nil || found.Partial {
		return found, err
	}
	s.query.Goals, s.query.Closest, s.cutOff.settled = goals, true, true
	found, _, err = s.searchCold(anyangle.Options{})
	return found, err
}
