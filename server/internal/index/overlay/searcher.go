package overlay

import (
	"math"
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A Searcher is an engine.Searcher: A* from both ends over the nodes of an Overlay. Each
// side orders them by the average of the two estimates (Ikeda and others, A Fast Algorithm for
// Finding Better Routes by AI Search Techniques, 1994), which halves the work of a one-way search.
// Most of what is left would go on paths that tie with the best. The bounds are exact enough to
// see such ties, and the search follows one of them depth first.
type Searcher struct {
	*Overlay
	stateTable
	repairer
	account work.Account
	finder  arcFinder
	sides   [2]side
	// turn is the side that expands next, and running says that both have a node to.
	turn    direction
	running bool

	bounds, candidates []bound
	terms              []term
	// onOpenGround says that the estimate of a search with no index is worth adding.
	onOpenGround bool

	// limit is what a path must cost less than to be of use.
	limit float64
	best  meeting
	// Where sums round, a cost must fall by the factor leastGain to count as less, and keys
	// within slack may tie.
	leastGain, slack float64

	effort int
	found  route.Route
	legs   []route.Leg
	runs   []byte
	arcs   []arc
	beyond []uint32
}

// A side is the search from the start, or that from the goals.
type side struct {
	frontier *bucket.Queue
	// No key on the frontier is below least.
	least float64
	// Most nodes that are reached are never expanded, so those with keys beyond a horizon wait
	// outside the frontier. reach is how far it last moved, as a share of the least key.
	horizon, reach float64
	// taken is the node that is next to be expanded.
	taken     uint32
	crossings []crossing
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
		s = &Searcher{sides: [2]side{{frontier: bucket.NewQueue()}, {frontier: bucket.NewQueue()}}}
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
	return int64(unsafe.Sizeof(*s)) + s.finder.bytes() + s.stateTable.bytes() + queues + route.LegBytes*int64(cap(s.legs))
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	s.start(q.Limit(s.world))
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
		s.meet(exit.Cost(s.spotOf(q.Start)), meeting{inPatch: true})
	}
	s.leaveEnds(forward)
	s.leaveEnds(backward)
	s.running = s.takeNext(forward) && s.takeNext(backward)
	return nil
}

// start forgets the last search.
func (s *Searcher) start(limit float64) {
	s.reset(&s.layout)
	s.found, s.best, s.limit = route.Route{}, meeting{}, math.Nextafter(limit, math.Inf(1))
	s.bounds, s.terms, s.onOpenGround = s.bounds[:0], s.terms[:0], false
	s.leastGain, s.slack, s.turn, s.running = 1, 0, forward, false
	if !s.world.Whole {
		s.leastGain, s.slack = 1+0x1p-46, s.world.LeastPrice/1024
	}
}

func (d *side) begin(ends ...grid.Cell) {
	d.frontier.Reset(1, 0)
	d.horizon, d.reach, d.ends, d.patches = -1, 0, append(d.ends[:0], ends...), d.patches[:0]
}

// floodEnds finds the costs between a side's ends and the borders around them.
func (s *Searcher) floodEnds(d direction) error {
	for _, end := range s.sides[d].ends {
		v := s.visit(s.tileOf(end))
		if v.ends[d] == nil {
			v.ends[d], s.sides[d].patches = s.newFlood(d, v.at), append(s.sides[d].patches, v)
		}
		s.runFlood(v.ends[d], s.spotOf(end), 0)
		if err := s.account.Cover(s.bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Searcher) leaveEnds(d direction) {
	for _, v := range s.sides[d].patches {
		s.leaveFlood(d, v, v.ends[d], 0, newLabel(v, 0)|fromEnd)
	}
}

func (s *Searcher) newFlood(d direction, t tileAt) *flood {
	f := reuse(&s.floods)
	f.load(&s.layout, s.worlds[d], t)
	s.floodBytes += f.bytes()
	return f
}

// runFlood counts each row that it sweeps as an expansion, which takes about as long.
func (s *Searcher) runFlood(f *flood, from sweep.Spot, cost float64) (rows int) {
	rows = f.run(from, cost)
	s.found.Expanded += rows
	s.effort += rowEffort * rows
	return rows
}

// Advance implements engine.Searcher. No path is left that costs less than the two sides'
// least keys together.
func (s *Searcher) Advance() (done bool, err error) {
	out, in := &s.sides[forward], &s.sides[backward]
	for s.effort = 0; s.running && out.least+in.least < s.limit; {
		s.expandTaken(s.turn)
		s.running, s.turn = s.takeNext(s.turn), s.turn^1
		if s.effort > mostEffort {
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
