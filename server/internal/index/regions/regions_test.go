package regions_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/index/regions"
)

func TestCutOffCellsHaveNoPath(t *testing.T) {
	apart, shutOut := 0, 0
	enginetest.Run(t, 300, nil, func(p *enginetest.Problem) {
		labelled, err := regions.Find(p.Meter, p.World)
		p.Must(err)
		q := p.PlainQuery()
		if !p.World.Open(q.Start) {
			return
		}
		reached := p.Naive.Costs(q.Start, math.Inf(1))
		for at := range p.Naive.Weights {
			if labelled.Apart(q.Start, at) {
				apart++
				if _, ok := reached[at]; ok {
					p.Fatalf("%v is reachable from %v", at, q.Start)
				}
			}
		}
		if pocket := regions.Pocket(p.World, q.Goals); pocket != nil && !pocket[q.Start] {
			shutOut++
			if _, ok := reached[q.Goals[0]]; ok {
				p.Fatalf("%v is reachable from %v", q.Goals[0], q.Start)
			}
		}
	})
	if apart == 0 || shutOut == 0 {
		t.Errorf("%d cells apart and %d starts shut out", apart, shutOut)
	}
}
