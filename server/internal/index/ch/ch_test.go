package ch_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// A matrixGraph has the cost of each link, or +Inf. Node n stands in column n, so
// a path's moves say which nodes it visits.
type matrixGraph struct {
	cost      [][]float64
	symmetric bool
}

func (g matrixGraph) Nodes() int      { return len(g.cost) }
func (g matrixGraph) Symmetric() bool { return g.symmetric }
func (matrixGraph) Whole() bool       { return true }

func (g matrixGraph) Links(links []ch.Link, node int32) []ch.Link {
	for to, cost := range g.cost[node] {
		if !math.IsInf(cost, 1) {
			links = append(links, ch.Link{Node: int32(to), Cost: cost})
		}
	}
	return links
}

func (matrixGraph) Legs(legs []route.Leg, from, to int32) []route.Leg {
	return route.AppendLeg(legs, grid.Offset{DCol: int(to - from)}, 1)
}

func randomGraph(rng *rand.Rand, nodes, links int, prices []float64) matrixGraph {
	g := matrixGraph{make([][]float64, nodes), rng.IntN(2) == 0}
	for from := range g.cost {
		for range nodes {
			g.cost[from] = append(g.cost[from], math.Inf(1))
		}
	}
	for range links {
		if from, to := rng.IntN(nodes), rng.IntN(nodes); from != to {
			g.cost[from][to] = prices[rng.IntN(len(prices))]
			if g.symmetric {
				g.cost[to][from] = g.cost[from][to]
			}
		}
	}
	return g
}

// costsFrom is Bellman and Ford's algorithm.
func (g matrixGraph) costsFrom(source int) []float64 {
	costs := make([]float64, len(g.cost))
	for node := range costs {
		costs[node] = math.Inf(1)
	}
	costs[source] = 0
	for changed := true; changed; {
		changed = false
		for from, row := range g.cost {
			for to, cost := range row {
				if costs[from]+cost < costs[to] {
					costs[to], changed = costs[from]+cost, true
				}
			}
		}
	}
	return costs
}

func (g matrixGraph) walk(from int, legs []route.Leg) (to int, cost float64) {
	for _, leg := range legs {
		for range leg.Count {
			from, cost = from+leg.DCol, cost+g.cost[from][from+leg.DCol]
		}
	}
	return from, cost
}

func TestAnyGraphKeepsItsExactCosts(t *testing.T) {
	meter := work.HostOf(t.Context())
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		// The last prices differ by less than the slack that fractions get.
		prices := [][]float64{{1}, {0, 0, 1, 2}, {1, 2, 3, 50}, {1, 2e14, 2e14 + 1, 2e14 + 2}}[seed%4]
		nodes := 1 + rng.IntN(45)
		g := randomGraph(rng, nodes, nodes*(1+rng.IntN(4)), prices)
		h, err := ch.Build(meter, g, ch.Limits{Work: 1e9, Bytes: 1e9, LabelBytes: []int64{0, 500, 1e6}[seed%3]})
		if err != nil {
			t.Fatal(err)
		}
		s, _ := h.NewQuery(meter)
		for source := range nodes {
			for target, want := range g.costsFrom(source) {
				got := s.Search([]ch.Link{{Node: int32(source)}}, []ch.Link{{Node: int32(target)}})
				if got != want {
					t.Fatalf("seed %d: %d to %d costs %v, want %v", seed, source, target, got, want)
				}
				if math.IsInf(want, 1) {
					continue
				}
				if end, cost := g.walk(source, s.AppendLegs(nil)); end != target || cost != want {
					t.Fatalf("seed %d: the path from %d to %d ends at %d and costs %v, want %v", seed, source, target, end, cost, want)
				}
			}
		}
	}
}

func TestBuildGivesUpOnADenseGraph(t *testing.T) {
	g := randomGraph(rand.New(rand.NewPCG(1, 0)), 120, 2000, []float64{10, 11, 12})
	if _, err := ch.Build(work.HostOf(t.Context()), g, ch.Limits{Work: 1e5}); !errors.Is(err, ch.ErrTooDense) {
		t.Errorf("got %v, want ErrTooDense", err)
	}
}
