// Package leap is A* for fewest moves: leapers such as knights, where every move
// costs the same, needs nothing clear, and turns freely.
//
// Its estimate is a whole number of moves that changes by at most one with each
// move, so a state's key is its parent's plus 0, 1 or 2, and three stacks keep exact
// order. The first time that a cell is popped is then its cheapest, so no costs are
// stored: one bit says whether a cell is open and still to be visited.
package leap

import (
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

// Name is the engine's name in results.
const Name = "leaper"

const maxMoves = 32

// Accepts reports whether the engine applies to a world.
func Accepts(w *grid.World) bool {
	unlike := func(m grid.Move) bool { return m.Needed > 0 || m.Cost != w.Moves[0].Cost }
	return w.Uniform() && !w.Turns.Matter() && len(w.Moves) <= maxMoves && !slices.ContainsFunc(w.Moves, unlike)
}

// A Searcher runs one search after another, for one goroutine.
type Searcher struct {
	world *grid.World
	meter work.Account
	hull  hull
	// fresh has a bit for each open cell not yet visited. Its margin of zeros
	// catches the moves that leave the grid.
	fresh          []uint64
	stride, origin int
	bitSteps       []int
	waiting        [3][]visit
	// visited lists the expansions in order, so each parent is before its child.
	visited []visit
	legs    []search.Leg
}

type visit struct {
	row, col uint16
	// estimateAndMove is the estimate × maxMoves plus the move that arrived.
	estimateAndMove uint32
}

func (v visit) cell() grid.Cell { return grid.Cell{Row: int(v.row), Col: int(v.col)} }

// NewSearcher copies the walls of a world that Accepts allows. Close it when done.
func NewSearcher(meter work.Meter, w *grid.World) (*Searcher, error) {
	s := &Searcher{world: w, meter: work.Account{Meter: meter}, hull: newHull(w.Moves)}
	margin := 0
	for _, m := range w.Moves {
		margin = max(margin, m.Reach())
	}
	// An odd number of words a row spreads a column over the cache.
	rowWords := (w.Width+margin+63)/64 | 1
	s.stride, s.origin = 64*rowWords, 64*rowWords*(margin+1)
	words := rowWords * (w.Height + 2*margin + 1)
	if err := s.meter.Reserve(8 * int64(words)); err != nil {
		return nil, err
	}
	s.fresh = make([]uint64, words)
	for row, open := range w.OpenCells {
		copy(s.fresh[s.origin/64+row*rowWords:], open)
	}
	for _, m := range w.Moves {
		s.bitSteps = append(s.bitSteps, m.DRow*s.stride+m.DCol)
	}
	return s, nil
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() { s.meter.Close() }

func (s *Searcher) bit(v visit) uint { return uint(s.origin + int(v.row)*s.stride + int(v.col)) }

func (s *Searcher) bytes() int64 {
	return int64(8*(cap(s.visited)+cap(s.waiting[0])+cap(s.waiting[1])+cap(s.waiting[2])) + search.LegBytes*cap(s.legs))
}

// Route finds a cheapest path between two open cells, unless it costs more than
// limit. The route is valid until the next search.
func (s *Searcher) Route(start, goal grid.Cell, limit float64) (search.Route, error) {
	s.reset()
	bound := s.hull.facing(start.To(goal))
	moves := bound.moves(start.To(goal))
	s.waiting[0] = append(s.waiting[0], visit{uint16(start.Row), uint16(start.Col), uint32(moves * maxMoves)})
	price := s.world.MovePrice(0) * s.world.Lightest
	for float64(moves)*price <= limit && len(s.waiting[0])+len(s.waiting[1])+len(s.waiting[2]) > 0 {
		if len(s.waiting[0]) == 0 {
			s.waiting, moves = [3][]visit{s.waiting[1], s.waiting[2], s.waiting[0]}, moves+1
			continue
		}
		const perCheck = 1 << 14
		if s.advance(perCheck-len(s.visited)%perCheck, goal, &bound) {
			return search.Route{Found: true, Legs: s.walkBack(start), Expanded: len(s.visited)}, s.meter.Cover(s.bytes())
		}
		if len(s.visited)%perCheck == 0 {
			if err := s.meter.Checkpoint(s.bytes()); err != nil {
				return search.Route{}, err
			}
		}
	}
	return search.Route{Expanded: len(s.visited)}, s.meter.Cover(s.bytes())
}

func (s *Searcher) reset() {
	for _, v := range s.visited {
		bit := s.bit(v)
		s.fresh[bit/64] |= 1 << (bit % 64)
	}
	s.visited = s.visited[:0]
	for i := range s.waiting {
		s.waiting[i] = s.waiting[i][:0]
	}
}

// advance expands up to n cells with the least key, and reports whether the last
// was the goal.
func (s *Searcher) advance(n int, goal grid.Cell, bound *bound) bool {
	fresh := s.fresh
	for n > 0 && len(s.waiting[0]) > 0 {
		v := s.waiting[0][len(s.waiting[0])-1]
		s.waiting[0] = s.waiting[0][:len(s.waiting[0])-1]
		bit := s.bit(v)
		if fresh[bit/64]>>(bit%64)&1 == 0 {
			continue
		}
		fresh[bit/64] &^= 1 << (bit % 64)
		s.visited, n = append(s.visited, v), n-1
		if v.cell() == goal {
			return true
		}
		var worthTrying uint64
		for m, step := range s.bitSteps {
			next := bit + uint(step)
			worthTrying |= fresh[next/64] >> (next % 64) & 1 << (m % maxMoves)
		}
		for ; worthTrying != 0; worthTrying &= worthTrying - 1 {
			m := bits.TrailingZeros64(worthTrying)
			next := v.cell().Plus(s.world.Moves[m].Offset)
			estimate := bound.moves(next.To(goal))
			stack := &s.waiting[1+estimate-int(v.estimateAndMove/maxMoves)]
			*stack = append(*stack, visit{uint16(next.Row), uint16(next.Col), uint32(estimate*maxMoves + m)})
		}
	}
	return false
}

// walkBack returns the path to the last cell visited.
func (s *Searcher) walkBack(start grid.Cell) []search.Leg {
	s.legs = s.legs[:0]
	at := s.visited[len(s.visited)-1].cell()
	for i := len(s.visited) - 1; at != start; i-- {
		if v := s.visited[i]; v.cell() == at {
			move := s.world.Moves[v.estimateAndMove%maxMoves].Offset
			s.legs, at = search.AppendLeg(s.legs, move, 1), at.Plus(move.Times(-1))
		}
	}
	slices.Reverse(s.legs)
	return s.legs
}
