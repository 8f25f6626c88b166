package overlay

import (
	"math"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// placeLandmarks spreads landmarks over each part of the overlay that arcs join. One field
// serves all parts at once, so a landmark has a node in each.
func (o *Overlay) placeLandmarks(meter work.Meter, count int) ([][]node, error) {
	parts, err := o.findParts(meter)
	landmarks, pace := make([][]node, count), work.Pace(meter)
	for _, part := range parts {
		const fewestNodes, mostCandidates = 8, 1 << 14
		if len(part) < fewestNodes || err != nil {
			continue
		}
		stride, cells := len(part)/mostCandidates|1, []grid.Cell(nil)
		for i := 0; i < len(part); i += stride {
			cells = append(cells, o.cellOf(part[i]))
		}
		for i, chosen := range spreadOut(cells, count) {
			landmarks[i] = append(landmarks[i], part[chosen*stride])
		}
		err = pace.Spend(4 * count * len(cells))
	}
	return landmarks, err
}

// findParts lists the nodes that have arcs, by their connected component.
func (o *Overlay) findParts(meter work.Meter) (parts [][]node, err error) {
	perRow, pace := o.tileCols<<o.slotShift, work.Pace(meter)
	index := func(n node) int { return n.row()*perRow + n.inRow() }
	const bytesPerNode = 16
	if err := meter.Reserve(bytesPerNode * int64(o.tileRows*perRow)); err != nil {
		return nil, err
	}
	defer meter.Release(bytesPerNode * int64(o.tileRows*perRow))
	sets := grid.NewDisjointSets(o.tileRows * perRow)
	for t := range o.allTiles() {
		list, first := &o.tile(t).table.Load().lists[forward], o.node(t, borderCell{})
		for place := range o.border {
			for _, a := range list.from(uint8(place)) {
				sets.Join(uint32(index(first+o.fromFirst[place])), uint32(index(first+o.fromFirst[a.place()])))
			}
		}
		if err := pace.Spend(8 * len(list.arcs)); err != nil {
			return nil, err
		}
	}
	partOf := map[uint32]int{}
	for i := range uint32(len(sets)) {
		root := sets.Root(i)
		if root == i {
			continue
		}
		if _, known := partOf[root]; !known {
			partOf[root], parts = len(parts), append(parts, nil)
		}
		parts[partOf[root]] = append(parts[partOf[root]], node(int(i)/perRow<<nodeRowShift|int(i)%perRow))
	}
	return parts, nil
}

// spreadOut chooses cells evenly round the edge of some, where a landmark lies behind the
// most goals, and then each as far as it can be from those before.
func spreadOut(cells []grid.Cell, count int) (chosen []int) {
	box := grid.Rect{Top: math.MaxInt, Left: math.MaxInt}
	gaps := make([]int, len(cells))
	for i, c := range cells {
		box, gaps[i] = grid.Rect{Top: min(box.Top, c.Row), Left: min(box.Left, c.Col), Bottom: max(box.Bottom, c.Row), Right: max(box.Right, c.Col)}, math.MaxInt
	}
	onEdge := count * EdgeShare / 8
	for len(chosen) < count {
		best, bestScore, target := 0, math.MinInt, roundBox(box, len(chosen), onEdge)
		for i, c := range cells {
			score := gaps[i]
			if len(chosen) < onEdge {
				score = -squared(c, target)
			}
			if score > bestScore {
				best, bestScore = i, score
			}
		}
		chosen = append(chosen, best)
		for i, c := range cells {
			gaps[i] = min(gaps[i], squared(c, cells[best]))
		}
	}
	return chosen
}

// EdgeShare is how many eighths of the landmarks lie on the edge.
var EdgeShare = 5

func squared(a, b grid.Cell) int { return a.To(b).Dot(a.To(b)) }

// roundBox returns the cell that is a share of the way round a box's edge.
func roundBox(box grid.Rect, part, whole int) grid.Cell {
	half := box.Height() + box.Width()
	along := 2 * half * part / max(whole, 1)
	if along < half {
		return grid.Cell{Row: box.Top + max(along-box.Width(), 0), Col: box.Left + min(along, box.Width())}
	}
	along -= half
	return grid.Cell{Row: box.Bottom - max(along-box.Width(), 0), Col: box.Right - min(along, box.Width())}
}
