package overlay

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/placement"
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
		for i, chosen := range placement.SpreadOut(cells, count) {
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
