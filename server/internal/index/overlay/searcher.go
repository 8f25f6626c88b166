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

// A Searcher is an engine.Searcher: A* from both ends over the nodes of an Overlay. Each
// side orders them by the average of the two estimates (Ikeda and others, A Fast Algorithm for
// Finding Better Routes by AI Search Techniques, 1994), which halves the work of a one-way search.
type Searcher struct {
	*Overlay
	stateTable
	repairer
	account work.Account
	// finder's queue serves every flood.
	finder arcFinder
	sides  [2]side
	batch  []crossing

	bounds, candidates []bound

	// limit is what a path must cost less than to be of use.
	limit float64
	best  meeting
	// leastGain is the factor by which a cost must fall to count as more than rounding.
	leastGain float64
	// Keys count buckets. While they are rough, the nodes in one are taken in any order, and
	// again counts those that this has had expanded twice.
	bucketsPerCost float64
	rough          bool
	again          int

	effort int
	// fetched keeps the compiler from dropping reads that are made only to fill the cache.
	fetched int32
	found   route.Route
	legs    []route.Leg
	runs    []byte
}

// A side is the search from the start, or that from the goals.
type side struct {
	frontier *bucket.Queue
	// No key on the frontier is below least.
	least    float64
	expanded int
	// ends are the cells that it begins from, and patches those that they lie in.
	ends    []grid.Cell
	patches []*visit
	aimed   heuristic.Heuristic
}

// A meeting is where the cheapest path so far joins the two sides.
type meeting struct {
	found bool
	// Unless inPatch says that the path meets no node.
	state   uint32
	inPatch bool
}

// NewSearcher returns a searcher for one goroutine. Close it when done.
func (o *Overlay) NewSearcher(meter work.Meter) *Searcher {
	s, ok := o.searchers.Get().(*Searcher)
	if !ok {
		s = &Searcher{sides: [2]side{{frontier: bucket.NewQueue()}, {frontier: bucket.NewQueue()}}, finder: arcFinder{frontier: bucket.NewQueue()}}
		s.surveyor = surveyor{account: &s.account, frontier: bucket.NewQueue(), findArcs: s.arcsForRepair}
	}
	s.Overlay, s.account, s.surveyor.pace = o, work.Account{Meter: meter}, work.Pace(meter)
	for d := range s.sides {
		s.sides[d].aimed = o.heuristics[d]
	}
	return s
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	const worthKeeping = 16 << 20
	s.account.Close()
	if pool := &s.searchers; s.bytes() < worthKeeping {
		s.Overlay, s.surveyor.Overlay, s.account, s.surveyor.pace = nil, nil, work.Account{}, work.Pacer{}
		pool.Put(s)
	}
}

func (s *Searcher) bytes() int64 {
	queues := s.sides[forward].frontier.Bytes() + s.sides[backward].frontier.Bytes() + s.surveyor.frontier.Bytes()
	return int64(unsafe.Sizeof(*s)) + s.stateTable.bytes() + queues + route.LegBytes*int64(cap(s.legs))
}

var BPP = 8.0

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	s.reset(&s.layout)
	s.found, s.best, s.limit = route.Route{}, meeting{}, math.Nextafter(q.Limit(s.world), math.Inf(1))
	s.bucketsPerCost, s.rough, s.again, s.leastGain = min(BPP/s.world.LeastPrice, 0x1p500), !s.world.Whole, 0, 1
	if !s.world.Whole {
		s.leastGain = 1 - 0x1p-46
	}
	out, in := &s.sides[forward], &s.sides[backward]
	out.begin(q.Start)
	in.begin(q.Goals...)
	in.ends = slices.DeleteFunc(in.ends, func(goal grid.Cell) bool { return !q.MayReach(s.world, goal) })
	if len(in.ends) == 0 {
		return nil
	}
	out.aimed.Aim(in.ends)
	in.aimed.Aim(out.ends)
	for d := range backward + 1 {
		if err := s.floodEnds(d); err != nil {
			return err
		}
	}
	if err := s.chooseBounds(q); err != nil {
		return err
	}
	if exit := out.patches[0].ends[backward]; exit != nil {
		s.meet(exit.costs[s.cellInPatch(q.Start)], meeting{inPatch: true})
	}
	for d := range backward + 1 {
		for _, v := range s.sides[d].patches {
			s.leaveFlood(d, v, v.ends[d], label{visit: v.number, fromEnd: true})
		}
	}
	return nil
}

func (d *side) begin(ends ...grid.Cell) {
	d.frontier.Reset(bucket.UnitRise, 0)
	d.least, d.expanded, d.ends, d.patches = 0, 0, append(d.ends[:0], ends...), d.patches[:0]
}

// floodEnds finds the costs between a side's ends and the borders around them.
func (s *Searcher) floodEnds(d direction) error {
	for _, end := range s.sides[d].ends {
		v := s.visit(s.tileOf(end))
		if v.ends[d] == nil {
			v.ends[d], s.sides[d].patches = s.newFlood(d, v.at), append(s.sides[d].patches, v)
		}
		s.runFlood(v.ends[d], s.cellInPatch(end), 0)
		v.ends[d].cells[s.cellInPatch(end)].arrival = noArrival
		if err := s.account.Cover(s.bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Searcher) newFlood(d direction, t tileAt) *flood {
	f := reuse(&s.floods)
	f.load(&s.layout, s.worlds[d], t)
	return f
}

func (s *Searcher) runFlood(f *flood, from int, cost float64) (expanded int) {
	expanded = f.run(s.finder.frontier, from, cost, toBorder)
	s.found.Expanded += expanded
	s.effort += floodCellEffort * expanded
	return expanded
}

// Advance implements engine.Searcher. No path is left that costs less than the two sides'
// least keys together.
func (s *Searcher) Advance() (done bool, err error) {
	out, in := &s.sides[forward], &s.sides[backward]
	for s.effort = 0; out.least+in.least <= s.limit*s.bucketsPerCost; {
		d := forward
		if in.expanded < out.expanded {
			d = backward
		}
		if !s.expandSome(d) {
			break
		}
		if s.effort > 1<<20 {
			return false, s.account.Cover(s.bytes())
		}
	}
	if s.best.found {
		s.found.Found, s.found.Legs = true, s.path()
	}
	return true, s.account.Cover(s.bytes())
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route { return s.found }

// meet notes a path. Any that is to beat it must do so by more than rounding, or a search of
// open ground would try all that tie.
func (s *Searcher) meet(cost float64, at meeting) {
	if cost < s.limit {
		s.limit, s.best, s.best.found = cost, at, true
		if !s.world.Whole {
			s.limit *= 1 - 0x1p-34
		}
	}
}
