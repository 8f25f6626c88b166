package overlay

import (
	"math"
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Searcher is an engine.Searcher: A* over the nodes of an Overlay.
type Searcher struct {
	*Overlay
	stateTable
	account  work.Account
	frontier *bucket.Queue
	// finder's queue serves every flood.
	finder arcFinder

	goals []grid.Cell
	aimed heuristic.Heuristic
	start grid.Cell
	// outset floods the start's patch, and exits flood the goals' patches backwards.
	outset    patchFlood
	exits     []patchFlood
	exitNodes []exitNode

	bounds, candidates []bound
	surveyor           surveyor
	share, allowed     int64
	lacking            bool
	reversedArcs       map[*arcTable]*arcTable
	reversedBytes      int64

	// limit is the most that a path may cost, until one is found, and then what that costs.
	limit float64
	// leastGain is the factor by which a state must get cheaper to be expanded again.
	leastGain float64
	arrival   arrival
	effort    int
	found     route.Route
	legs      []route.Leg
	runs      []byte
}

type patchFlood struct {
	flood *flood
	at    tileAt
}

// An arrival is where the cheapest path so far joins an exit's flood.
type arrival struct {
	exit *flood
	cell int
	// state is the node on that cell, or noState if it is the start inside the patch.
	state uint32
}

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (o *Overlay) NewSearcher(meter work.Meter) *Searcher {
	s, ok := o.searchers.Get().(*Searcher)
	if !ok {
		s = &Searcher{frontier: bucket.NewQueue(), finder: arcFinder{frontier: bucket.NewQueue()}, reversedArcs: map[*arcTable]*arcTable{}}
		s.surveyor = surveyor{account: &s.account, frontier: bucket.NewQueue(), arcsOf: s.arcsForRepair}
	}
	s.Overlay, s.account, s.aimed, s.surveyor.pace = o, work.Account{Meter: meter}, o.heuristic, work.Pace(meter)
	return s
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	const worthKeeping = 16 << 20
	s.account.Close()
	if pool := &s.searchers; s.bytes() < worthKeeping {
		clear(s.reversedArcs)
		s.Overlay, s.surveyor.Overlay, s.reversedBytes, s.account, s.surveyor.pace = nil, nil, 0, work.Account{}, work.Pacer{}
		pool.Put(s)
	}
}

func (s *Searcher) bytes() int64 {
	return int64(unsafe.Sizeof(*s)) + s.stateTable.bytes() + s.frontier.Bytes() + s.surveyor.frontier.Bytes() + s.reversedBytes + route.LegBytes*int64(cap(s.legs))
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	s.reset(&s.layout)
	s.start, s.found, s.arrival, s.limit = q.Start, route.Route{}, arrival{}, min(q.Limit(s.world), math.MaxFloat64)
	// Keys tie within rounding, as in the general search.
	maxSlack := 0.25
	s.leastGain = 1
	if !s.world.Whole {
		maxSlack, s.leastGain = s.world.LeastPrice/1024, 1-0x1p-46
	}
	s.frontier.Reset(s.tick*usualRise, maxSlack)
	s.goals = slices.DeleteFunc(append(s.goals[:0], q.Goals...), func(goal grid.Cell) bool { return !q.MayReach(s.world, goal) })
	if len(s.goals) == 0 {
		return nil
	}
	s.aimed.Aim(s.goals)
	if err := s.floodEnds(); err != nil {
		return err
	}
	if err := s.chooseBounds(q); err != nil {
		return err
	}
	cell, v := s.cellInPatch(q.Start), s.visit(s.outset.at)
	if place := s.borderAt[cell]; place != interior {
		s.improve(v.states[place], 0, atStart)
		return nil
	}
	s.tryExit(v, cell, 0, noState)
	s.leaveFlood(v, s.outset.flood, viaOutset)
	return nil
}

// usualRise is about the most ticks that an arc adds to a key. It affects only speed.
const usualRise = 1 << 20

// floodEnds finds the costs between the query's ends and the borders around them.
func (s *Searcher) floodEnds() error {
	s.outset = patchFlood{s.newFlood(s.world, s.tileOf(s.start)), s.tileOf(s.start)}
	s.runFlood(s.outset.flood, s.cellInPatch(s.start), 0)
	s.exits = s.exits[:0]
	for _, goal := range s.goals {
		t := s.tileOf(goal)
		v := s.visit(t)
		if v.exit == nil {
			v.exit = s.newFlood(s.reversed(), t)
			s.exits = append(s.exits, patchFlood{v.exit, t})
		}
		s.runFlood(v.exit, s.cellInPatch(goal), 0)
		v.exit.cells[s.cellInPatch(goal)].arrival = noArrival
		if err := s.account.Cover(s.bytes()); err != nil {
			return err
		}
	}
	s.listExitNodes()
	return nil
}

func (s *Searcher) newFlood(w *grid.World, t tileAt) *flood {
	f := s.spareFlood()
	f.load(&s.layout, w, t)
	return f
}

func (s *Searcher) runFlood(f *flood, from int, cost float64) (expanded int) {
	expanded = f.run(s.finder.frontier, from, cost, toBorder)
	s.found.Expanded += expanded
	s.effort += floodCellEffort * expanded
	return expanded
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	for s.effort = 0; s.frontier.Ready(); {
		if s.effort > 1<<20 {
			return false, s.account.Cover(s.bytes())
		}
		key, state := s.frontier.Pop()
		if key >= s.limit && s.arrival.exit != nil {
			break
		}
		if s.states[state].waiting {
			s.expand(state)
		}
	}
	if s.arrival.exit != nil {
		s.found.Found, s.found.Legs = true, s.walkBack()
	}
	return true, s.account.Cover(s.bytes())
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }

// expand crosses each patch that a node borders.
func (s *Searcher) expand(state uint32) {
	s.states[state].waiting, s.states[state].expanded = false, true
	s.found.Expanded++
	s.effort += nodeEffort
	owner, cost := s.pages[state>>s.slotShift], s.costs[state]
	for _, m := range s.slots[state&(1<<s.slotShift-1)].patches {
		t, ok := m.patch(owner)
		if !ok {
			continue
		}
		v := s.visit(t)
		if v.exit != nil {
			s.tryExit(v, int(s.border[m.place].cell), cost, state)
		}
		way := parent{v.number, m.place}
		if v.table == nil {
			s.crossByCells(v, way, cost)
			continue
		}
		costs, states := s.costs, &v.states
		for _, a := range v.table.from(m.place) {
			if total, next := cost+a.cost(), states[a.place()]; total < costs[next] {
				s.improve(next, total, way)
			}
		}
	}
}

// crossByCells floods a patch that has no arcs, and finds those once that is the cheaper way.
func (s *Searcher) crossByCells(v *visit, way parent, cost float64) {
	if v.crossing == nil {
		v.crossing = s.newFlood(s.world, v.at)
	}
	from := int(s.border[way.place].cell)
	if cost > v.crossing.costs[from] { // by rounding
		cost = v.crossing.costs[from]
	}
	expanded := s.runFlood(v.crossing, from, cost)
	s.leaveFlood(v, v.crossing, way)
	if t := s.tile(v.at); t.flooded.Add(int64(expanded)) > int64(len(s.border)*s.span*s.span) && t.table.Load() == nil {
		s.findArcs(s.Overlay, v.at)
	}
}

func (s *Searcher) findArcs(in *Overlay, t tileAt) *arcTable {
	table := s.finder.find(&s.layout, in.world, t)
	in.tile(t).table.Store(table)
	s.effort += floodCellEffort * len(s.border) * s.span * s.span
	return table
}

func (s *Searcher) leaveFlood(v *visit, f *flood, way parent) {
	for place, b := range s.border {
		if cost := f.costs[b.cell]; cost < s.costs[v.states[place]] {
			s.improve(v.states[place], cost, way)
		}
	}
}

func (s *Searcher) tryExit(v *visit, cell int, cost float64, state uint32) {
	if v.exit == nil {
		return
	}
	if total := cost + v.exit.costs[cell]; total < s.limit || total == s.limit && s.arrival.exit == nil {
		s.limit, s.arrival = total, arrival{v.exit, cell, state}
	}
}

// improve puts a node on the frontier at a lower cost than it had.
func (s *Searcher) improve(state uint32, cost float64, way parent) {
	n := &s.states[state]
	if n.expanded && cost >= s.costs[state]*s.leastGain {
		return
	}
	if n.estimate < 0 {
		s.estimate(state)
	}
	s.costs[state], n.parent = cost, way
	if key := cost + n.estimate; key <= s.limit {
		n.waiting = true
		s.frontier.Push(key, state)
	}
}

// walkBack returns the path that arrived.
func (s *Searcher) walkBack() []route.Leg {
	s.legs = s.legs[:0]
	for state := s.arrival.state; state != noState; {
		state = s.appendLegsInto(state)
	}
	slices.Reverse(s.legs)
	for f, cell := s.arrival.exit, s.arrival.cell; f.cells[cell].arrival != noArrival; {
		var move uint8
		move, cell = f.stepBack(cell)
		s.legs = route.AppendLeg(s.legs, s.world.Moves[move].Offset, 1)
	}
	return s.legs
}

// appendLegsInto appends the moves that reached a node, last first, and returns the node
// that they came from.
func (s *Searcher) appendLegsInto(state uint32) (previous uint32) {
	way := s.states[state].parent
	if way == atStart {
		return noState
	}
	if way == viaOutset {
		s.appendFloodBack(s.visit(s.outset.at), s.outset.flood, state)
		return noState
	}
	v := s.visits[way.visit]
	if v.table == nil {
		return v.states[s.borderAt[s.appendFloodBack(v, v.crossing, state)]]
	}
	s.legs, s.runs = v.table.appendLegsBack(s.legs, s.runs, s.world, way.place, s.placeIn(v, state))
	return v.states[way.place]
}

// appendFloodBack follows a flood back from a node, and returns the cell that it ran from.
func (s *Searcher) appendFloodBack(v *visit, f *flood, state uint32) (cell int) {
	for cell = int(s.border[s.placeIn(v, state)].cell); ; {
		var move uint8
		move, cell = f.stepBack(cell)
		s.legs = route.AppendLeg(s.legs, s.world.Moves[move].Offset, 1)
		if s.borderAt[cell] != interior || f == s.outset.flood && cell == s.cellInPatch(s.start) {
			return cell
		}
	}
}

func (s *Searcher) placeIn(v *visit, state uint32) uint8 {
	return uint8(slices.Index(v.states[:len(s.border)], state))
}
