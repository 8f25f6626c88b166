package solver

import (
	"example.com/gridpath/server/internal/engine/jps"
	"example.com/gridpath/server/internal/index/cornermarks"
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
	if searcher.Guide != nil || held.peek() == nil {
		return
	}
	behind := held.behind()
	if behind && s.repairDebt.Load() > 0 {
		return
	}
	// Do without marks that do not fit. Any other failure will stop the search too.
	marks, _ := held.get(s.meter)
	if behind {
		s.repairDebt.Add(marks.RepairEffort())
	}
	if marks != nil {
		searcher.Guide = marks.NewGuide()
	}
}

// payForRepairs sets a search's work against the repairs of marks.
func (s *Session) payForRepairs(searcher *jps.Searcher) {
	if s.repairDebt.Load() > -cornermarks.MostRepairEffort {
		s.repairDebt.Add(-planner.RepairAllowance(searcher.Route().Expanded, searcher.Guide != nil))
	}
}
