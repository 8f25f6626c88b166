package pathfind

import (
	"context"

	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/smooth"
	"example.com/gridpath/server/internal/solver"
	"example.com/gridpath/server/internal/work"
)

// A session is one goroutine's scratch memory.
type session struct {
	*solver.Session
	query  route.Query
	meter  work.Meter
	radius float64
	// smoother is made when it is first needed.
	smoother *smooth.Smoother
	// own is the meter of a session that may be kept for later calls.
	own *work.Unlimited
}

func (m *Map) newSession(meter work.Meter) *session {
	return &session{Session: m.solver.NewSession(meter), meter: meter, radius: m.radius}
}

// openSession takes an idle session if it may. Under the service's memory budget a
// session lasts one call, and a view with obstacles is seldom asked twice.
func (m *Map) openSession(ctx context.Context) *session {
	if host, hosted := work.Hosted(ctx); hosted {
		return m.newSession(host)
	}
	if m.solver.HasObstacles() {
		return m.newSession(work.HostOf(ctx))
	}
	s, ok := m.idle.Get().(*session)
	if !ok {
		own := new(work.Unlimited)
		s = m.newSession(own)
		s.own = own
	}
	s.own.Context = ctx
	return s
}

// closeSession keeps a session for later, unless a failure may have left it half way.
func (m *Map) closeSession(s *session, failure error) {
	if s.own == nil || failure != nil {
		s.Close()
		if s.smoother != nil {
			s.smoother.Close()
		}
		return
	}
	s.Rest()
	s.own.Context = nil
	m.idle.Put(s)
}
