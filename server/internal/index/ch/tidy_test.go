package ch

import (
	"slices"
	"testing"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

func TestTidyDropsLoopsOfLinks(t *testing.T) {
	a, b, c := grid.Cell{Col: 1}, grid.Cell{Col: 4}, grid.Cell{Col: 7}
	g := &grid.Grid{Width: 9, Height: 1, Links: []grid.Link{{From: a, To: b}, {From: b, To: a}, {From: b, To: c}, {From: c, To: b}}}
	const ab, ba, bc, cb = 0, 1, 2, 3
	for name, test := range map[string]struct {
		turnCost    float64
		chain, want []int
	}{
		"no loop":                     {0, []int{ab, bc}, []int{ab, bc}},
		"only a loop":                 {0, []int{ab, ba}, nil},
		"a loop first":                {0, []int{ab, ba, ab, bc}, []int{ab, bc}},
		"a loop last":                 {0, []int{ab, bc, cb}, []int{ab}},
		"a loop that sheds a heading": {5, []int{ab, bc, cb, ba}, []int{ab, ba}},
	} {
		rules := grid.DefaultRules()
		rules.Turns.Cost = test.turnCost
		w, err := grid.Compile(work.HostOf(t.Context()), g, rules)
		if err != nil {
			t.Fatal(err)
		}
		step := route.Leg{Offset: grid.Offset{DCol: 1}, Count: 1}
		packed, want := []route.Leg{step}, []route.Leg{step}
		for _, link := range test.chain {
			packed = append(packed, packLink(link))
		}
		for _, link := range test.want {
			want = append(want, route.LinkLeg(w, link))
		}
		if got := tidy(w, append(packed, step)); !slices.Equal(got, route.AppendLeg(want, step.Offset, 1)) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
