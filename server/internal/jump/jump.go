// Package jump is jump point search, for orthogonal, octile and king moves on
// ground of one weight with free turns.
//
// On such ground most cheapest paths are reorderings of each other. Call a path
// canonical if it makes its diagonal moves (vertical ones, with four moves) as
// early as it can. Swapping two moves into that order never costs more, so some
// cheapest path is canonical, and A* over canonical paths alone is exact. They
// branch only beside the corners of walls. Everything between those jump points is
// scanned 64 cells at a time, and never touches the frontier.
//
// The idea is Harabor and Grastien's.
package jump

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// Name is the engine's name in results.
const Name = "jump-point"

// A Searcher runs one search after another on a Table.
type Searcher struct {
	*Table
	meter    work.Account
	frontier *search.Frontier
	nodes    nodeSet
	legs     []search.Leg
	goal     grid.Cell
	limit    int64
	// effort counts nodes and sweep steps since the meter was last checked.
	effort int
}

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (t *Table) NewSearcher(meter work.Meter) *Searcher {
	return &Searcher{Table: t, meter: work.Account{Meter: meter}, frontier: search.NewFrontier()}
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	s.frontier.Recycle()
	s.meter.Close()
}

// Route finds a cheapest path between two open cells, unless it costs more than
// limit. The route is valid until the next search.
func (s *Searcher) Route(start, goal grid.Cell, limit float64) (search.Route, error) {
	s.goal, s.limit = goal, math.MaxInt64
	// The extra step covers rounding; the caller prices the path exactly.
	if steps := limit/(s.world.StepCost*s.world.Lightest) + 1; steps < 1<<30 {
		s.limit = int64(steps * straightCost)
	}
	s.nodes.reset()
	s.frontier.Reset(maxRise*straightCost, true)
	s.reach(start.Row, start.Col, 0, 0, anywhere)

	var route search.Route
	for s.frontier.Ready() {
		key, id := s.frontier.Pop()
		n := &s.nodes.list[id]
		if !n.waiting {
			continue
		}
		n.waiting = false
		route.Expanded++
		if n.cell() == goal {
			route.Found, route.Legs = true, s.walkBack(id)
			break
		}
		s.expand(id, int64(key))
		if s.effort += 4; s.effort > 1<<14 {
			s.effort = 0
			if err := s.meter.Checkpoint(s.bytes()); err != nil {
				return route, err
			}
		}
	}
	return route, s.meter.Cover(s.bytes())
}

var maxRise = 64.0
var SweepRise int64 = 16

func (s *Searcher) bytes() int64 {
	return s.frontier.Bytes() + s.nodes.bytes() + search.LegBytes*int64(cap(s.legs))
}

func (s *Searcher) expand(id uint32, key int64) {
	n := s.nodes.list[id]
	row, col := int(n.row), int(n.col)
	for next := s.next[n.arrival][s.around[s.index(row, col)]]; next != 0; next &= next - 1 {
		if d := direction(bits.TrailingZeros8(next)); s.sweeps(d) {
			s.sweep(row, col, n.cost, id, d, key+SweepRise*straightCost)
		} else {
			s.scan(row, col, n.cost, id, d)
		}
	}
}

// scan goes straight to the next jump point or the goal, if a wall does not come first.
func (s *Searcher) scan(row, col int, cost int64, parent uint32, d direction) {
	r := &s.rays[d%8]
	steps := s.distanceToStop(r.base + row*r.perRow + col*r.perCol)
	if row == s.goal.Row || col == s.goal.Col {
		toGoal := grid.Cell{Row: row, Col: col}.To(s.goal)
		if along := toGoal.Dot(r.Offset); along > 0 {
			steps = min(steps, along)
		}
	}
	row, col = row+steps*r.DRow, col+steps*r.DCol
	if s.around[s.index(row, col)] != 0 {
		s.reach(row, col, cost+int64(steps)*straightCost, parent, d)
	}
}

// sweep steps along a direction and scans to both sides of each cell. So that a
// short search does not cover a wide open grid, it leaves the rest of the way on
// the frontier once its key passes maxKey.
func (s *Searcher) sweep(row, col int, cost int64, parent uint32, d direction, maxKey int64) {
	r, sides, unforced := &s.rays[d%8], s.sides(d), s.natural(d)
	for step := 1; ; step++ {
		row, col, cost = row+r.DRow, col+r.DCol, cost+r.cost
		s.effort++
		next := s.next[d][s.around[s.index(row, col)]]
		if next&^unforced != 0 || row == s.goal.Row && col == s.goal.Col || step%8 == 0 && (step == 256 || cost+s.estimate(row, col) > maxKey) {
			s.reach(row, col, cost, parent, d)
			return
		}
		for _, side := range sides {
			if next&side.bit() != 0 {
				s.scan(row, col, cost, parent, side)
			}
		}
		if next&d.bit() == 0 {
			return
		}
	}
}

func (s *Searcher) estimate(row, col int) int64 {
	rows, cols := max(row-s.goal.Row, s.goal.Row-row), max(col-s.goal.Col, s.goal.Col-col)
	return int64(max(rows, cols))*straightCost + int64(min(rows, cols))*(s.diagonalCost-straightCost)
}

// reach puts a cell on the frontier, if this is the cheapest way to it so far.
func (s *Searcher) reach(row, col int, cost int64, parent uint32, arrival direction) {
	id := s.nodes.at(row, col)
	if n := &s.nodes.list[id]; cost < n.cost {
		if key := cost + s.estimate(row, col); key <= s.limit {
			n.cost, n.parent, n.arrival, n.waiting = cost, parent, arrival, true
			s.frontier.Push(float64(key), id)
		}
	}
}

// walkBack returns the path to a node. The way from a parent is a sweep and then a
// scan, either of which may be empty.
func (s *Searcher) walkBack(id uint32) []search.Leg {
	s.legs = s.legs[:0]
	for n := s.nodes.list[id]; n.arrival != anywhere; n = s.nodes.list[n.parent] {
		whole, last := s.nodes.list[n.parent].cell().To(n.cell()), offsets[n.arrival]
		sweepSteps := max(whole.Cross(last), -whole.Cross(last))
		lastSteps := whole.Reach()
		if sweepSteps > 0 && s.fourWay() {
			lastSteps = whole.Dot(last)
		} else {
			lastSteps -= sweepSteps
		}
		s.legs = search.AppendLeg(s.legs, last, lastSteps)
		if sweepSteps > 0 {
			rest := grid.Offset{DRow: whole.DRow - lastSteps*last.DRow, DCol: whole.DCol - lastSteps*last.DCol}
			s.legs = search.AppendLeg(s.legs, grid.Offset{DRow: rest.DRow / sweepSteps, DCol: rest.DCol / sweepSteps}, sweepSteps)
		}
	}
	slices.Reverse(s.legs)
	return s.legs
}
