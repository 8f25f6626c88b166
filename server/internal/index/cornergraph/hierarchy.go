package cornergraph

import (
	"math"

	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// Contract gives a graph that is not yet in use a hierarchy. Its errors and its memory are as in ch.Build.
func (g *Graph) Contract(meter work.Meter, limits ch.Limits) (err error) {
	if g.hierarchy, err = ch.Build(meter, network{g}, limits); err != nil {
		return err
	}
	return g.makeFans(meter, limits.LabelBytes)
}

// Corners returns how many there are.
func (g *Graph) Corners() int { return len(g.corners) }

// network is a graph as a hierarchy sees it, where a line need not be taut.
type network struct{ *Graph }

func (n network) Nodes() int    { return len(n.corners) }
func (network) Symmetric() bool { return true }
func (network) Whole() bool     { return false }

func (n network) Links(links []ch.Link, corner int32) []ch.Link {
	for _, level := range [...]bool{false, true} {
		for _, e := range n.edgesOf(sideOf(corner, level)) {
			links = append(links, ch.Link{Node: cornerOf(e.onward), Cost: e.length})
		}
	}
	return links
}

// Legs gives an edge as one move. A hierarchy cannot hold a long move, so that goes as steps down
// and across, between two moves that go nowhere. This reads the same backwards.
func (n network) Legs(legs []route.Leg, from, to int32) []route.Leg {
	o := n.corners[from].Cell().To(n.corners[to].Cell())
	if o.Reach() <= math.MaxInt8 {
		return append(legs, route.Leg{Offset: o, Count: 1})
	}
	legs = append(legs, route.Leg{Count: 1})
	legs = route.AppendLeg(legs, grid.Offset{DRow: min(max(o.DRow, -1), 1)}, max(o.DRow, -o.DRow))
	legs = route.AppendLeg(legs, grid.Offset{DCol: min(max(o.DCol, -1), 1)}, max(o.DCol, -o.DCol))
	return append(legs, route.Leg{Count: 1})
}

// appendCorners undoes Legs, for a line that ends at the first corner.
func appendCorners(line []route.Point, legs []route.Leg) []route.Point {
	at, midway := line[len(line)-1], false
	for _, leg := range legs {
		at.Row, at.Col = at.Row+float64(leg.DRow*leg.Count), at.Col+float64(leg.DCol*leg.Count)
		// Where two long edges meet, their moves to nowhere are one leg.
		ends := !midway
		if leg.Offset == (grid.Offset{}) {
			ends, midway = midway, midway != (leg.Count == 1)
		}
		if ends {
			line = route.AppendPoint(line, at)
		}
	}
	return line
}

func appendLinks(links []ch.Link, sightings []sighting) []ch.Link {
	for i := range sightings {
		links = append(links, ch.Link{Node: cornerOf(sightings[i].onward), Cost: sightings[i].length})
	}
	return links
}

// lookUp looks all around the ends, and then asks the hierarchy.
func (s *Searcher) lookUp() (err error) {
	err = s.lookAround(s.start.Cell())
	s.goStraight()
	for _, goal := range s.goals {
		if err == nil && len(s.sources) > 0 && s.start.Distance(sight.Centre(goal.Cell)) < s.best {
			s.targets, err = s.appendAllInSight(s.targets, goal.Cell)
		}
	}
	switch {
	case err != nil || len(s.targets) == 0:
	case len(s.fans.spokes) > 0:
		s.joinByFans()
	default:
		s.join()
	}
	return err
}

// join finds a line from a source to a target that beats any straight one.
func (s *Searcher) join() {
	s.sourceLinks, s.targetLinks = appendLinks(s.sourceLinks[:0], s.sources), appendLinks(s.targetLinks[:0], s.targets)
	s.query.Visited = 0
	length := s.query.Search(s.sourceLinks, s.targetLinks)
	if s.found.Expanded = s.query.Visited; length >= s.best {
		return
	}
	first, last := s.query.Ends()
	s.legs = s.query.AppendLegs(s.legs[:0])
	line := appendCorners(append(s.found.Points[:0], s.start.InCells(), s.corners[first].InCells()), s.legs)
	s.found.Found, s.found.Points = true, route.AppendPoint(line, s.goalBeyond(last).InCells())
}

// goalBeyond returns the nearest of the goals that see a corner.
func (s *Searcher) goalBeyond(corner int32) (goal sight.Point) {
	least := math.Inf(1)
	for i := range s.targets {
		if t := &s.targets[i]; cornerOf(t.onward) == corner && t.length < least {
			least, goal = t.length, t.from
		}
	}
	return goal
}
