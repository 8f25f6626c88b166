package enginetest

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

var rounds = flag.Int("rounds", 1, "run this many times as many random problems")

// A Problem is a grid and rules, compiled for the engines and for the oracle.
type Problem struct {
	testing.TB
	Rand  *rand.Rand
	Grid  *grid.Grid
	Rules grid.Rules
	// World includes these.
	Blocked, Occupied []grid.Cell
	World             *grid.World
	Naive             *naive.World
	Meter             work.Meter
}

// Run calls test as a subtest for each of count seeds, with a problem of any kind.
// If narrow is not nil, it may first change the Grid, Rules and obstacles.
// Then every other problem is given more of a world: see Reshape.
func Run(t *testing.T, count int, narrow, test func(*Problem)) {
	t.Helper()
	RunPlain(t, count, func(p *Problem) {
		if narrow != nil {
			narrow(p)
		}
		if p.Rand.IntN(2) == 0 {
			p.Reshape(grid.AllTraits)
		}
	}, test)
}

// RunPlain is Run on squares of bytes, with no Irregular traits.
func RunPlain(t *testing.T, count int, narrow, test func(*Problem)) {
	t.Helper()
	forSeeds(t, count, func(p *Problem) {
		p.draw()
		if narrow != nil {
			narrow(p)
		}
		p.Compile()
		test(p)
	})
}

func forSeeds(t *testing.T, count int, test func(*Problem)) {
	t.Helper()
	for seed := range count * *rounds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			test(&Problem{TB: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), Meter: work.HostOf(t.Context())})
		})
	}
}

func (p *Problem) draw() {
	width, height := Size(p.Rand)
	p.Grid, p.Rules, p.Blocked, p.Occupied = Grid(p.Rand, width, height), Rules(p.Rand), nil, nil
	if p.Rand.IntN(4) == 0 {
		p.Blocked = Cells(p.Rand, p.Grid, 8)
	}
	if p.Rand.IntN(6) == 0 {
		p.Occupied = Cells(p.Rand, p.Grid, Pick(p.Rand, 8, 1+width*height/8))
	}
}

// Compile brings World and Naive up to date with the other fields.
func (p *Problem) Compile() {
	base, err := grid.Compile(p.Meter, p.Grid, p.Rules)
	p.Must(err)
	p.World, err = base.WithObstacles(p.Meter, p.Blocked, p.Occupied)
	p.Must(err)
	p.Naive = naive.New(p.Grid, p.Rules, p.Blocked, p.Occupied)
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
func (p *Problem) Check(q route.Query, results ...route.Result) {
	p.Helper()
	want := p.Naive.Solve(q)
	for _, got := range results {
		if fault := p.fault(q, got, want); fault != "" {
			p.Fatalf("%s\nquery %+v\ngot   %+v\nwant  %+v\n%d×%d %v, links %v, rules %+v",
				fault, q, got, want, p.Grid.Width, p.Grid.Height, p.Grid.Shape, p.Grid.Links, p.Rules)
		}
	}
}

func (p *Problem) fault(q route.Query, got route.Result, want naive.Answer) string {
	switch {
	case got.Outcome != want.Outcome || got.HasPath != want.HasPath || got.Partial != (want.HasPath && want.Outcome != route.Found):
		return "wrong outcome"
	case got.NoRoom != p.lacksRoom(q, want.Outcome):
		return "wrong about the room"
	case !want.HasPath:
		return ""
	case !p.SameCost(got.Cost, want.Cost):
		return "wrong cost"
	}
	walked, fault := p.walk(q, got)
	switch {
	case fault != "":
		return fault
	case got.Path.Start != q.Start || p.Naive.Gap(walked.At, q.Goals) != want.Gap || !p.Naive.MayEnd(walked.State):
		return "wrong ends"
	case !p.SameCost(walked.cost, want.Cost):
		return fmt.Sprint("walking the path costs ", walked.cost)
	case walked.steps != got.Steps || walked.turns != got.Turns:
		return "wrong steps or turns"
	case walked.length > want.Length+1e-6 && p.Naive.MustNotWander():
		return fmt.Sprint("the path wanders, for a length of ", walked.length)
	}
	return ""
}

// A walk is what following a path comes to.
type walk struct {
	naive.State
	cost, length float64
	steps, turns int
}

func (p *Problem) walk(q route.Query, got route.Result) (w walk, fault string) {
	w.State = naive.State{At: got.Path.Start, Heading: q.StartHeading}
	face := func(next grid.Offset) {
		if p.Naive.Degrees(w.Heading, next) > 0 {
			w.turns++
		}
	}
	take := func(next naive.State, price float64) { w.State, w.cost, w.steps = next, w.cost+price, w.steps+1 }
	for i, leg := range got.Path.Legs {
		from := w.At
		switch {
		case leg.Count < 1 || i > 0 && leg.Link == 0 && leg.Offset == w.Heading:
			return w, "legs are empty or not merged"
		case leg.Link != 0:
			take(p.Naive.Link(w.State, leg.Link-1))
		default:
			face(leg.Offset)
			for range leg.Count {
				take(p.Naive.Move(w.State, leg.Offset))
				w.length += p.Naive.Length(leg.Offset)
			}
		}
		if leg.After(p.Grid.Shape, from, leg.Count) != w.At {
			return w, "a leg leads elsewhere than it says"
		}
	}
	if !got.Partial {
		face(q.GoalHeading)
		w.cost += p.Naive.TurnPrice(w.Heading, q.GoalHeading)
	}
	return w, ""
}

func (p *Problem) lacksRoom(q route.Query, outcome route.Outcome) bool {
	isGround := func(c grid.Cell) bool { return !p.Naive.IsWall(c) }
	return outcome == route.StartBlocked && isGround(q.Start) || outcome == route.GoalBlocked && slices.ContainsFunc(q.Goals, isGround)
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
