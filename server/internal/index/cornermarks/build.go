package cornermarks

import (
	"cmp"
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
	placed, err := d.placeLandmarks(nodes)
	if err != nil {
		return err
	}
	for landmark, cells := range placed {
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
func (d *draft) placeLandmarks(nodes []grid.Cell) (placed [landmarks][]grid.Cell, err error) {
	const scratchBytesPerNode, effortPerNode = 96, 8 * landmarks
	scratch := &work.Account{Meter: d.meter}
	defer scratch.Close()
	if err := scratch.Reserve(scratchBytesPerNode * int64(len(nodes))); err != nil {
		return placed, err
	}
	met := make(map[uint32]bool, len(nodes))
	for _, first := range nodes {
		part, err := d.newPart(first, met)
		if err := cmp.Or(err, d.spend(effortPerNode*len(part))); err != nil {
			return placed, err
		}
		if len(part) < landmarks {
			continue
		}
		for landmark, chosen := range placement.SpreadOut(part, landmarks) {
			placed[landmark] = append(placed[landmark], part[chosen])
		}
	}
	return placed, nil
}

// newPart returns the nodes that links join to one, unless that has been met. Then they have.
func (d *draft) newPart(first grid.Cell, met map[uint32]bool) (part []grid.Cell, err error) {
	meet := func(c grid.Cell) {
		if !met[pack(c)] {
			met[pack(c)], part = true, append(part, c)
		}
	}
	meet(first)
	for next := 0; next < len(part) && err == nil; next++ {
		t, i := d.node(part[next])
		for _, l := range t.links[i] {
			meet(l.cell())
		}
		err = d.spend(40 * len(t.links[i]))
	}
	return part, err
}
