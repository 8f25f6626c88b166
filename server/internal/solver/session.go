package solver

import (
	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/astar"
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/engine/taut"
	"example.com/gridpath/server/internal/engine/turncost"
	"example.com/gridpath/server/internal/engine/unitcost"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/alt"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/index/overlay"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Session is one goroutine's use of a Solver. It keeps its scratch memory from
// one question to the next, so a path or field is valid only until the next.
type Session struct {
	*Solver
	// Helpers, if set, share a long sweep.
	Helpers *work.Helpers

	meter work.Meter
	// indexed is the index that the session's searchers are on.
	indexed *index
	// Searchers are made as they are needed.
	general   map[generalKind]*astar.Searcher
	sweeps    map[generalKind]*sweep.Searcher
	hierarchy *ch.Searcher
	overlay   *overlay.Searcher
	taut      *taut.Searcher
	tabled    engine.Searcher
	// noTable says that there was no memory for tabled.
	noTable bool

	query    route.Query // in the world that is searched
	guide    alt.Guide
	cutOff   cutOff
	shared   sharedEnds
	lines    lineSearchers
	expanded int64
}

// A generalKind tells a session's general searchers apart.
type generalKind struct {
	exact, backward bool
	// tuned allows a variant that passes over some states.
	tuned bool
}

// NewSession returns a session that charges its work to meter. Close it when done.
func (s *Solver) NewSession(meter work.Meter) *Session {
	return &Session{Solver: s, meter: meter, general: map[generalKind]*astar.Searcher{}}
}

// Close gives back the session's memory.
func (s *Session) Close() {
	for _, searcher := range s.general {
		searcher.Close()
	}
	s.lines.close()
	s.shared.start.close()
	s.shared.goals.close()
	for _, searcher := range s.sweeps {
		searcher.Close()
	}
	s.closeIndexSearchers()
	if s.taut != nil {
		s.taut.Close()
	}
	if s.tabled != nil {
		s.tabled.Close()
	}
}

// Rest comes before a session is set aside. It gives back what other versions of the map can use.
func (s *Session) Rest() {
	if searcher, ok := s.tabled.(*jps.Searcher); ok {
		searcher.Rest()
	}
}

func (s *Session) closeIndexSearchers() {
	if s.hierarchy != nil {
		s.hierarchy.Close()
	}
	if s.overlay != nil {
		s.overlay.Close()
	}
	s.hierarchy, s.overlay = nil, nil
}

// takeIndex moves the session to the solver's index, which a Prepare may have replaced.
func (s *Session) takeIndex() error {
	x, err := s.index.get(s.meter)
	if err == nil && x != s.indexed {
		s.closeIndexSearchers()
		s.indexed = x
	}
	return err
}

// count notes work that an index would have spared.
func (s *Session) count(expansions int) {
	s.expanded += int64(expansions)
	s.expansions.Add(int64(expansions))
}

func (s *Session) generalSearcher(kind generalKind, options astar.Options) *astar.Searcher {
	kind.exact = kind.exact && s.breaksTies()
	searcher := s.general[kind]
	if searcher == nil {
		searcher = s.generalEngine(kind).NewSearcher(s.meter)
		s.general[kind] = searcher
	}
	searcher.Options = options
	return searcher
}

func (s *Session) sweepSearcher(exact, backward bool, guide engine.Guide) *sweep.Searcher {
	kind := generalKind{exact: exact && s.breaksTies(), backward: backward}
	if s.sweeps == nil {
		s.sweeps = map[generalKind]*sweep.Searcher{}
	}
	if s.sweeps[kind] == nil {
		e := s.generalEngine(kind)
		s.sweeps[kind] = sweep.NewSearcher(s.meter, e.World(), e.Heuristic())
	}
	s.sweeps[kind].Guide, s.sweeps[kind].Helpers = guide, s.Helpers
	return s.sweeps[kind]
}

func (s *Session) tautSearcher(guide engine.Guide) *taut.Searcher {
	if s.taut == nil {
		tables := s.world.taut
		if s.world.Traits().Any(grid.Occupied) {
			tables = s.world.tautAmongOccupied
		}
		s.taut = tables().NewSearcher(s.meter, s.world.World)
	}
	s.taut.Guide = guide
	return s.taut
}

// surveyor returns the searcher for a field or a matrix, in the exact world or the other.
func (s *Session) surveyor(e planner.Engine, exact, backward bool) engine.Surveyor {
	if e == planner.Sweep {
		return s.sweepSearcher(exact, backward, nil)
	}
	return s.generalSearcher(s.fastestKind(exact, backward, 0), astar.Options{})
}

func (s *Session) generalEngine(kind generalKind) *astar.Engine {
	w := s.worldOf(kind)
	switch variant := planner.General(w.Traits()); {
	case kind.tuned && variant == planner.WholeRuns:
		kind.tuned = false
		return s.generalEngine(kind).WholeRuns()
	case kind.backward:
		return w.reversed().In(w.Reversed())
	case kind.tuned && variant == planner.Canonical:
		return w.canonical().In(w.World)
	}
	return w.plain().In(w.World)
}

func (s *Session) worldOf(kind generalKind) *priced {
	if kind.exact {
		return s.exact
	}
	return s.world
}

// fastestKind returns the fastest general search of the exact world, or of the other.
func (s *Session) fastestKind(exact, backward bool, traits grid.Traits) generalKind {
	kind := generalKind{exact: exact, backward: backward}
	kind.tuned = planner.General(traits|s.worldOf(kind).Traits()) != planner.AStar
	return kind
}

func (s *Session) hierarchySearcher() (*ch.Searcher, error) {
	if s.hierarchy == nil {
		searcher, err := s.indexed.hierarchy.NewSearcher(s.meter)
		if err != nil {
			return nil, err
		}
		s.hierarchy = searcher
	}
	return s.hierarchy, nil
}

func (s *Session) overlaySearcher() *overlay.Searcher {
	if s.overlay == nil {
		s.overlay = s.indexed.overlay.NewSearcher(s.meter)
	}
	return s.overlay
}

// tableSearcher returns nil if there is no memory for an engine's table. The general
// engine may still fit, and any other failure will stop that too.
func (s *Session) tableSearcher(e planner.Engine) engine.Searcher {
	if s.tabled != nil {
		return s.tabled
	}
	account := &work.Account{Meter: s.meter}
	searcher, err := s.startTableEngine(account, e)
	if err != nil {
		account.Close()
		s.noTable = true
		s.tableFailures.Add(1)
		return nil
	}
	s.tabled = searcher
	return searcher
}

func (s *Session) startTableEngine(meter work.Meter, e planner.Engine) (engine.Searcher, error) {
	switch w := s.world.World; e {
	case planner.TurnCost:
		return turncost.NewSearcher(meter, w)
	case planner.UnitCost:
		return unitcost.NewSearcher(meter, w)
	}
	table, err := s.jumpTable(meter)
	if err != nil {
		return nil, err
	}
	return table.NewViewSearcher(meter, s.base.world.World), nil
}
