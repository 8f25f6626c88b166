// Package sweep is A* over tiles and not cells (Yap, Burch, Holte and Schaeffer, Block A*, 2011),
// for ground whose weights leave a search by cells little to pass over.
//
// To expand a tile is to flood it from the cells that have got cheaper, by vectors (Jeong and
// Whitaker, A Fast Iterative Method for Eikonal Equations, 2008). Whatever that makes cheaper on
// its borders, past a seam or along a link seeds the next tiles. It is exact because a tile is
// flooded again whenever one of its cells gets cheaper, until no seed could lead to a better path.
package sweep

import (
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/heuristic"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// FloodSupports is what a Flood is exact under.
const FloodSupports = grid.FourWay | grid.EightWay | grid.OtherMoves | grid.CutCorners | grid.UnequalMoves | grid.ClearOffsets |
	grid.FreeSteps | grid.Weighted | grid.Bodied | grid.Occupied | grid.FreeTurns |
	grid.Hexagonal | grid.Restricted | grid.ClimbCosts | grid.MeanCharged

// Supports is what a Searcher is exact under.
const Supports = FloodSupports | grid.VastPrices | grid.Wrapped | grid.Linked | grid.ManyGoals

// A Searcher is an engine.Searcher and an engine.Surveyor, and holds its own last Field.
type Searcher struct {
	// Guide, if set, adds to the estimate.
	Guide engine.Guide
	// Helpers, if set, share a long search.
	Helpers *work.Helpers

	tileTable
	frontier         *bucket.Queue
	aimed, estimator heuristic.Heuristic
	// limit is what a path must cost less than to be of use.
	limit float64
	// jumps has the last link or move across a seam that made a cell cheaper, numbered with the
	// links after the moves.
	jumps  map[grid.Cell]int
	single flooding
	round  []flooding
	// rowsAlone is how many a search sweeps before it calls on helpers.
	rowsAlone int
	// waiting counts the tiles on the frontier.
	waiting int

	goals []grid.Cell
	// everyGoal goes on until all goals are reached, and not just the cheapest.
	everyGoal bool
	found     route.Route
}

// NewSearcher returns a searcher for one goroutine, given the world's heuristic. Close it when done.
func NewSearcher(meter work.Meter, w *grid.World, h heuristic.Heuristic) *Searcher {
	return newSearcher(meter, w, h, usualSpan)
}

func newSearcher(meter work.Meter, w *grid.World, h heuristic.Heuristic, span int) *Searcher {
	s := &Searcher{frontier: bucket.NewQueue(), aimed: h, jumps: map[grid.Cell]int{}, rowsAlone: usualRowsAlone}
	s.tiling, s.account = newTiling(w, span), work.Account{Meter: meter}
	s.pages = make([][]entry, s.rows*s.cols>>pageShift+1)
	return s
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() {
	s.close()
	s.frontier.Recycle()
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	s.begin(q, false)
	if len(s.goals) > 0 {
		s.seed(q.Start, 0)
	}
	return s.err
}

// begin sets up a search that has no origins yet.
func (s *Searcher) begin(q *route.Query, everyGoal bool) {
	w := s.world
	s.forgetVisits()
	clear(s.jumps)
	s.waiting = 0
	s.found, s.everyGoal, s.limit = route.Route{Legs: s.found.Legs[:0]}, everyGoal, math.Nextafter(q.Limit(w), math.Inf(1))
	s.goals = slices.DeleteFunc(append(s.goals[:0], q.Goals...), func(goal grid.Cell) bool { return !q.MayReach(w, goal) })
	s.estimator = heuristic.Heuristic{}
	if len(s.goals) > 0 {
		s.aimed.Aim(s.goals)
		s.estimator = s.aimed
	}
	for _, goal := range s.goals {
		if tile, at := s.owner(goal); !everyGoal && s.err == nil {
			s.visit(tile).goals = append(s.visit(tile).goals, at)
		}
	}
	s.frontier.Reset(2*float64(s.span)*w.MovePrice(len(w.Moves)-1)*w.Heaviest, w.LeastPrice/1024)
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	const rowsPerAdvance = 1 << 12
	for stop := s.found.Expanded + rowsPerAdvance; s.found.Expanded < stop && s.err == nil; {
		switch v := s.pop(); {
		case v == nil:
			return true, nil
		case s.Helpers != nil && s.found.Expanded >= s.rowsAlone && s.waiting >= 4*waitingPerTileInRound:
			s.expandRound(v)
		default:
			s.open(&s.single, v)
			s.flood(&s.single)
			s.spread(&s.single)
		}
	}
	if s.err == nil {
		s.err = s.account.Cover(s.frontier.Bytes() + 32*int64(len(s.jumps)))
	}
	return false, s.err
}

// Route implements engine.Searcher. It counts each row that is swept as an expansion, which takes
// about as long.
func (s *Searcher) Route() route.Route { return s.found }

// pop returns the tile with the least key, or nil if none is of use.
func (s *Searcher) pop() *visit {
	for s.frontier.Ready() {
		key, tile := s.frontier.Pop()
		if v := s.visited(int(tile)); key == v.key && key < s.limit {
			return v
		}
	}
	return nil
}

// A flooding is one expansion of a tile, in three parts. The second touches nothing of another
// tile's, so many of those can be made at once.
type flooding struct {
	*visit
	patch *loaded
	// seeds is kept only where there are links.
	seeds, lowered Lowered
	rows           int
}

func (s *Searcher) open(f *flooding, v *visit) {
	f.visit, f.patch, v.key, s.waiting = v, s.claimPatch(v.tile), math.Inf(1), s.waiting-1
	for row := 0; row < s.span && len(s.world.Links) > 0; row++ {
		f.seeds[row] = v.due[row][down]
	}
}

func (s *Searcher) flood(f *flooding) {
	if !f.patch.isLoaded {
		f.patch.Load(s.world, f.origin, s.span)
	}
	f.patch.isLoaded, f.lowered = true, Lowered{}
	f.rows = f.Run(&f.patch.Patch, &f.lowered)
}

func (s *Searcher) spread(f *flooding) {
	s.releasePatch(f.patch)
	s.found.Expanded += 1 + f.rows
	for _, goal := range f.goals {
		if cost := f.Cost(goal); cost < s.limit {
			s.arrive(f.cell(goal), cost)
		}
	}
	s.passOn(f.visit, &f.lowered)
	for row := 0; row < s.span && len(s.world.Links) > 0; row++ {
		s.takeLinks(f.visit, row, f.seeds[row]|f.lowered[row])
	}
}

func (v *visit) cell(at Spot) grid.Cell {
	return v.origin.Plus(grid.Offset{DRow: int(at.Row), DCol: int(at.Col)})
}

// arrive keeps the path to a goal. Any that is to beat it must do so by more than rounding, or a
// search of open ground would try all that tie.
func (s *Searcher) arrive(goal grid.Cell, cost float64) {
	s.found.Found, s.found.Legs, s.limit = true, s.pathTo(s.found.Legs[:0], goal), cost
	if !s.world.Whole {
		s.limit *= 1 - 0x1p-34
	}
}
