package cornergraph

import (
	"cmp"
	"math"
	"slices"

	"example.com/gridpath/server/internal/engine/sight"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

// fans are the hierarchy's labels, sorted by the direction in which each path leaves its corner.
// A shortest line is taut at its first and last corners, so a query reads only about a quarter
// of each label.
type fans struct {
	// first is by side, and has one more to end the spokes.
	first  []uint32
	spokes []spoke
	// trails is by spoke.
	trails []trail
	// bends has those of every arc, its end included.
	bends []bend
}

// A spoke is the shortest line from a corner to a hub.
type spoke struct {
	length     float64
	hub, angle uint32
}

// A trail is the first arc of a spoke, by its bends, and the spoke that comes next. That from a
// hub to itself has no bends.
type trail struct{ first, end, next uint32 }

// A bend is a route.Point, whose halves this holds exactly.
type bend struct{ row, col float32 }

func (b bend) point() route.Point { return route.Point{Row: float64(b.row), Col: float64(b.col)} }

const spokeBytes, bendBytes = 16 + 12, 8

func (f *fans) bytes() int64 {
	return int64(4*len(f.first) + spokeBytes*len(f.spokes) + bendBytes*len(f.bends))
}

// angleOf is like opening, but in coarse steps. A query allows one more than it came with, so that
// two paths that tie but for rounding are both let through.
func angleOf(side uint32, steepness float32) uint32 {
	const steps = 1 << 10
	angle := uint32(steps / (1 + steepness))
	if side&1 == 0 {
		return steps - angle
	}
	return angle
}

// A fanner lays out the labels, a corner at a time.
type fanner struct {
	*Graph
	made fans
	// places has where each spoke of the labels has gone, and starts where each label begins in it.
	places, starts []uint32

	label []ch.Spoke
	arcs  []fanArc
	legs  []route.Leg
	line  []route.Point
}

// A fanArc is an arc with the spokes that start along it.
type fanArc struct {
	side, angle, first, end uint32
	to                      int32
	spokes                  []int
}

// makeFans does nothing if they would take more than some bytes, or a corner has no label.
func (g *Graph) makeFans(meter work.Meter, mostBytes int64) error {
	count := g.hierarchy.Spokes()
	spokes := count + len(g.corners)
	if count == 0 || spokeBytes*int64(spokes) > mostBytes {
		return nil
	}
	account, pace := &work.Account{Meter: meter}, work.Pace(meter)
	if err := account.Reserve(int64((spokeBytes+4)*spokes + 12*len(g.corners))); err != nil {
		return err
	}
	f := fanner{Graph: g, places: make([]uint32, count), starts: make([]uint32, 1, 1+len(g.corners))}
	f.made.spokes, f.made.trails = new(work.Slab[spoke]).Make(spokes)[:0], new(work.Slab[trail]).Make(spokes)[:0]
	for corner := range int32(len(g.corners)) {
		f.starts = append(f.starts, f.starts[corner]+uint32(g.hierarchy.SpokesOf(corner)))
	}
	for corner := range int32(len(g.corners)) {
		f.add(corner)
		if err := cmp.Or(account.Cover(bendBytes*int64(cap(f.made.bends))), pace.Spend(64*len(f.label))); err != nil {
			return err
		}
	}
	for i := range f.made.trails {
		f.made.trails[i].next = f.places[f.made.trails[i].next]
		if err := pace.Spend(8); err != nil {
			return err
		}
	}
	f.made.first = append(f.made.first, uint32(spokes))
	g.fans = f.made
	return nil
}

func (f *fanner) add(corner int32) {
	f.label, f.arcs = f.hierarchy.AppendSpokes(f.label[:0], corner), f.arcs[:0]
	for i := range f.hierarchy.Arcs(corner) {
		f.arcs = append(f.arcs, f.spellOut(corner, i))
	}
	own := len(f.label) - 1
	for i, s := range f.label[:own] {
		f.arcs[s.Arc].spokes = append(f.arcs[s.Arc].spokes, i)
	}
	slices.SortStableFunc(f.arcs, func(a, b fanArc) int { return cmp.Compare(a.angle, b.angle) })
	put := func(i int, angle uint32, t trail) {
		f.places[f.starts[corner]+uint32(i)] = uint32(len(f.made.spokes))
		f.made.spokes, f.made.trails = append(f.made.spokes, spoke{f.label[i].Cost, uint32(f.label[i].Hub), angle}), append(f.made.trails, t)
	}
	for _, level := range [...]bool{false, true} {
		f.made.first = append(f.made.first, uint32(len(f.made.spokes)))
		put(own, 0, trail{})
		for _, a := range f.arcs {
			for i := 0; i < len(a.spokes) && a.side == sideOf(corner, level); i++ {
				put(a.spokes[i], a.angle, trail{a.first, a.end, f.starts[a.to] + uint32(f.label[a.spokes[i]].Next)})
			}
		}
	}
}

func (f *fanner) spellOut(corner int32, arc int) (a fanArc) {
	from := &f.corners[corner]
	f.legs, a.to = f.hierarchy.AppendArc(f.legs[:0], corner, arc)
	f.line = appendCorners(append(f.line[:0], from.InCells()), f.legs)
	a.first = uint32(len(f.made.bends))
	for _, p := range f.line[1:] {
		f.made.bends = append(f.made.bends, bend{float32(p.Row), float32(p.Col)})
	}
	heading := from.To(sight.PointAt(f.line[1]))
	a.side, a.end = sideOf(corner, from.wall.Level(heading)), uint32(len(f.made.bends))
	a.angle = angleOf(a.side, steepnessOf(heading))
	return a
}

// A reach is some spokes that a line from a centre may go on by.
type reach struct {
	*sighting
	first, end uint32
}

// appendReaches gives each all the spokes of its side, and starts to fetch them.
func (f *fans) appendReaches(reaches []reach, sightings []sighting) []reach {
	const spokesFetched = 24
	for i := range sightings {
		r := reach{&sightings[i], f.first[sightings[i].onward], f.first[sightings[i].onward+1]}
		work.Prefetch(f.spokes[r.first:min(r.end, r.first+spokesFetched)])
		reaches = append(reaches, r)
	}
	return reaches
}

// joinByFans is join for a graph that has them.
func (s *Searcher) joinByFans() {
	s.reaches = s.fans.appendReaches(s.fans.appendReaches(s.reaches[:0], s.sources), s.targets)
	sources, targets, toHub := s.reaches[:len(s.sources)], s.reaches[len(s.sources):], s.toHub
	spokes := s.fans.spokes
	for i := range sources {
		r := &sources[i]
		r.end = r.first + spread(toHub, spokes[r.first:r.end], r.widest(), r.length)
	}
	var up, down reach
	best := s.best
	for _, r := range targets {
		if i, length := meet(toHub, spokes[r.first:r.end], r.widest(), best-r.length); i != none {
			best, down = length+r.length, reach{sighting: r.sighting, first: r.first + uint32(i)}
		}
	}
	peak := spokes[down.first].hub
	toPeak := toHub[peak]
	for _, r := range sources {
		if i := retract(toHub, spokes[r.first:r.end], peak); i != none && math.Float64bits(r.length+spokes[int(r.first)+i].length) == toPeak {
			up = reach{sighting: r.sighting, first: r.first + uint32(i)}
		}
	}
	if s.found.Expanded = len(s.reaches); down.sighting != nil {
		s.followTrails(up, down)
	}
}

func (s *sighting) widest() uint32 { return angleOf(s.onward, s.steepness) + 1 }

// spread lowers the lengths to the hubs of some spokes, as far as an angle, and returns how many.
//
//go:noinline
func spread(toHub []uint64, spokes []spoke, widest uint32, length float64) uint32 {
	for i, s := range spokes {
		if s.angle > widest {
			return uint32(i)
		}
		// Lengths compare as their bits do, and so without a branch.
		toHub[s.hub] = min(toHub[s.hub], math.Float64bits(length+s.length))
	}
	return uint32(len(spokes))
}

// meet returns the spoke, as far as an angle, that makes the shortest line under a bound, or none.
//
//go:noinline
func meet(toHub []uint64, spokes []spoke, widest uint32, bound float64) (best int, length float64) {
	best, least := none, math.Float64bits(max(bound, 0))
	for i, s := range spokes {
		if s.angle > widest {
			break
		}
		sum := math.Float64bits(math.Float64frombits(toHub[s.hub]) + s.length)
		if sum < least {
			best = i
		}
		least = min(least, sum)
	}
	return best, math.Float64frombits(least)
}

// retract undoes spread, and returns the spoke that has some hub, or none.
//
//go:noinline
func retract(toHub []uint64, spokes []spoke, hub uint32) (found int) {
	found = none
	for i, s := range spokes {
		if toHub[s.hub] = unreached; s.hub == hub {
			found = i
		}
	}
	return found
}

// unreached is the bits of +Inf.
const unreached = 0x7FF << 52

// followTrails makes a line of two spokes to one hub. It walks both at once, so that their waits
// for memory overlap.
func (s *Searcher) followTrails(up, down reach) {
	f, ascent, descent := &s.fans, s.ascent[:0], s.descent[:0]
	for a, b := f.trails[up.first], f.trails[down.first]; a.end != 0 || b.end != 0; {
		if a.end != 0 {
			work.Prefetch(f.bends[a.first:a.end])
			ascent, a = append(ascent, a), f.trails[a.next]
		}
		if b.end != 0 {
			work.Prefetch(f.bends[b.first:b.end])
			descent, b = append(descent, b), f.trails[b.next]
		}
	}
	line := s.found.Points[:0]
	line = append(line, s.start.InCells(), s.corners[cornerOf(up.onward)].InCells())
	for _, t := range ascent {
		for _, b := range f.bends[t.first:t.end] {
			line = route.AppendPoint(line, b.point())
		}
	}
	// The hub comes twice, and so is no bend the second time.
	for _, t := range slices.Backward(descent) {
		for _, b := range slices.Backward(f.bends[t.first:t.end]) {
			line = route.AppendPoint(line, b.point())
		}
	}
	line = route.AppendPoint(route.AppendPoint(line, s.corners[cornerOf(down.onward)].InCells()), down.from.InCells())
	s.found.Found, s.found.Points, s.ascent, s.descent = true, line, ascent, descent
}
