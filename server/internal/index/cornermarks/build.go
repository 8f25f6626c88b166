package cornermarks

import (
	"cmp"
	"slices"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/work"
)

// Build returns the marks of a world that it Supports, or nil if they would take more than
// some effort, in about nanoseconds. What it reserves stays reserved.
func Build(meter work.Meter, w *grid.World, effort int64) (*Marks, error) {
	open := w.OpenCells
	plain, err := open.Derive(meter, func(c grid.Cell) uint64 { return open.Word(c) &^ subgoal.In(open, c) })
	if err != nil {
		return nil, err
	}
	empty := &Marks{steps: compass.StepsOf(w), ticks: compass.StepsOf(w), sight: subgoal.Sight{Rules: compass.RulesOf(w), Open: open}}
	empty.ticks.DiagonalCost &^= tick - 1
	empty.tiles = slices.Repeat([][]*tile{slices.Repeat([]*tile{{}}, grid.Tiles(w.Width))}, grid.Tiles(w.Height))
	empty.sight.Plain, err = lanes.New(meter, plain, w.Width)
	if err != nil {
		return nil, err
	}
	d := empty.draft(meter, effort)
	return d.finish(d.build(w.Bounds()))
}

func (d *draft) build(bounds grid.Rect) error {
	var nodes []grid.Cell
	for first := range grid.WordsIn([]grid.Rect{bounds}) {
		for c := range grid.CellsOf(first, d.nodesAt(first)) {
			if err := cmp.Or(d.addNode(c), d.relink(c)); err != nil {
				return err
			}
			nodes = append(nodes, c)
		}
	}
	d.built = d.nodes
	for landmark, cells := range d.placeLandmarks(nodes) {
		for _, c := range cells {
			t, i := d.node(c)
			t.costs[i][landmark] = 0
		}
		if err := d.spread(cells); err != nil {
			return err
		}
	}
	return nil
}

// placeLandmarks spreads them over each part of the graph that links join. No search leaves
// its part, so one landmark can have a node in each.
func (d *draft) placeLandmarks(nodes []grid.Cell) (placed [landmarks][]grid.Cell) {
	met := make(map[grid.Cell]bool, len(nodes))
	for _, first := range nodes {
		if met[first] {
			continue
		}
		part := []grid.Cell{first}
		met[first] = true
		for next := 0; next < len(part); next++ {
			t, i := d.node(part[next])
			for _, l := range t.links[i] {
				if !met[l.cell()] {
					met[l.cell()], part = true, append(part, l.cell())
				}
			}
		}
		if len(part) < landmarks {
			continue
		}
		for landmark, chosen := range spreadOut(part, landmarks) {
			placed[landmark] = append(placed[landmark], part[chosen])
		}
	}
	return placed
}
