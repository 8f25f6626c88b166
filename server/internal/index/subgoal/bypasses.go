package subgoal

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/work"
)

// bypasses does what Bypass does, for many goals at once. One cell can walk to another diagonals
// first just if the open diagonals through the one meet the open row or column through the other.
// So those lines are measured once for each cell, and not for each pair.
type bypasses struct {
	*Graph
	goals []cross
	// slants has the goals' diagonals that fall to the right, and those that rise, each in order.
	slants [2][]slant
}

// A cross is the open row and column through a cell, which a wall lacks.
type cross struct {
	at grid.Cell
	grid.Rect
}

// A slant is the part of a diagonal that a goal can walk along. Its line is the column where
// the diagonal would meet row 0.
type slant struct{ line, top, bottom, goal, goalRow int32 }

// slopes has the columns that each kind of slant moves by in a row.
var slopes = [2]int{1, -1}

// NewBypasses implements ch.Network.
func (g *Graph) NewBypasses(meter work.Meter, goals []grid.Cell) (ch.Bypasses, error) {
	const goalBytes = 48 + 2*20
	if err := meter.Reserve(goalBytes * int64(len(goals))); err != nil {
		return nil, err
	}
	b := &bypasses{g, make([]cross, len(goals)), [2][]slant{make([]slant, 0, len(goals)), make([]slant, 0, len(goals))}}
	pace := work.Pace(meter)
	for i, goal := range goals {
		if !g.world.Open(goal) {
			continue
		}
		b.goals[i] = g.crossAt(goal)
		for kind, slope := range slopes {
			down := grid.Offset{DRow: 1, DCol: slope}
			above, below := g.walkable(goal, down.Times(-1), math.MaxInt), g.walkable(goal, down, math.MaxInt)
			b.slants[kind] = append(b.slants[kind], slant{int32(goal.Col - slope*goal.Row), int32(goal.Row - above), int32(goal.Row + below), int32(i), int32(goal.Row)})
			if err := pace.Spend(256 + 8*(above+below)); err != nil {
				return nil, err
			}
		}
	}
	for _, slants := range b.slants {
		slices.SortFunc(slants, func(a, b slant) int { return cmp.Compare(a.line, b.line) })
	}
	return b, nil
}

func (g *Graph) crossAt(c grid.Cell) cross {
	look := func(rows, cols int) int {
		return g.table.Open().Look(c, grid.Offset{DRow: rows, DCol: cols}, math.MaxInt32)
	}
	return cross{c, grid.Rect{Top: c.Row - look(-1, 0), Left: c.Col - look(0, -1), Bottom: c.Row + look(1, 0) + 1, Right: c.Col + look(0, 1) + 1}}
}

// walkable returns how many steps a diagonal has from an open cell, at most limit.
func (g *Graph) walkable(from grid.Cell, diagonal grid.Offset, limit int) (steps int) {
	// Each row is read once, as three cells: a step needs two in the row that it leaves, and two in the next.
	open, leaving, entering := g.world.OpenCells, uint64(0b110), uint64(0b011)
	if diagonal.DCol < 0 {
		leaving, entering = entering, leaving
	}
	at := from.Plus(grid.Offset{DCol: -1})
	for row := open.Word(at); steps < limit && row&leaving == leaving; steps++ {
		at = at.Plus(diagonal)
		if row = open.Word(at); row&entering != entering {
			break
		}
	}
	return steps
}

// Lower implements ch.Bypasses.
func (b *bypasses) Lower(start grid.Cell, ends []ch.Link, costs []float64) (effort int) {
	const recentEnds = 32 // Some come twice.
	for i, end := range ends {
		if !slices.Contains(ends[max(i-recentEnds, 0):i], end) {
			b.lowerThrough(start, end, costs)
		}
	}
	return 8*b.lowerDirect(start, costs) + (1+len(ends))*(256+4*len(costs))
}

// lowerDirect tries the walks from the start to each goal, and returns how many steps it took.
func (b *bypasses) lowerDirect(start grid.Cell, costs []float64) (walked int) {
	// A diagonal is walked only as far as some goal needs.
	var arms [len(diagonals)]struct {
		steps   int
		blocked bool
	}
	for i := range b.goals {
		goal := &b.goals[i]
		o := start.To(goal.at)
		d, steps := 2*oneIfPositive(o.DRow)+oneIfPositive(o.DCol), min(max(o.DRow, -o.DRow), max(o.DCol, -o.DCol))
		arm := &arms[d]
		if steps > arm.steps && arm.blocked || !goal.Has(start.Plus(diagonals[d].Times(steps))) {
			continue
		}
		if steps > arm.steps {
			more := b.walkable(start.Plus(diagonals[d].Times(arm.steps)), diagonals[d], steps-arm.steps)
			arm.steps, walked = arm.steps+more, walked+more
			if arm.blocked = arm.steps < steps; arm.blocked {
				continue
			}
		}
		costs[i] = min(costs[i], b.price(start, goal.at))
	}
	return walked
}

func oneIfPositive(n int) int { return int(uint64(-n) >> 63) }

// lowerThrough tries the walks from each goal to one of the start's jump points. It needs only those
// that come in against the jump: on any other side, a cheapest path would be turning round a corner,
// which makes the cell a jump point of the goal too.
func (b *bypasses) lowerThrough(start grid.Cell, end ch.Link, costs []float64) {
	at := b.Cell(end.Node)
	_, jump := octile.Legs(start.To(at))
	if jump.Count == 0 { // the end of a link
		return
	}
	room := b.table.Open().Look(at, jump.Offset, math.MaxInt32)
	for kind, slope := range slopes {
		// Each step onwards crosses the next line.
		first, perStep := at.Col-slope*at.Row, jump.DCol-slope*jump.DRow
		last, slants := first+room*perStep, b.slants[kind]
		slants = slants[countBefore(slants, min(first, last)):]
		for i, highest := 0, max(first, last); i < len(slants) && int(slants[i].line) <= highest; i++ {
			s := &slants[i]
			steps := (int(s.line) - first) * perStep
			row := at.Row + steps*jump.DRow
			rise, missed := row-int(s.goalRow), uint64((row-int(s.top))|(int(s.bottom)-row))>>63
			cost := end.Cost + b.straight*float64(steps) + b.diagonal*float64(max(rise, -rise))
			// Costs compare as their bits do, and a miss sets the highest. A branch would be mispredicted.
			costs[s.goal] = math.Float64frombits(min(math.Float64bits(costs[s.goal]), math.Float64bits(cost)|missed<<63))
		}
	}
}

// countBefore returns how many slants lie before a line, by a binary search with no branch to mispredict.
func countBefore(slants []slant, line int) (count int) {
	for left := len(slants); left > 0; left /= 2 {
		count += (left + 1) / 2 * oneIfPositive(line-int(slants[count+(left-1)/2].line))
	}
	return count
}
