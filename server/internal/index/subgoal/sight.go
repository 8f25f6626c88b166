package subgoal

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/work"
)

// Links implements ch.Graph. It looks along the row and the column, and
// does so again from each cell of each diagonal, never further than from the cell
// before: what stopped one look lies on a walk to everything beyond it.
func (g *Graph) Links(links []ch.Link, node int32) []ch.Link {
	from := g.Cell(node)
	note := func(stop grid.Cell) {
		if g.world.Open(stop) {
			links = append(links, ch.Link{Node: g.subgoals.Of(stop), Cost: g.price(from, stop)})
		}
	}
	look := func(at grid.Cell, straight, limit int) int {
		passed := g.plain.look(at, straights[straight], limit)
		if passed < limit {
			note(at.Plus(straights[straight].Times(passed + 1)))
		}
		return passed
	}
	var room [len(straights)]int
	for i := range straights {
		room[i] = look(from, i, max(g.world.Width, g.world.Height))
	}
	for _, d := range diagonals {
		inRow, inCol := sidesOf(d)
		for at, cols, rows := from, room[inRow], room[inCol]; g.mayStep(at, d); {
			at = at.Plus(d)
			if !g.plain.byRow.Has(at) {
				note(at)
				break
			}
			cols, rows = look(at, inRow, cols), look(at, inCol, rows)
		}
	}
	return links
}

// lanes mark the cells that a look passes. In byCol, rows and columns are exchanged.
type lanes struct{ byRow, byCol grid.Bitmap }

func newLanes(meter work.Meter, byRow grid.Bitmap, width int) (lanes, error) {
	byCol, err := grid.NewBitmap(meter, len(byRow), width)
	pace := work.Pace(meter)
	for row := 0; row < len(byRow) && err == nil; row++ {
		for i, word := range byRow[row] {
			for ; word != 0; word &= word - 1 {
				byCol[64*i+bits.TrailingZeros64(word)][row>>6] |= 1 << (row & 63)
			}
		}
		err = pace.Spend(4 * width)
	}
	return lanes{byRow, byCol}, err
}

// look returns how many cells a look in a straight direction passes, at most limit.
func (l *lanes) look(from grid.Cell, d grid.Offset, limit int) int {
	if d.DRow == 0 {
		return onesBeside(l.byRow[from.Row], from.Col, d.DCol, limit)
	}
	return onesBeside(l.byCol[from.Col], from.Row, d.DRow, limit)
}

// onesBeside counts the set bits that follow a position, upwards if step is 1 and
// downwards if it is -1, as far as limit.
func onesBeside(words []uint64, from, step, limit int) int {
	at := from + step
	i := at >> 6
	if uint(i) >= uint(len(words)) {
		return 0
	}
	if step > 0 {
		zeros := ^words[i] >> (at & 63) << (at & 63)
		for zeros == 0 && i+1 < len(words) && 64*i < at+limit {
			i++
			zeros = ^words[i]
		}
		return min(64*i+bits.TrailingZeros64(zeros)-at, limit)
	}
	zeros := ^words[i] << (^at & 63) >> (^at & 63)
	for zeros == 0 && i > 0 && 64*i > at-limit {
		i--
		zeros = ^words[i]
	}
	return min(at+1-64*i-bits.Len64(zeros), limit)
}
