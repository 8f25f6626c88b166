// Package unitcost is A* for fewest moves: leapers such as knights, where every move
// costs the same, needs nothing clear, and turns freely.
//
// Its estimate is a whole number of moves that changes by at most one with each
// move, so a state's key is its parent's plus 0, 1 or 2, and three stacks keep exact
// order (Dial, 1969). The first time that a cell is popped is then its cheapest, so no costs are
// stored: one bit says whether a cell is open and still to be visited.
package unitcost

import (
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Supports is what the engine is exact under.
const Supports = grid.FourWay | grid.OtherMoves | grid.FarMoves | grid.VastPrices | grid.FreeTurns | grid.Bodied

const maxMoveCount = grid.FewMoves

// A Searcher is an engine.Searcher.
type Searcher struct {
	world *grid.World
	meter work.Account
	hull  hull
	// fresh has a bit for each open cell not yet visited. Its margin of zeros
	// catches the moves that leave the grid.
	fresh          []uint64
	stride, origin int

	target   grid.Cell
	bound    bound
	maxMoves int
	// glanced counts the expansions of searches that were given up.
	glanced int
	// steps is backward if sign is -1, and otherwise forward.
	sign                     int
	steps, forward, backward *steps
	// waiting[i] has the key moves+i. When all are empty, moves is math.MaxInt.
	waiting [3][]visit
	moves   int
	arrived bool
	// visited lists the expansions in order, so each parent is before its child.
	visited []visit
	legs    []route.Leg
}

type visit struct {
	row, col uint16
	// estimateAndMove is the estimate × maxMoveCount plus the move that arrived.
	estimateAndMove uint32
}

func (v visit) cell() grid.Cell { return grid.Cell{Row: int(v.row), Col: int(v.col)} }

// NewSearcher copies the walls of a world that the engine Supports. Close it when done.
func NewSearcher(meter work.Meter, w *grid.World) (*Searcher, error) {
	s := &Searcher{world: w, meter: work.Account{Meter: meter}, hull: newHull(w.Moves)}
	margin := 0
	for _, m := range w.Moves {
		margin = max(margin, m.Reach())
	}
	// An odd number of words a row spreads a column over the cache.
	rowWords := (w.Width+margin+63)/64 | 1
	s.stride, s.origin = 64*rowWords, 64*rowWords*(margin+1)
	s.forward, s.backward = newSteps(w, 1, s.stride), newSteps(w, -1, s.stride)
	words := rowWords * (w.Height + 2*margin + 1)
	if err := s.meter.Reserve(8 * int64(words)); err != nil {
		return nil, err
	}
	s.fresh = make([]uint64, words)
	for row, open := range w.OpenCells {
		copy(s.fresh[s.origin/64+row*rowWords:], open)
	}
	return s, nil
}

// Close gives back the searcher's memory.
func (s *Searcher) Close() { s.meter.Close() }

func (s *Searcher) bit(v visit) uint { return uint(s.origin + int(v.row)*s.stride + int(v.col)) }

func (s *Searcher) bytes() int64 {
	return int64(8*(cap(s.visited)+cap(s.waiting[0])+cap(s.waiting[1])+cap(s.waiting[2])) + route.LegBytes*cap(s.legs))
}

// Begin implements engine.Searcher.
func (s *Searcher) Begin(q *route.Query) error {
	start, goal := q.Start, q.Goals[0]
	s.glanced, s.maxMoves, s.legs = 0, -1, s.legs[:0]
	if !q.MayReach(s.world, goal) {
		s.begin(start, goal, 1)
		return nil
	}
	// The slack covers rounding; the caller prices the path exactly.
	s.maxMoves = int(min(q.Limit(s.world)*(1+1e-9)/(s.world.MovePrice(0)*s.world.Lightest), 1<<30))
	// A detour is cheap to find beside the cell that a search leaves, but beside the
	// one it heads for, only after every straighter path has failed. So take a glance
	// from each end, and search from the one that is more hemmed in.
	const glance = 64
	s.bound = s.hull.facing(start.To(goal))
	s.begin(goal, start, -1)
	s.advance(glance, math.MaxInt)
	backwardMoves := s.moves
	s.glanced = len(s.visited)
	s.begin(start, goal, 1)
	s.advance(glance, math.MaxInt)
	if backwardMoves > s.moves {
		s.glanced += len(s.visited)
		s.begin(goal, start, -1)
	}
	return nil
}

// Advance implements engine.Searcher.
func (s *Searcher) Advance() (done bool, err error) {
	const expansionsPerAdvance = 1 << 14
	done = !s.advance(expansionsPerAdvance, s.maxMoves)
	if s.arrived {
		s.walkBack()
	}
	return done, s.meter.Cover(s.bytes())
}

// Route implements engine.Searcher.
func (s *Searcher) Route() route.Route {
	return route.Route{Found: s.arrived, Legs: s.legs, Expanded: s.glanced + len(s.visited)}
}

// begin starts a search, with the moves reversed if sign is -1.
func (s *Searcher) begin(from, to grid.Cell, sign int) {
	for _, v := range s.visited {
		bit := s.bit(v)
		s.fresh[bit/64] |= 1 << (bit % 64)
	}
	if s.steps = s.forward; sign < 0 {
		s.steps = s.backward
	}
	s.target, s.sign, s.moves, s.arrived = to, sign, s.bound.moves(from.To(to)), false
	first := visit{uint16(from.Row), uint16(from.Col), uint32(s.moves * maxMoveCount)}
	s.visited, s.waiting = s.visited[:0], [3][]visit{append(s.waiting[0][:0], first), s.waiting[1][:0], s.waiting[2][:0]}
}

// advance expands up to n cells whose key is within maxMoves, and reports whether
// the search goes on.
func (s *Searcher) advance(n, maxMoves int) bool {
	for !s.arrived && s.moves <= maxMoves {
		if n == 0 {
			return true
		}
		tied := s.waiting[0]
		if len(tied) == 0 {
			if len(s.waiting[1])+len(s.waiting[2]) == 0 {
				s.moves = math.MaxInt
				break
			}
			s.waiting, s.moves = [3][]visit{s.waiting[1], s.waiting[2], tied}, s.moves+1
			continue
		}
		v := tied[len(tied)-1]
		s.waiting[0] = s.waiting[0][:len(tied)-1]
		bit := s.bit(v)
		if s.fresh[bit/64]&(1<<(bit%64)) == 0 {
			continue
		}
		s.fresh[bit/64] &^= 1 << (bit % 64)
		s.visited, n = append(s.visited, v), n-1
		s.arrived = v.cell() == s.target
		onward := s.steps[v.estimateAndMove%maxMoveCount]
		if len(s.visited) == 1 {
			onward = s.steps[fromOrigin]
		}
		s.expand(v, onward, s.freshAround(bit, onward))
	}
	return false
}

// freshAround returns the set of those steps that lead from a bit to a fresh cell.
func (s *Searcher) freshAround(bit uint, onward []step) (moves uint64) {
	fresh := s.fresh
	for i := len(onward) - 1; i >= 0; i-- {
		next := bit + onward[i].bits
		moves = moves<<1 | fresh[next/64]>>(next%64)&1
	}
	return moves
}

func (s *Searcher) expand(v visit, onward []step, moves uint64) {
	nearest := math.MaxInt
	for ; moves != 0; moves &= moves - 1 {
		step := &onward[bits.TrailingZeros64(moves)]
		next := v.cell().Plus(step.Offset)
		rest := next.To(s.target)
		estimate := s.bound.moves(rest)
		rise := 1 + estimate - int(v.estimateAndMove/maxMoveCount)
		s.waiting[rise] = append(s.waiting[rise], visit{uint16(next.Row), uint16(next.Col), uint32(estimate*maxMoveCount) + step.move})
		if rise != 0 {
			continue
		}
		// Of equally good moves, try first the one nearest the target as the crow
		// flies. It keeps the most ways open for getting round the walls to come.
		if tied, gap := s.waiting[0], rest.Dot(rest); gap < nearest {
			nearest = gap
		} else {
			tied[len(tied)-1], tied[len(tied)-2] = tied[len(tied)-2], tied[len(tied)-1]
		}
	}
}

// walkBack sets s.legs to the path of a search that has arrived, from the query's start.
func (s *Searcher) walkBack() {
	s.legs = s.legs[:0]
	for i, at := len(s.visited)-1, s.target; i > 0; i-- {
		if v := s.visited[i]; v.cell() == at {
			m := v.estimateAndMove % maxMoveCount
			s.legs, at = route.AppendLeg(s.legs, s.world.Moves[m].Offset, 1), at.Plus(s.world.Moves[m].Times(-s.sign))
		}
	}
	if s.sign > 0 {
		slices.Reverse(s.legs)
	}
}
