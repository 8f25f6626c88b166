package solver

import (
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/regions"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// cutOff is what is known of the cells that a session's query cannot reach. A search
// for one would flood all that the start can, so the longer a search runs, the dearer
// the proofs that are tried.
type cutOff struct {
	session *Session
	// pocket, if known, holds every cell that has a way to a goal, and not the start.
	pocket   map[grid.Cell]bool
	labelled *regions.Regions
	// settled says that the query is known to miss, so there is nothing left to prove.
	settled bool
}

func (c *cutOff) reset(s *Session) { *c = cutOff{session: s} }

func (c *cutOff) has(cell grid.Cell) bool {
	s := c.session
	if !s.query.MayReach(s.world.World, cell) || c.pocket[cell] {
		return true
	}
	return c.labelled != nil && c.labelled.Apart(s.query.Start, cell)
}

// provesHopeless reports whether every goal is cut off, with the effort that is
// fitting after so many advances of a search.
func (c *cutOff) provesHopeless(advances int64) bool {
	s := c.session
	if c.settled || advances&(advances-1) != 0 { // there may be many goals, so look ever less often
		return false
	}
	if advances == 2 {
		c.findPocket()
	}
	// Labels that have been through edits miss the walls that those have built.
	if (!s.base.regions.ready() || s.base.regions.patched()) && planner.WorthLabelling(s.survey().Map, planner.Labelling{
		Effort: s.survey().regionEffort, Advances: advances, Wasted: s.wasted.Load(), Failures: s.regionFailures.Load(), Labelled: s.base.regions.ready(),
	}) {
		// Do without regions that do not fit. Any other failure will stop the search too.
		if s.base.label(s.meter) != nil {
			s.regionFailures.Add(1)
		}
	}
	c.labelled, _ = s.base.regions.get(s.meter)
	return !slices.ContainsFunc(s.query.Goals, func(goal grid.Cell) bool { return !c.has(goal) })
}

func (c *cutOff) findPocket() {
	s := c.session
	if pocket := regions.Pocket(s.world.World, s.query.Goals); !pocket[s.query.Start] {
		c.pocket = pocket
	}
}

// label finds the regions, whose memory stays reserved.
func (s *Solver) label(meter work.Meter) error {
	account := work.Account{Meter: meter}
	labelled, err := regions.Find(&account, s.world.World)
	if err != nil {
		account.Close()
		return err
	}
	s.regions.built(labelled)
	s.wasted.Store(0)
	return nil
}
