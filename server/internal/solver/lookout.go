package solver

import (
	"errors"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/reach"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

const reachEngine = "regions"

var errCutOff = errors.New("no goal can be reached")

// Effort is counted as reach.Effort does, in links between cells.
const (
	effortPerExpansion = 4
	effortPerCheck     = 1 << 16
)

// A lookout is the meter that a session's engines see. A search for a goal that is
// cut off would flood all that the start can reach, so as one runs on, the lookout
// tries ever dearer proofs that it is hopeless, and stops it with errCutOff.
type lookout struct {
	work.Meter
	solver *Solver
	// query is nil except during a cold search.
	query  *search.Query
	checks int64
	pocket map[grid.Cell]bool
}

func (l *lookout) begin(q *search.Query) error {
	l.query, l.checks, l.pocket = q, 0, nil
	return l.look()
}

// end stops watching, and returns what is known of the cells that the start
// cannot reach.
func (l *lookout) end(result search.Result) (cutOff func(grid.Cell) bool) {
	q := l.query
	l.query = nil
	if result.Outcome == search.Found {
		return nil
	}
	l.solver.wastedEffort.Add(effortPerExpansion * int64(result.Expanded))
	return l.cutOffFrom(q.Start)
}

// Check implements work.Meter.
func (l *lookout) Check() error {
	if err := l.Meter.Check(); err != nil || l.query == nil {
		return err
	}
	if l.checks++; l.checks == 2 {
		if pocket := reach.Pocket(l.solver.world, l.query.Goals); !pocket[l.query.Start] {
			l.pocket = pocket
		}
	}
	if l.checks&(l.checks-1) != 0 { // there may be many goals, so look ever less often
		return nil
	}
	return l.look()
}

func (l *lookout) look() error {
	s, q := l.solver, l.query
	if !s.world.Open(q.Start) {
		return nil
	}
	if s.regions.Load() == nil && s.base.Values != nil && l.worthLabelling() {
		l.label()
	}
	cutOff := l.cutOffFrom(q.Start)
	if slices.ContainsFunc(q.Goals, func(goal grid.Cell) bool { return !cutOff(goal) }) {
		return nil
	}
	return errCutOff
}

// worthLabelling says yes at once if that is small beside compiling, and otherwise
// when searches that it might have saved have cost as much. Only a search that is
// already long waits for a long labelling.
func (l *lookout) worthLabelling() bool {
	s := l.solver
	spent := int64(s.base.Width*s.base.Height/16) + effortPerCheck*l.checks
	if s.regionEffort <= 16*effortPerCheck*(1+l.checks) {
		spent += s.wastedEffort.Load()
	}
	return spent >= s.regionFailures.backOff(s.regionEffort)
}

// label does without the regions if they do not fit. Any other failure will stop
// the search too.
func (l *lookout) label() {
	account := work.Account{Meter: l.Meter}
	if regions, err := reach.Find(&account, l.solver.base); err == nil {
		l.solver.regions.Store(regions)
	} else {
		account.Close()
		l.solver.regionFailures.Add(1)
	}
}

func (l *lookout) cutOffFrom(start grid.Cell) func(grid.Cell) bool {
	w, regions, pocket := l.solver.world, l.solver.regions.Load(), l.pocket
	return func(c grid.Cell) bool { return !w.Open(c) || pocket[c] || regions != nil && regions.Apart(start, c) }
}
