package solver

import (
	"slices"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
)

// regionsEngine is the name in a result that needed no search.
const regionsEngine = "regions"

// Solve answers a query. Even with an error, the result says what was expanded.
func (s *Session) Solve(q *route.Query, algorithm route.Algorithm) (route.Result, error) {
	if s.world.AnyAngle {
		return s.solveLine(q, anyangle.Options{Algorithm: algorithm})
	}
	if algorithm != route.Fastest {
		return s.Trace(q, algorithm, nil)
	}
	if err := s.takeIndex(); err != nil {
		return route.Result{}, err
	}
	result, isFinal, err := s.solveWhole(q)
	if err != nil || isFinal || result.HasPath || !q.Closest || result.Outcome == route.StartBlocked {
		return result, err
	}
	if result.Engine == planner.JumpPoint.String() { // it can miss too soon to have looked
		s.cutOff.findPocket()
	}
	return s.solveClosest(q)
}

// solveWhole looks for a path to a goal. The result is final if the engine would have found a
// partial one too.
func (s *Session) solveWhole(q *route.Query) (result route.Result, isFinal bool, err error) {
	s.query = q.In(s.world.World, s.exact.World)
	s.cutOff.reset(s)
	if found, ok := s.readSharedField(); ok {
		result = q.Result(s.exact.World, found)
		result.Engine = fieldEngine
		return result, false, nil
	}
	return s.solveBy(q, s.gatherFacts())
}

// solveBy tries the planner's choices until one answers.
func (s *Session) solveBy(q *route.Query, facts planner.Facts) (result route.Result, isFinal bool, err error) {
	for {
		e := planner.Choose(facts)
		found, verdict, err := s.attempt(e, &facts)
		if verdict == declined && err == nil {
			facts.Declined |= e.Set()
			continue
		}
		result := q.Result(s.exact.World, found)
		s.shared.charge(planner.EffortBeyondField(e, result.Expanded, result.Steps))
		result.Engine = e.String()
		if verdict == hopeless {
			result.Engine = regionsEngine
		}
		return result, e.IsGeneral() && verdict == answered, err
	}
}

// Snap returns the nearest open cell within a distance of a start, or else the start.
func (s *Session) Snap(start grid.Cell, distance float64) (grid.Cell, error) {
	w := s.exact
	if distance == 0 || w.Open(start) {
		return start, nil
	}
	// The slack makes a distance such as √13 reach the cells that are that far.
	reach := min(distance+1e-9, float64(w.Width+w.Height))
	nearest, found, err := w.NearestOpen(s.meter, start, int(reach*reach*float64(w.Layout.SquareUnit())))
	if !found {
		return start, err
	}
	return nearest, nil
}

func (s *Session) gatherFacts() planner.Facts {
	q, w, tabled := &s.query, s.world.World, s.survey().TableEngine()
	nearest := slices.MinFunc(q.Goals, func(a, b grid.Cell) int { return w.Gap(q.Start, a) - w.Gap(q.Start, b) })
	f := planner.Facts{
		Map: s.survey().Map, Traits: q.Traits(w), Goals: len(q.Goals), Steps: s.affordable(q.Start.To(nearest).Reach(), q.MaxCost),
		Ready: s.indexed.engines(), Spent: s.expanded, Failures: s.tableFailures.Load(),
	}
	if f.Ready.Has(planner.Overlay) && s.indexed.stale() {
		f.ChangedTiles = s.indexed.overlay.ChangedBetween(q.Start, nearest)
	}
	if tabled == planner.JumpPoint { // one table serves every session
		f.Spent = s.expansions.Load()
	}
	if s.tabled != nil || tabled == planner.JumpPoint && s.jumps.ready() {
		f.Ready |= tabled.Set()
	}
	if s.noTable {
		f.Declined |= tabled.Set()
	}
	return f
}

// affordable returns about how many of some steps a bound on the cost can pay for.
func (s *Session) affordable(steps int, maxCost float64) float64 {
	if price := s.world.MovePrice(0) * s.world.Lightest; price > 0 {
		return min(float64(steps), maxCost/price)
	}
	return float64(steps)
}

// A verdict says how an engine's attempt at a query ended.
type verdict int

const (
	answered verdict = iota
	// declined leaves the query to another engine.
	declined
	// hopeless means that the goals turned out to be cut off.
	hopeless
)

func (s *Session) attempt(e planner.Engine, facts *planner.Facts) (route.Route, verdict, error) {
	if e.IsHierarchy() {
		if s.indexed.stale() && !planner.WorthLookingUp(*facts, s.spoiled.Add(1)) {
			return route.Route{}, declined, nil
		}
		return s.lookUp()
	}
	if s.cutOff.provesHopeless(0) {
		return route.Route{}, hopeless, nil
	}
	searcher := s.searcherFor(e, facts)
	if searcher == nil {
		return route.Route{}, declined, nil
	}
	if jumper, ok := searcher.(*jps.Searcher); ok {
		s.guideJumps(jumper)
		defer s.payForRepairs(jumper)
	}
	verdict, err := s.search(searcher, planner.Trial(*facts, e))
	found := searcher.Route()
	s.count(found.Expanded)
	if e == planner.Taut && s.taut.MadeBarredTurn() {
		verdict = declined
	}
	if !found.Found && verdict != declined {
		s.wasted.Add(int64(found.Expanded))
	}
	return found, verdict, err
}

// searcherFor returns nil if the engine declines the query.
func (s *Session) searcherFor(e planner.Engine, facts *planner.Facts) engine.Searcher {
	var options astar.Options
	switch {
	case e == planner.Landmarks:
		options.Guide = s.aimGuide(facts)
	case e == planner.Overlay:
		return s.overlaySearcher()
	case e == planner.Sweep:
		return s.sweepSearcher(false, false, s.aimGuide(facts))
	case e == planner.Taut:
		return s.tautSearcher(s.aimGuide(facts))
	case !e.IsGeneral():
		return s.tableSearcher(e)
	case s.cutOff.settled:
		options.CutOff = s.cutOff.has
	}
	searcher := s.generalSearcher(s.fastestKind(false, false, facts.Traits), options)
	if e == planner.Landmarks && !planner.GuideRepays(*facts, s.guide.Estimate(s.query.Start), searcher.Bound(&s.query)) {
		return nil
	}
	return searcher
}

// aimGuide returns nil if there are no landmarks for the query.
func (s *Session) aimGuide(facts *planner.Facts) engine.Guide {
	if !planner.HasGuide(*facts) {
		return nil
	}
	s.guide.Aim(s.indexed.landmarks, s.world.World, s.query.Start, s.query.Goals)
	return &s.guide
}

// search runs an engine to the end, unless that is shown to be hopeless on the way, or it
// is on trial and does not finish at once.
func (s *Session) search(searcher engine.Searcher, onTrial bool) (verdict, error) {
	if err := searcher.Begin(&s.query); err != nil {
		return answered, err
	}
	for advances := int64(1); ; advances++ {
		if done, err := searcher.Advance(); done || err != nil {
			return answered, err
		}
		if err := s.meter.Check(); err != nil {
			return answered, err
		}
		if s.cutOff.provesHopeless(advances) {
			return hopeless, nil
		}
		if onTrial {
			return declined, nil
		}
	}
}

// lookUp asks the hierarchy, which knows nothing of obstacles and edits. But those so far
// only take paths away or make them dearer. So a miss is still a miss, and a cheapest path that
// they leave alone is still cheapest.
func (s *Session) lookUp() (route.Route, verdict, error) {
	searcher, err := s.hierarchySearcher()
	if err != nil {
		return route.Route{}, answered, err
	}
	if !s.world.Open(s.query.Start) {
		return route.Route{}, answered, nil
	}
	found, err := engine.Run(s.meter, searcher, &s.query)
	if s.indexed.stale() {
		if found.Found && !s.leavesAlone(s.query.Start, found.Legs) {
			return route.Route{}, declined, err
		}
		s.spoiled.Store(0)
	}
	return found, answered, err
}

// leavesAlone reports whether a path is as legal and as cheap as the hierarchy takes it to be.
func (s *Session) leavesAlone(at grid.Cell, legs []route.Leg) bool {
	w, before := s.world, s.indexed.basis
	for _, leg := range legs {
		if leg.Link != 0 {
			if w.LinkPrice(leg.Link-1) != before.LinkPrice(leg.Link-1) {
				return false
			}
			at = at.Plus(leg.Offset)
			continue
		}
		move := w.MoveAt(leg.Offset)
		for range leg.Count {
			next := w.Step(at, leg.Offset)
			if w.Legal(move, at)&1 == 0 || w.StepPrice(move, at, next) != before.StepPrice(move, at, next) {
				return false
			}
			at = next
		}
	}
	return true
}

// Trace answers a query with the general engine, as textbooks have it. If emit is
// not nil, it is shown each expansion.
func (s *Session) Trace(q *route.Query, algorithm route.Algorithm, emit func(*route.Expansion) error) (route.Result, error) {
	if s.world.AnyAngle {
		return s.solveLine(q, anyangle.Options{Algorithm: max(algorithm, route.AStar), Emit: emit})
	}
	s.query = q.In(s.world.World, s.exact.World)
	// To break ties, a first-in first-out search would have to queue states again that
	// got no cheaper. So it runs on the true prices, and A* then picks among its paths.
	twice := algorithm == route.BFS && s.breaksTies()
	options, posed := astar.Options{Algorithm: max(algorithm, route.AStar), Emit: emit}, &s.query
	kind := generalKind{exact: twice, tuned: algorithm != route.BFS && planner.Canonical.Supports(s.world.Traits())}
	if twice {
		posed = q
	} else if emit != nil && s.breaksTies() {
		options.Emit = s.inTruePrices(emit)
	}
	found, err := engine.Run(s.meter, s.generalSearcher(kind, options), posed)
	if expanded := found.Expanded; twice && err == nil && len(found.Legs) > 0 {
		found, err = engine.Run(s.meter, s.generalSearcher(generalKind{}, astar.Options{}), &s.query)
		found.Expanded = expanded
	}
	result := q.Result(s.exact.World, found)
	result.Engine = algorithm.String()
	return result, err
}

func (s *Session) inTruePrices(emit func(*route.Expansion) error) func(*route.Expansion) error {
	return func(e *route.Expansion) error {
		e.Cost, e.Estimate = s.world.TrueCost(e.Cost), s.world.TrueCost(e.Estimate)
		for i, d := range e.Discovered {
			e.Discovered[i].Cost = s.world.TrueCost(d.Cost)
		}
		return emit(e)
	}
}
