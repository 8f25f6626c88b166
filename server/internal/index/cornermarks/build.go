package cornermarks

import (
	"math/rand/v2"
	"slices"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/lanes"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/placement"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/work"
)

// Build returns the marks of a world that it Supports, or nil if they would not help, or take
// more than some effort, in about nanoseconds. What it reserves stays reserved.
func Build(meter work.Meter, w *grid.World, effort int64) (*Marks, error) {
	empty, err := withoutNodes(meter, w)
	if err != nil || empty.meanLook(w) > mostMeanLook {
		return nil, err
	}
	d := empty.draft(meter, effort)
	return d.finish(d.build(w.Bounds()))
}

func withoutNodes(meter work.Meter, w *grid.World) (*Marks, error) {
	open := w.OpenCells
	plain, err := open.Derive(meter, func(c grid.Cell) uint64 { return open.Word(c) &^ subgoal.In(open, c) })
	if err != nil {
		return nil, err
	}
	m := &Marks{steps: compass.StepsOf(w), ticks: compass.StepsOf(w), sight: subgoal.Sight{Rules: compass.RulesOf(w), Open: open}}
	m.ticks.DiagonalCost &^= tick - 1
	m.tiles = slices.Repeat([][]*tile{slices.Repeat([]*tile{{}}, grid.Tiles(w.Width))}, grid.Tiles(w.Height))
	m.sight.Plain, err = lanes.New(meter, plain, w.Width)
	return m, err
}

// Each search must look round from its goal. On wide open ground that costs more than a
// guide saves, since there the search is short anyway.
const mostMeanLook = 128

// meanLook returns how many words are read to look round from an open cell, from a sample.
func (m *Marks) meanLook(w *grid.World) int {
	const mostProbes, mostSamples = 1 << 12, 1 << 8
	rng, words, samples := rand.New(rand.NewPCG(0, 0)), 0, 0
	for probe := 0; probe < mostProbes && samples < mostSamples && words <= mostMeanLook*mostSamples; probe++ {
		if c := (grid.Cell{Row: rng.IntN(w.Height), Col: rng.IntN(w.Width)}); w.Open(c) {
			words, samples = words+m.sight.From(c, func(grid.Cell) {}), samples+1
		}
	}
	return words / max(samples, 1)
}

func (d *draft) build(bounds grid.Rect) error {
	var nodes []grid.Cell
	for first := range grid.WordsIn([]grid.Rect{bounds}) {
		for c := range grid.CellsOf(first, d.nodesAt(first)) {
			if err := d.addNode(c); err != nil {
				return err
			}
			if err := d.relink(c); err != nil {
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
		for landmark, chosen := range placement.SpreadOut(part, landmarks) {
			placed[landmark] = append(placed[landmark], part[chosen])
		}
	}
	return placed
}
