package enginetest

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/naive"
	"example.com/gridpath/server/internal/search"
	"example.com/gridpath/server/internal/work"
)

var rounds = flag.Int("rounds", 1, "run this many times as many random problems")

// A Problem is a grid and rules, compiled for the engines and for the oracle.
type Problem struct {
	testing.TB
	Rand  *rand.Rand
	Grid  *grid.Grid
	Rules grid.Rules
	// World includes Blocked.
	Blocked []grid.Cell
	World   *grid.World
	Naive   *naive.World
	Meter   work.Meter
}

// Run calls test as a subtest for each of count seeds, with a problem of any kind.
// If narrow is not nil, it may first change the Grid, Rules and Blocked to ones
// that an engine accepts.
func Run(t *testing.T, count int, narrow, test func(*Problem)) {
	t.Helper()
	for seed := range count * *rounds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := &Problem{TB: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), Meter: work.Unlimited(t.Context())}
			width, height := Size(p.Rand)
			p.Grid, p.Rules = Grid(p.Rand, width, height), Rules(p.Rand)
			if p.Rand.IntN(4) == 0 {
				p.Blocked = Cells(p.Rand, p.Grid, 8)
			}
			if narrow != nil {
				narrow(p)
			}
			base, err := grid.Compile(p.Meter, p.Grid, p.Rules)
			p.Must(err)
			p.World, err = base.WithBlocked(p.Meter, p.Blocked)
			p.Must(err)
			p.Naive = naive.New(p.Grid, p.Rules, p.Blocked)
			test(p)
		})
	}
}

// Must fails the test on an error.
func (p *Problem) Must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// SameCost reports whether a cost is as near the wanted one as the contract says.
func (p *Problem) SameCost(got, want float64) bool {
	if p.World.Whole && p.Rules.Turns.CostPer90 == 0 && want <= 1<<53 || math.IsInf(want, 1) {
		return got == want
	}
	return math.Abs(got-want) <= 1e-9*want
}

// Check fails the test unless each result answers the query, with a legal path
// that has the cost, steps and turns that it claims.
func (p *Problem) Check(q search.Query, results ...search.Result) {
	p.Helper()
	want := p.Naive.Solve(q)
	for _, got := range results {
		if fault := p.fault(q, got, want); fault != "" {
			p.Fatalf("%s\nquery %+v\ngot   %+v\nwant  %+v\n%d×%d, moves %v, step %v, turns %+v",
				fault, q, got, want, p.Grid.Width, p.Grid.Height, p.Rules.Moves, p.Rules.StepCost, p.Rules.Turns)
		}
	}
}

func (p *Problem) fault(q search.Query, got search.Result, want naive.Answer) string {
	switch {
	case got.Outcome != want.Outcome || got.HasPath != want.HasPath || got.Partial != (want.HasPath && want.Outcome != search.Found):
		return "wrong outcome"
	case !want.HasPath:
		return ""
	case !p.SameCost(got.Cost, want.Cost):
		return "wrong cost"
	}
	at, heading, cost, steps, turns := got.Path.Start, q.StartHeading, 0.0, 0, 0
	face := func(next grid.Offset) {
		if naive.Degrees(heading, next) > 0 {
			turns++
		}
		heading = next
	}
	for i, leg := range got.Path.Legs {
		if leg.Count < 1 || i > 0 && leg.Offset == heading {
			return "legs are empty or not merged"
		}
		for range leg.Count {
			cost += p.Naive.MovePrice(at, heading, leg.Offset)
			at, steps = at.Plus(leg.Offset), steps+1
			face(leg.Offset)
		}
	}
	if !got.Partial {
		cost += p.Naive.TurnPrice(heading, q.GoalHeading)
		face(q.GoalHeading)
	}
	switch {
	case got.Path.Start != q.Start || naive.Gap(at, q.Goals) != want.Gap:
		return "wrong ends"
	case !p.SameCost(cost, want.Cost):
		return fmt.Sprint("walking the path costs ", cost)
	case steps != got.Steps || turns != got.Turns:
		return "wrong steps or turns"
	}
	return ""
}

// CheckMatrix fails the test unless costs is the matrix from sources to targets.
func (p *Problem) CheckMatrix(sources, targets []grid.Cell, maxCost float64, costs []float64) {
	p.Helper()
	for i, source := range sources {
		reached := p.Naive.Costs(source, maxCost)
		for j, target := range targets {
			want, ok := reached[target]
			if !ok {
				want = math.Inf(1)
			}
			if got := costs[i*len(targets)+j]; !p.SameCost(got, want) {
				p.Fatalf("%v to %v within %v costs %v, want %v", source, target, maxCost, got, want)
			}
		}
	}
}
