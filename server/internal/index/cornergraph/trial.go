package cornergraph

import (
	"math"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/engine/anyangle"
	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// sampleCells returns some open ones that are spread over a world.
func sampleCells(w *grid.World) (cells []grid.Cell) {
	const samples, rowStride, colStride = 32, 11, 7
	for i := range samples {
		row := w.Height * (2*(i*rowStride%samples) + 1) / (2 * samples)
		if col := sight.NextOpen(w.OpenCells[row], w.Width*(i*colStride%samples)/samples, w.Width-1); col < w.Width {
			cells = append(cells, grid.Cell{Row: row, Col: col})
		}
	}
	return cells
}

// meanLookEffort looks around a sample of cells.
func meanLookEffort(w *grid.World, eye *sight.Eye, pace *work.Pacer) (int64, error) {
	cells, before := sampleCells(w), eye.Effort
	for _, c := range cells {
		eye.Around(c)
		if err := eye.Look(pace, sight.Anywhere); err != nil {
			return 0, err
		}
	}
	return (eye.Effort - before) / int64(max(len(cells), 1)), nil
}

// Repays reports whether a graph with no hierarchy beats a search without one. Among sparse walls
// it need not: each corner has hundreds of edges, of which that search would see only a few, and
// the look around a goal is wasted if the start can see it.
func (g *Graph) Repays(meter work.Meter) (bool, error) {
	const fewEdges, manyCornersPerStep, edgesPerStep, leastGain = 32, 4, 2, 1.5
	if len(g.edges) <= fewEdges*len(g.corners) && int64(len(g.corners)) >= manyCornersPerStep*g.lookEffort {
		return true, nil
	}
	searcher, err := g.NewSearcher(meter)
	if err != nil {
		return false, err
	}
	defer searcher.Close()
	cold, cells := anyangle.NewSearcher(meter, g.world), sampleCells(g.world)
	defer cold.Close()
	gain := 0.0
	for i := 1; i < len(cells); i += 2 {
		q := route.Query{Start: cells[i-1], Goals: cells[i : i+1], MaxCost: math.Inf(1)}
		searcher.eye.Effort, searcher.edgesRead = 0, 0
		found, err := engine.Run(meter, searcher, &q)
		if effort := searcher.eye.Effort + searcher.edgesRead/edgesPerStep; err == nil && found.Found {
			cold.MostEffort = 2 * leastGain * effort
			_, err = engine.Run(meter, cold, &q)
			gain += float64(cold.Effort()) - leastGain*float64(effort)
		}
		if err != nil {
			return false, err
		}
	}
	return gain > 0, nil
}
