package sweep

import (
	"math"
	"math/bits"

	"example.com/gridpath/server/internal/grid"
)

// passOn gives the cells that a run has made cheaper to the other patches that have them.
func (s *Searcher) passOn(v *visit, lowered *Lowered) {
	w := s.world
	onGrid := colsBelow(w.Width-v.origin.Col) &^ colsBelow(-v.origin.Col)
	for row, cells := range lowered[:s.span] {
		pastSeam := cells &^ onGrid
		if uint(v.origin.Row+row) >= uint(w.Height) {
			pastSeam = cells
		}
		for rest := pastSeam; rest != 0; rest &= rest - 1 {
			at := Spot{uint8(row), uint8(bits.TrailingZeros64(rest))}
			s.jump(w.Wrap(v.cell(at)), v.Cost(at), v.Arrival(at))
		}
		if cells &^= pastSeam; cells == 0 {
			continue
		}
		s.shareRow(v, row, cells, 0)
		if row < s.band && v.tile >= s.cols {
			s.shareRow(v, row, cells, -1)
		} else if row >= s.side {
			s.shareRow(v, row, cells, 1)
		}
	}
}

func colsBelow(col int) uint64 { return 1<<min(max(col, 0), 63) - 1 }

// shareRow is passOn for the patches in one row of tiles, so many below a visit's own.
func (s *Searcher) shareRow(v *visit, row int, cells uint64, down int) {
	if left := cells & colsBelow(s.band); left != 0 && v.origin.Col > s.first.Col {
		s.share(v, row, left, grid.Offset{DRow: down, DCol: -1})
	}
	if right := cells &^ colsBelow(s.side); right != 0 {
		s.share(v, row, right, grid.Offset{DRow: down, DCol: 1})
	}
	if down != 0 {
		s.share(v, row, cells, grid.Offset{DRow: down})
	}
}

// share seeds the patch so many tiles away, unless no path of use could pass through the cells.
func (s *Searcher) share(v *visit, row int, cells uint64, away grid.Offset) {
	costs, key := v.Row(row), math.Inf(1)
	for rest := cells; rest != 0; rest &= rest - 1 {
		col := bits.TrailingZeros64(rest)
		own := costs[col]
		if len(s.goals) > 0 { // A field has no estimate, and is spared the call.
			own = s.key(grid.Cell{Row: v.origin.Row + row, Col: v.origin.Col + col}, own)
		}
		if own < key {
			key = own
		}
	}
	if key < s.limit {
		next := s.visit(v.tile + away.DRow*s.cols + away.DCol)
		if next.seedRow(row-away.DRow*s.side, costs, cells, -away.DCol*s.side) {
			s.enqueue(next, key)
		}
	}
}

func (s *Searcher) key(c grid.Cell, cost float64) float64 {
	if s.Guide != nil {
		return cost + max(s.estimator.Estimate(c.Row, c.Col), s.Guide.Estimate(c))
	}
	return cost + s.estimator.Estimate(c.Row, c.Col)
}

func (s *Searcher) enqueue(v *visit, key float64) {
	if key < v.key {
		if !grid.IsFinite(v.key) {
			s.waiting++
		}
		v.key = key
		s.frontier.Push(key, uint32(v.tile))
	}
}

func (s *Searcher) takeLinks(v *visit, row int, cells uint64) {
	if cells == 0 {
		return
	}
	for _, link := range s.world.LinksFrom(v.origin.Plus(grid.Offset{DRow: row}), s.span) {
		l := &s.world.Links[link]
		if col := l.From.Col - v.origin.Col; cells>>col&1 != 0 {
			s.jump(l.To, v.Row(row)[col]+s.world.LinkPrice(int(link)), len(s.world.Moves)+int(link))
		}
	}
}

func (s *Searcher) jump(to grid.Cell, cost float64, arrival int) {
	if known, _ := s.cheapestCopy(to); cost < known && s.seed(to, cost) {
		s.jumps[to] = arrival
	}
}

// seed gives a cell a cost in each patch that has it, unless no path of use could pass through it.
func (s *Searcher) seed(c grid.Cell, cost float64) (isOfUse bool) {
	key := s.key(c, cost)
	if key >= s.limit {
		return false
	}
	for tile, at := range s.copies(c) {
		if v := s.visit(tile); v.Seed(at, cost) {
			s.enqueue(v, key)
		}
	}
	return true
}
