package jps

import (
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
)

// A survey that is wrongly kept would spoil few paths, so this compares every one.
func TestRememberedSurveysAreThoseOfTheTable(t *testing.T) {
	structured := func(p *enginetest.Problem) {
		p.DrawStructured(grid.Orthogonal(), grid.Octile(enginetest.Corners(p.Rand)))
	}
	enginetest.Run(t, 12, structured, func(p *enginetest.Problem) {
		first, err := NewTable(p.Meter, p.World)
		p.Must(err)
		first.LimitGraphs(1 << 30)
		g, problems, tables := newGraph(), []*enginetest.Problem{p}, []*Table{first}
		for range 30 {
			parent := max(len(tables)-1-p.Rand.IntN(3), 0)
			next, areas := problems[parent].Changed()
			table, err := tables[parent].Edited(p.Meter, next.World, areas)
			p.Must(err)
			problems, tables = append(problems, next), append(tables, table)

			kept, fresh := &survey{Table: table}, &survey{Table: table}
			g.points[0].place = placeOf(next.PlainQuery().Start)
			for id := uint32(compass.Anywhere); int(id) < len(g.nodes); id++ {
				n := g.nodes[id]
				from := jump{g.points[n.point].cell(), n.arrival}
				if !next.World.Open(from.to) {
					continue
				}
				var jumps []jump
				for _, a := range g.arcsAfter(arc{point: n.point, node: id}, kept) {
					jumps = append(jumps, jump{g.points[a.point].cell(), g.nodes[a.node].arrival})
				}
				fresh.from(from)
				if !slices.Equal(jumps, fresh.jumps) {
					p.Fatalf("after %v come %v, want %v", from, jumps, fresh.jumps)
				}
			}
		}
	})
}
