package pathfind

import (
	"iter"
	"time"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
)

// An Outcome says how a search ended: the first of these that applies.
type Outcome int

// The outcomes.
const (
	// StartBlocked means that the agent does not fit on the start.
	StartBlocked Outcome = iota + 1
	// Found means that a path counts.
	Found
	// GoalBlocked means that the agent fits on no goal.
	GoalBlocked
	// NoneWithinMaxCost leaves open whether there is a dearer path.
	NoneWithinMaxCost
	// Unreachable means that there is no path.
	Unreachable
)

func (o Outcome) String() string {
	if o < StartBlocked || o > Unreachable {
		return "no outcome"
	}
	return [...]string{"start blocked", "found", "goal blocked", "none within max cost", "unreachable"}[o-StartBlocked]
}

// A Result answers a Query. Of equally cheap paths it has one that does not wander:
// where turns do not matter, and either a king moves on one weight or all ground is
// free, that is a shortest in length.
type Result struct {
	Outcome Outcome
	// NoRoom says that a blocked start or goal is no wall, but too tight for the agent.
	NoRoom bool
	// HasPath says that the next five fields mean something. Partial says that the path
	// stops short, as Closest allows, and Outcome then says why.
	HasPath, Partial bool
	Cost             float64
	// Steps counts moves. Turns includes those from and to the query's headings.
	Steps, Turns int
	Path         Path
	// Points are the ends and bends of a line, under [AnyAngle] or with [Query.Smooth]. Under
	// AnyAngle, Path has only its Start, and Steps counts segments.
	Points []Point
	Stats  Stats
}

// A Point is a place on the grid. A cell's centre has its whole row and column, so its
// corners are at halves.
type Point = route.Point

// Stats describes the work behind a result.
type Stats struct {
	// Engine is for people: names may change between releases.
	Engine string
	// Expanded counts the states that left the frontier. Engines differ in what a state is.
	Expanded int
	Duration time.Duration
}

// A Path is a start and the runs of moves that follow it.
type Path struct {
	Start Cell
	// Neighbouring legs of moves have different offsets.
	Legs  []Leg
	shape grid.Shape
}

// A Leg is one move, its Offset, made Count times in a row. If Link is not 0, it is instead
// that link of the grid, counting from 1. On hexes and across seams, adding an offset to a cell
// does not give the next, so walk a path by Cells or Waypoints.
type Leg = route.Leg

// Cells yields every cell that the path stands on, both ends included.
func (p Path) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		at := p.Start
		for _, leg := range p.Legs {
			for range leg.Count {
				if !yield(at) {
					return
				}
				at = leg.After(p.shape, at, 1)
			}
		}
		yield(at)
	}
}

// Waypoints yields both ends, each cell where the move changes, and both ends of each link.
func (p Path) Waypoints() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		at := p.Start
		for _, leg := range p.Legs {
			if !yield(at) {
				return
			}
			at = leg.After(p.shape, at, leg.Count)
		}
		yield(at)
	}
}

// copyFrom makes r the same as another result, in the memory that it has.
func (r *Result) copyFrom(other *Result) {
	legs, points := r.Path.Legs[:0], r.Points[:0]
	legs, points = append(legs, other.Path.Legs...), append(points, other.Points...)
	*r = *other
	r.Path.Legs, r.Points = legs, points
}

// reset empties r, but keeps its memory.
func (r *Result) reset() { r.copyFrom(&Result{}) }
