package solver

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// A Session is one goroutine's use of a Solver. It keeps its scratch memory from
// one question to the next, so a path or field is valid only until the next.
type Session struct {
	*Solver
	meter                    work.Meter
	named, forward, backward *search.Searcher
	router                   router
	routerFailed             bool
	lookout                  lookout
	prepared                 preparedSession
	expanded                 int64
}

// NewSession returns a session that charges its work to meter. Close it when done.
func (s *Solver) NewSession(meter work.Meter) *Session {
	session := &Session{Solver: s, lookout: lookout{Meter: meter, solver: s}}
	session.meter = &session.lookout
	return session
}

// Close gives back the session's memory.
func (s *Session) Close() {
	for _, searcher := range []*search.Searcher{s.named, s.forward, s.backward} {
		if searcher != nil {
			searcher.Close()
		}
	}
	if s.router != nil {
		s.router.Close()
	}
	s.prepared.close()
}

// Expanded returns the number of expansions in all of the session's searches.
func (s *Session) Expanded() int64 { return s.expanded }

func (s *Session) count(expansions int) {
	s.expanded += int64(expansions)
	s.expansions.Add(int64(expansions))
}

// namedSearcher runs the algorithms as textbooks have them.
func (s *Session) namedSearcher() *search.Searcher {
	if s.named == nil {
		s.named = s.general().In(s.world).NewSearcher(s.meter)
	}
	return s.named
}

// searcher runs the general engine as fast as it can go.
func (s *Session) searcher(backward bool) *search.Searcher {
	if backward {
		if s.backward == nil {
			s.backward = s.reversed().In(s.world.Reversed()).NewSearcher(s.meter)
		}
		return s.backward
	}
	if s.forward == nil {
		s.forward = s.fastest().In(s.world).NewSearcher(s.meter)
	}
	return s.forward
}

// Solve answers a query.
func (s *Session) Solve(q search.Query, algorithm search.Algorithm) (search.Result, error) {
	if algorithm != search.Fastest {
		result, err := s.namedSearcher().Solve(q, algorithm)
		s.expanded += int64(result.Expanded)
		return result, err
	}
	if result, ok, err := s.solvePrepared(&q); ok || err != nil {
		s.expanded += int64(result.Expanded)
		return result, err
	}
	result, err := s.solveCold(&q)
	s.count(result.Expanded)
	return result, err
}

// Trace answers a query with the general engine, and shows emit each expansion.
func (s *Session) Trace(q search.Query, algorithm search.Algorithm, emit func(*search.Expansion) error) (search.Result, error) {
	result, err := s.namedSearcher().Trace(q, algorithm, emit)
	s.expanded += int64(result.Expanded)
	return result, err
}

// Field finds the cost between every cell and its cheapest origin.
func (s *Session) Field(origins []grid.Cell, toOrigins bool, maxCost float64) (*search.Field, error) {
	searcher := s.searcher(toOrigins)
	field, err := searcher.Field(origins, maxCost)
	s.expanded += int64(searcher.Expanded())
	return field, err
}

// Matrix returns the cost from each source to each target, source by source, with
// +Inf where no path counts.
func (s *Session) Matrix(sources, targets []grid.Cell, maxCost float64) ([]float64, error) {
	if err := s.meter.Reserve(8 * int64(len(sources)*len(targets)+len(sources)+len(targets))); err != nil {
		return nil, err
	}
	costs := make([]float64, len(sources)*len(targets))
	if ok, err := s.matrixPrepared(sources, targets, maxCost, costs); ok || err != nil {
		return costs, err
	}
	// Search from whichever side has fewer cells.
	backward := len(targets) < len(sources)
	origins, ends, originStride, endStride := sources, targets, len(targets), 1
	if backward {
		origins, ends, originStride, endStride = targets, sources, 1, len(targets)
	}
	searcher, line := s.searcher(backward), make([]float64, len(ends))
	for i, origin := range origins {
		if err := searcher.CostsFrom(origin, ends, maxCost, line); err != nil {
			return nil, err
		}
		s.count(searcher.Expanded())
		for j, cost := range line {
			costs[i*originStride+j*endStride] = cost
		}
		if err := s.meter.Check(); err != nil {
			return nil, err
		}
	}
	return costs, nil
}
