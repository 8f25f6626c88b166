package enginetest

import (
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// Conform is the table that every engine runs. It draws count problems of every kind
// that the engine supports, and no others, and judges its answers by the naive solver.
// An engine that supports everything must find the closest cell too.
func Conform(t *testing.T, count int, supports grid.Traits, open func(*Problem, *grid.World) engine.Searcher) {
	t.Helper()
	var seen grid.Traits
	paths, problems := 0, 0
	forSeeds(t, count, func(p *Problem) {
		w := p.drawWithin(supports)
		searcher := open(p, w)
		defer searcher.Close()
		for range 4 {
			q := p.queryWithin(supports)
			result := p.Solve(searcher, w, q)
			p.Check(q, result)
			seen |= q.Traits(w)
			if result.Steps > 0 {
				paths++
			}
		}
		problems++
	})
	// A run of one seed, to look into a failure, need not cover everything.
	if problems >= count && (paths < count || seen != supports) {
		t.Errorf("%d problems gave %d paths, and never had the traits %b", problems, paths, supports&^seen)
	}
}

// Solve runs a query on a searcher of the problem's world with its ties broken.
func (p *Problem) Solve(searcher engine.Searcher, searched *grid.World, q route.Query) route.Result {
	posed := q.In(searched, p.World)
	found, err := engine.Run(p.Meter, searcher, &posed)
	p.Must(err)
	found.Legs = slices.Clone(found.Legs)
	return q.Result(p.World, found)
}

// drawWithin returns the world to search, of a problem with only supported traits.
func (p *Problem) drawWithin(supports grid.Traits) *grid.World {
	for range 10_000 {
		p.draw()
		if !supports.Any(grid.Weighted) {
			p.Grid = Grid(p.Rand, p.Grid.Width, p.Grid.Height, 1)
		}
		if !supports.Any(grid.FourWay | grid.OtherMoves) {
			p.Rules.Moves = Pick(p.Rand, grid.Octile, grid.King)(Corners(p.Rand))
		} else if p.Rand.IntN(12) == 0 {
			p.Rules.Moves = manyMoves()
			p.Grid = Grid(p.Rand, min(p.Grid.Width, 9), min(p.Grid.Height, 9))
			p.Blocked, p.Occupied = nil, nil
		}
		if p.Rand.IntN(2) == 0 {
			p.Reshape(supports)
		}
		p.Rules.Moves = Shuffled(p.Rand, p.Rules.Moves)
		base, err := grid.Compile(p.Meter, p.Grid, p.Rules)
		p.Must(err)
		w, err := base.WithObstacles(p.Meter, p.Blocked, p.Occupied)
		p.Must(err)
		if w.TiesBroken().Traits().Within(supports) {
			p.Compile()
			return p.World.TiesBroken()
		}
	}
	p.Fatal("no problem is within the traits")
	return nil
}

func manyMoves() (moves []grid.Move) {
	for i := range 49 {
		if o := (grid.Offset{DRow: i/7 - 3, DCol: i%7 - 3}); o != (grid.Offset{}) {
			moves = append(moves, grid.Move{Offset: o, Cost: o.Length()})
		}
	}
	return moves
}

func (p *Problem) queryWithin(supports grid.Traits) route.Query {
	q := p.Query()
	if !supports.Any(grid.ManyGoals) {
		q.Goals = q.Goals[:1]
	}
	if !supports.Any(grid.Headings) && p.Rules.Turns.Matter() {
		q.StartHeading, q.GoalHeading = grid.Offset{}, grid.Offset{}
	}
	q.Closest = q.Closest && supports == grid.AllTraits
	return q
}
