package service

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/cache"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/request"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/solver"
)

// A problem is a request's grid and rules. It is read first and compiled last, so
// that a fault in the rest of the request costs no work.
type problem struct {
	grid    *grid.Grid
	rules   grid.Rules
	blocked []grid.Cell

	// For a stored grid only.
	id                     string
	gridEntry, solverEntry *cache.Entry
	solverKey              cache.Key
	solver                 *storedSolver
}

func (c *call) readProblem(g *pb.Grid, r *pb.Rules) (p *problem, err error) {
	p = new(problem)
	if p.id, err = request.StoredID(g); err != nil {
		return nil, err
	}
	if p.rules, err = request.Rules(r); err != nil {
		return nil, err
	}
	if p.id == "" {
		p.grid, err = request.Grid(c.meter, g)
	} else {
		p.solverKey = cache.Key{Grid: p.id, Kind: "solver", Rules: p.rules.Key()}
		p.grid, p.gridEntry, err = c.storedGrid(p.id)
	}
	if err != nil {
		return nil, err
	}
	p.blocked, err = request.Blocked(r, p.grid)
	return p, err
}

// compile returns the problem's solver. Work that does not look short waits its
// turn first; a wrong guess only makes it queue a few milliseconds later.
func (c *call) compile(p *problem, looksShort bool) (s *solver.Solver, err error) {
	if !looksShort {
		if err := c.meter.Queue(); err != nil {
			return nil, err
		}
	}
	if p.id == "" {
		s, err = solver.Compile(c.meter, p.grid, p.rules)
	} else {
		s, err = c.compileStored(p)
	}
	if err != nil {
		return nil, err
	}
	return s.WithBlocked(c.meter, p.blocked)
}

// looksShort guesses whether a search will take under a millisecond or so.
func (c *call) looksShort(p *problem, q *search.Query, algorithm search.Algorithm) bool {
	const side = 64
	switch {
	case p.grid.Width*p.grid.Height <= side*side:
		return true
	case len(q.Goals) > 1:
		return false
	case q.Start.To(q.Goals[0]).Reach() <= side/2:
		return true
	}
	cached, _ := c.cache.Peek(p.solverKey).(*storedSolver)
	return cached != nil && cached.indexed.Load() && algorithm == search.Fastest &&
		len(p.blocked) == 0 && !q.Closest && q.StartHeading == grid.Offset{} && q.GoalHeading == grid.Offset{}
}
