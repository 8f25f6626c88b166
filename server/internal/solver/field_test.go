package solver_test

import (
	"math"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/engine/naive"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// withTurns keeps the grid small, as the oracle searches once for each cell that it is asked about.
func withTurns(p *enginetest.Problem) {
	p.Grid, p.Blocked = enginetest.Grid(p.Rand, enginetest.Pick(p.Rand, 4, 7, 34), 2+p.Rand.IntN(4)), nil
	p.Occupied = enginetest.Pick(p.Rand, nil, nil, enginetest.Cells(p.Rand, p.Grid, 3))
	if !p.Rules.Turns.Matter() && p.Rand.IntN(8) > 0 {
		p.Rules.Turns = grid.Turns{Cost: enginetest.Pick(p.Rand, 0, 3.0), CostPer90: 2, MaxAngle: enginetest.Pick(p.Rand, 45, 90, 180.0)}
	}
}

func costOf(p *enginetest.Problem, q route.Query) float64 {
	if answer := p.Naive.Solve(q); answer.HasPath {
		return answer.Cost
	}
	return math.Inf(1)
}

func TestFieldsByHeadingAgreeWithNaive(t *testing.T) {
	enginetest.Run(t, 300, withTurns, func(p *enginetest.Problem) {
		q, origins := p.Query(), enginetest.Cells(p.Rand, p.Grid, 2)
		heading, facing := q.StartHeading, enginetest.Pick(p.Rand, q.GoalHeading, enginetest.Pick(p.Rand, p.Rules.Moves...).Offset)
		from, err := openSession(p, false).Field(origins, heading, false, false, q.MaxCost)
		p.Must(err)
		to, err := openSession(p, false).Field(origins, heading, true, false, q.MaxCost)
		p.Must(err)
		if facing != (grid.Offset{}) {
			from, to = from.Facing(facing), to.Facing(facing)
		}
		for _, at := range append(enginetest.Cells(p.Rand, p.Grid, 4), origins[0]) {
			want := math.Inf(1)
			for _, origin := range origins {
				if cost, ok := p.Naive.CostsFacing(naive.State{At: origin, Heading: heading}, facing, q.MaxCost)[at]; ok {
					want = min(want, cost)
				}
			}
			if got, _ := from.At(at); !p.SameCost(got, want) {
				p.Fatalf("from %v heading %v to %v facing %v costs %v, want %v", origins, heading, at, facing, got, want)
			}
			want = costOf(p, route.Query{Start: at, StartHeading: facing, Goals: origins, GoalHeading: heading, MaxCost: q.MaxCost})
			if got, _ := to.At(at); !p.SameCost(got, want) {
				p.Fatalf("from %v facing %v to %v heading %v costs %v, want %v", at, facing, origins, heading, got, want)
			}
		}
	})
}

func TestTwoFieldsAddUpToTheLeastAlongABestPath(t *testing.T) {
	enginetest.RunPlain(t, 200, withTurns, func(p *enginetest.Problem) {
		q := p.Query()
		q.MaxCost, q.Closest = math.Inf(1), false
		best := solve(p, openSession(p, false), q, route.AStar)
		if best.Steps == 0 {
			return
		}
		from, err := openSession(p, false).Field([]grid.Cell{q.Start}, q.StartHeading, false, false, q.MaxCost)
		p.Must(err)
		to, err := openSession(p, false).Field(q.Goals, q.GoalHeading, true, false, q.MaxCost)
		p.Must(err)
		through := func(at grid.Cell) float64 {
			least := math.Inf(1)
			for _, m := range p.Rules.Moves {
				arriving, leaving := from.Facing(m.Offset), to.Facing(m.Offset)
				before, _ := arriving.At(at)
				after, _ := leaving.At(at)
				least = min(least, before+after)
			}
			return least
		}
		at := q.Start
		for _, leg := range best.Path.Legs {
			if at = at.Plus(leg.Times(leg.Count)); !p.SameCost(through(at), best.Cost) {
				p.Fatalf("%+v costs %v through %v, want %v", q, through(at), at, best.Cost)
			}
		}
		for _, at := range enginetest.Cells(p.Rand, p.Grid, 20) {
			if through(at) < best.Cost*(1-1e-9) {
				p.Fatalf("%+v costs %v through %v, which beats %v", q, through(at), at, best.Cost)
			}
		}
	})
}
