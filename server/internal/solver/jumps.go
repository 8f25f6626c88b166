package solver

import (
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// jumpTable builds one if no version of the map has.
func (s *Solver) jumpTable(meter work.Meter) (*jps.Table, error) {
	if !s.jumps.ready() {
		table, err := jps.NewTable(meter, s.base.world.World)
		if err != nil {
			return nil, err
		}
		s.base.jumps.built(table)
	}
	return s.jumps.get(meter)
}

// learnJumps spares the first searches among edits and obstacles their scanning.
func (s *Solver) learnJumps(meter work.Meter, effort int64) error {
	table, err := s.jumpTable(meter)
	if err != nil {
		return err
	}
	return table.Learn(meter, effort)
}

// guideJumps gives the session's searcher a guide, if the map has marks that are up to date or
// whose repair the searches so far have paid for. An edit for one query seldom repays that.
func (s *Session) guideJumps(searcher *jps.Searcher) {
	held := &s.base.marks
	before, behind := held.peek(), held.behind()
	if searcher.Guide != nil || before == nil || behind && s.repairDebt.Load() > 0 {
		return
	}
	// Do without marks that do not fit. Any other failure will stop the search too.
	marks, _ := held.get(s.meter)
	if marks == nil {
		s.repairDebt.Add(before.MostRepairEffort())
		return
	}
	if behind {
		s.repairDebt.Add(marks.RepairEffort())
	}
	searcher.Guide = marks.NewGuide()
}

// payForRepairs sets a search's work against the repairs of marks.
func (s *Session) payForRepairs(searcher *jps.Searcher) {
	s.repairDebt.Add(-planner.RepairAllowance(s.repairDebt.Load(), searcher.Route().Expanded, searcher.Guide != nil))
}
