package overlay

import (
	"errors"

	"example.com/gridpath/server/internal/route"
)

// A repairer is the part of a Searcher that brings landmarks up to date, within a budget.
type repairer struct {
	surveyor       surveyor
	share, allowed int64
	// lacking says that a repair was put off.
	lacking bool
}

// fundRepairs lets a query spend a part of what it would cost with no index, and as much
// again many times over if earlier queries have left that unspent.
func (s *Searcher) fundRepairs(q *route.Query) {
	const mostShares = 16
	steps, effortPerSquare := int64(q.Start.To(q.Goals[0]).Reach()), int64(16)
	if s.world.Uniform() { // A* takes 9 ns for each square of a step, and 65 on terrain
		effortPerSquare = 2
	}
	s.share, s.lacking = effortPerSquare*steps*steps, false
	s.allowed = s.share + min(s.credit.Load(), mostShares*s.share)
	s.surveyor.allowance = s.allowed
}

func (s *Searcher) settleAccounts() {
	if spent := s.allowed - s.surveyor.allowance; s.lacking || spent > s.share {
		s.credit.Add(s.share - spent)
	}
}

// bringUpToDate reports whether a bound holds, after repairing its field if there is time.
func (s *Searcher) bringUpToDate(b *bound) (holds bool, err error) {
	l, allowance := s.landmarks, s.surveyor.allowance
	if b.revision == l.revision {
		return true, nil
	}
	if allowance <= 2*b.tried {
		s.lacking = true
		return false, nil
	}
	s.surveyor.Overlay = l.basis
	repaired, err := s.surveyor.repair(b.field)
	if errors.Is(err, errTooMuchEffort) {
		failed := *b.field
		failed.tried, s.lacking = allowance, true
		l.fields[b.index].CompareAndSwap(b.field, &failed)
		return false, nil
	}
	if err == nil {
		b.field = repaired
		l.fields[b.index].Store(repaired)
	}
	return err == nil, err
}

// arcsForRepair finds the arcs that a patch lacks, at the surveyor's expense.
func (s *Searcher) arcsForRepair(t tileAt) (*arcTable, error) {
	effort := rowEffort * s.rowsToFindArcs()
	if s.surveyor.allowance < int64(effort) {
		return nil, errTooMuchEffort
	}
	return s.findArcs(s.surveyor.Overlay, t), s.surveyor.spend(effort)
}
