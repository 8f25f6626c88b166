package service

import (
	"time"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fair"
	"example.com/gridpath/server/internal/reply"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/solver"
)

// A session is one goroutine's searches for a call, and their encoded results.
type session struct {
	*solver.Session
	service  *Service
	problem  *problem
	results  reply.Results
	searches map[string]int64 // by engine
}

func (s *Service) newSession(meter *fair.Meter, p *problem, compiled *solver.Solver, options *pb.Options) *session {
	return &session{
		Session:  compiled.NewSession(meter),
		service:  s,
		problem:  p,
		results:  reply.Results{Meter: meter, World: compiled.World(), Options: options},
		searches: map[string]int64{},
	}
}

// answer solves a query and adds its result to s.results.
func (s *session) answer(in reply.Field, query *search.Query, algorithm search.Algorithm) error {
	began := time.Now()
	result, err := s.Solve(*query, algorithm)
	if err != nil {
		return err
	}
	return s.record(in, query, &result, began)
}

func (s *session) record(in reply.Field, query *search.Query, result *search.Result, began time.Time) error {
	s.searches[result.Engine]++
	return s.results.Add(in, query, result, time.Since(began))
}

func (s *session) close() {
	s.service.counters.countSearches(s.Expanded(), s.searches)
	s.Close()
	s.service.prepareIfWorthwhile(s.problem)
}
