// Package jps is jump point search with tabulated jumps (Harabor and Grastien,
// Improving Jump Point Search, 2014).
//
// It is A* over the canonical paths of package compass, which branch only beside the
// corners of walls. A table gives each cell the distance to the next such jump point
// in each direction, so the cells between are never seen.
package jps

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Supports is what the engine is exact under.
const Supports = grid.FourWay | grid.EightWay | compass.Supports

// A Searcher is an engine.Searcher on a Table.
type Searcher struct {
	*Table
	meter    work.Account
	frontier *bucket.Queue
	nodes    nodeSet
	legs     []route.Leg
	found    route.Route
	goal     place
	parent   uint32 // the node being expanded
	limit    int64
	// effort counts nodes and sweep steps in one Advance.
	effort int
}

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (t *Table) NewSearcher(meter work.Meter) *Searcher {
	return &Searcher{Table: t, meter: work.Account{Meter: meter}, frontier: bucket.NewQueue()}
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	s.frontier.Recycle()
	s.meter.Close()
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	s.goal, s.limit, s.found = s.placeOf(q.Goals[0]), math.MaxInt64, route.Route{}
	// The extra step covers rounding; the caller prices the path exactly.
	if steps := q.Limit(s.world)/s.world.LightestPrice(compass.Offsets[0]) + 1; steps < 1<<30 {
		s.limit = int64(steps * straightCost)
	}
	s.nodes.reset(len(s.around))
	const usualRise = 128 * straightCost
	s.frontier.Reset(usualRise, 0)
	if q.MayReach(s.world, q.Goals[0]) {
		s.improve(0, s.placeOf(q.Start), 0, compass.Anywhere)
	}
	return nil
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	for s.effort = 0; s.frontier.Ready(); s.effort += 4 {
		if s.effort > 1<<14 {
			return false, s.meter.Cover(s.bytes())
		}
		_, id := s.frontier.Pop()
		n := &s.nodes.list[id]
		if !n.waiting {
			continue
		}
		n.waiting = false
		s.found.Expanded++
		if int(n.index) == s.goal.index {
			s.found.Found, s.found.Legs = true, s.walkBack(id)
			break
		}
		s.expand(id)
	}
	return true, s.meter.Cover(s.bytes())
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }

func (s *Searcher) bytes() int64 {
	return s.frontier.Bytes() + s.nodes.bytes() + route.LegBytes*int64(cap(s.legs))
}

// expand follows every canonical way on from a node.
func (s *Searcher) expand(id uint32) {
	n := &s.nodes.list[id]
	from, cost := place{int32(n.row), int32(n.col), int(n.index)}, n.cost
	s.parent = id
	inLine := from.row == s.goal.row || from.col == s.goal.col
	for next := s.next[n.arrival][s.around[from.index]]; next != 0; next &= next - 1 {
		if r := &s.rays[bits.TrailingZeros8(next)%8]; r.sweeps {
			s.sweep(from, cost, r)
		} else if inLine || r.jumps[from.index] >= leadsOn {
			s.scan(from, cost, r, inLine)
		}
	}
}

// scan goes straight to the next jump point, or to the goal if it is in line.
func (s *Searcher) scan(from place, cost int64, r *ray, inLine bool) {
	steps, useful := r.jump(from.index)
	if inLine {
		if toGoal := (s.goal.row-from.row)*r.dRow + (s.goal.col-from.col)*r.dCol; toGoal > 0 && toGoal <= steps {
			steps = toGoal
		} else if !useful {
			return
		}
	}
	cost += int64(steps) * straightCost
	if id := s.nodes.id(from.index + int(steps)*r.dIndex); cost < s.nodes.list[id].cost {
		s.improve(id, r.onward(from, steps), cost, r.direction)
	}
}

// sweep follows a ray, and scans to its sides wherever that could find something.
// So that a short search does not cover a wide grid, it leaves the rest of a long
// way on the frontier.
func (s *Searcher) sweep(at place, cost int64, r *ray) {
	// This many steps on, the goal is in line with one side.
	toGoalLine := (s.goal.row - at.row) * r.dRow
	if r.dCol != 0 {
		toGoalLine = min(toGoalLine, (s.goal.col-at.col)*r.dCol)
	}
	const maxStops = 16
	for stops := 1; ; stops++ {
		steps, useful := r.jump(at.index)
		if toGoalLine > 0 && toGoalLine <= steps {
			steps = toGoalLine
		} else if !useful {
			return
		}
		at, cost, toGoalLine = r.onward(at, steps), cost+int64(steps)*r.cost, toGoalLine-steps
		s.effort++
		id := s.nodes.id(at.index)
		if cost >= s.nodes.list[id].cost {
			return // whatever lies beyond is as cheap by way of that node
		}
		if s.next[r.direction][s.around[at.index]]&^r.natural != 0 || at.index == s.goal.index || stops == maxStops {
			s.improve(id, at, cost, r.direction)
			return
		}
		for _, side := range &r.sides {
			if toGoalLine == 0 || side.jumps[at.index] >= leadsOn {
				s.scan(at, cost, side, toGoalLine == 0)
			}
		}
	}
}

// improve puts a cell on the frontier at a lower cost than it had.
func (s *Searcher) improve(id uint32, at place, cost int64, arrival compass.Direction) {
	rows, cols := max(at.row-s.goal.row, s.goal.row-at.row), max(at.col-s.goal.col, s.goal.col-at.col)
	key := cost + int64(max(rows, cols))*straightCost + int64(min(rows, cols))*(s.diagonalCost-straightCost)
	if key > s.limit {
		return
	}
	if id == 0 {
		id = s.nodes.add(at)
	}
	n := &s.nodes.list[id]
	n.cost, n.parent, n.arrival, n.waiting = cost, s.parent, arrival, true
	s.frontier.Push(float64(key), id)
}

// walkBack returns the path to a node. The way from a parent is a sweep and then a
// scan, either of which may be empty.
func (s *Searcher) walkBack(id uint32) []route.Leg {
	s.legs = s.legs[:0]
	for n := &s.nodes.list[id]; n.arrival != compass.Anywhere; n = &s.nodes.list[n.parent] {
		whole, last := s.nodes.list[n.parent].cell().To(n.cell()), compass.Offsets[n.arrival]
		sweepSteps := max(whole.Cross(last), -whole.Cross(last))
		lastSteps := whole.Reach()
		if sweepSteps > 0 && s.FourWay {
			lastSteps = whole.Dot(last)
		} else {
			lastSteps -= sweepSteps
		}
		s.legs = route.AppendLeg(s.legs, last, lastSteps)
		if sweepSteps > 0 {
			rest := grid.Offset{DRow: whole.DRow - lastSteps*last.DRow, DCol: whole.DCol - lastSteps*last.DCol}
			s.legs = route.AppendLeg(s.legs, grid.Offset{DRow: rest.DRow / sweepSteps, DCol: rest.DCol / sweepSteps}, sweepSteps)
		}
	}
	slices.Reverse(s.legs)
	return s.legs
}
