package cornergraph

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Besides the looks, a corner and a pair of edges take about this many of an eye's steps.
const cornerEffort, pairEffort = 4, 3

// Effort estimates from a sample how many of an eye's steps Build would take. It stops early once
// that is over a limit.
func Effort(meter work.Meter, w *grid.World, limit int64) (int64, error) {
	const every = 61
	eye, pace := sight.Eye{Open: w.OpenCells, Width: w.Width}, work.Pace(meter)
	pass := int64(w.Height * len(w.OpenCells[0]))
	effort, skipped := pass, 0
	for first := range grid.WordsIn([]grid.Rect{w.Bounds()}) {
		outer := sight.OuterCorners(w.OpenCells, first)
		if err := pace.Spend(sight.StepNanos); err != nil || effort > limit {
			return effort, err
		}
		if count := bits.OnesCount64(outer); skipped+count < every {
			skipped += count
			continue
		}
		for c := range grid.CellsOf(first, outer) {
			if skipped++; skipped < every {
				continue
			}
			eye.Below(sight.Corner(c))
			if err := eye.Look(&pace, sight.Anywhere); err != nil {
				return 0, err
			}
			eye.Effort += int64(cornerEffort + pairEffort*len(eye.Corners))
			effort, skipped = pass+every*eye.Effort, 0
		}
	}
	return effort, nil
}

// A pair is the two edges between two corners, by the sides that they leave.
type pair struct {
	a, b      uint32
	steepness float32
}

const pairBytes = 12

// Build finds the graph of a world with no occupied cells. What it reserves stays reserved,
// though the result holds only Bytes.
func Build(meter work.Meter, w *grid.World) (*Graph, error) {
	g, err := newGraph(meter, w)
	if err != nil {
		return nil, err
	}
	pairs, err := g.findPairs(meter)
	if err != nil {
		return nil, err
	}
	return g, g.layOut(meter, pairs)
}

// findPairs returns them in chunks, so that none is copied to grow.
func (g *Graph) findPairs(meter work.Meter) (chunks [][]pair, err error) {
	scratch, pace := work.Account{Meter: meter}, work.Pace(meter)
	defer scratch.Close()
	eye := sight.Eye{Open: g.world.OpenCells, Width: g.world.Width}
	var filling []pair
	for number, from := range g.corners {
		eye.Below(from.Point)
		if err := cmp.Or(eye.Look(&pace, sight.Anywhere), scratch.Cover(eye.Bytes())); err != nil {
			return nil, err
		}
		if len(filling)+len(eye.Corners) > cap(filling) {
			size := len(eye.Corners) + min(len(g.corners), 1<<14)
			if err := meter.Reserve(pairBytes * int64(size)); err != nil {
				return nil, err
			}
			chunks, filling = append(chunks, filling), make([]pair, 0, size)
		}
		for _, to := range eye.Corners {
			heading := from.To(to)
			if onward, leadsOn := g.graze(g.numbers.Of(to.Cell()), heading); leadsOn {
				filling = append(filling, pair{sideOf(int32(number), from.wall.Level(heading)), onward ^ 1, steepnessOf(heading)})
			}
		}
		if err := pace.Spend(sight.StepNanos * (cornerEffort + len(eye.Corners))); err != nil {
			return nil, err
		}
	}
	if g.lookEffort, err = meanLookEffort(&eye, &pace); err != nil {
		return nil, err
	}
	return append(chunks, filling), nil
}

// meanLookEffort looks around some cells that are spread over the grid.
func meanLookEffort(eye *sight.Eye, pace *work.Pacer) (int64, error) {
	const samples, scatter = 32, 13
	eye.Effort = 0
	looks := int64(0)
	for i := range samples {
		row := len(eye.Open) * (2*i + 1) / (2 * samples)
		if col := sight.NextOpen(eye.Open[row], eye.Width*(i*scatter%samples)/samples, eye.Width-1); col < eye.Width {
			eye.Around(grid.Cell{Row: row, Col: col})
			if err := eye.Look(pace, sight.Anywhere); err != nil {
				return 0, err
			}
			looks++
		}
	}
	return eye.Effort / max(looks, 1), nil
}

// layOut lists the edges by their sides.
func (g *Graph) layOut(meter work.Meter, chunks [][]pair) error {
	edges := 0
	for _, pairs := range chunks {
		edges += 2 * len(pairs)
	}
	if edges > math.MaxInt32 {
		return work.ErrOverLimit
	}
	sides := 2*len(g.corners) + 1
	if err := meter.Reserve(int64(edgeBytes*edges + (sideBytes+4)*sides)); err != nil {
		return err
	}
	g.sides, g.edges = slices.Repeat([]side{{least: math.MaxInt32, leastLive: math.MaxInt32}}, sides), make([]edge, edges)
	// Live edges fill a side's room from its start, and dead ones from its end.
	end := make([]uint32, sides)
	if err := eachEdge(meter, chunks, func(from, _ uint32, steepness float32) {
		g.sides[from].least = min(g.sides[from].least, opening(from, steepness))
		end[from]++
	}); err != nil {
		return err
	}
	for i, first := 0, uint32(0); i < sides; i++ {
		g.sides[i].first, g.sides[i].dead, first, end[i] = first, first, first+end[i], first+end[i]
	}
	return eachEdge(meter, chunks, func(from, to uint32, steepness float32) {
		e := edge{g.corners[cornerOf(from)].Distance(g.corners[cornerOf(to)].Point), to ^ 1, steepness}
		if s := &g.sides[from]; g.sides[e.onward].least <= opening(e.onward, steepness) {
			g.edges[s.dead] = e
			s.dead, s.leastLive = s.dead+1, min(s.leastLive, opening(from, steepness))
		} else {
			end[from]--
			g.edges[end[from]] = e
		}
	})
}

func eachEdge(meter work.Meter, chunks [][]pair, visit func(from, to uint32, steepness float32)) error {
	for _, pairs := range chunks {
		for _, p := range pairs {
			visit(p.a, p.b, p.steepness)
			visit(p.b, p.a, p.steepness)
		}
		if err := meter.Check(); err != nil {
			return err
		}
	}
	return nil
}
