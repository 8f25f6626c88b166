package overlay

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"example.com/gridpath/server/internal/engine/sweep"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// An arcFinder is one goroutine's scratch memory for making arc tables.
type arcFinder struct {
	*layout
	world *grid.World
	at    tileAt
	flood flood
	draft arcTable
	// These are by place. between has the costs to each other place, and then those from it.
	between  [2][]placeCosts
	trees    []sweep.Arrivals
	solid    [mostBorder]placeSet
	arriving [mostBorder][]arc

	runs, earlier []byte
}

type (
	placeCosts [mostBorder + 8]float64
	placeSet   [mostBorder / 64]uint64
)

func (s *placeSet) has(place int) bool { return s[place/64]>>(place%64)&1 != 0 }

// shared takes the place of leadsOn in a draft.
const shared = leadsOn

func (f *arcFinder) bytes() int64 {
	return int64(len(f.trees))*int64(3*unsafe.Sizeof(placeCosts{})) + f.flood.bytes()
}

// find floods a patch from each of its border cells.
func (f *arcFinder) find(l *layout, w *grid.World, t tileAt, slab *work.Slab[arc]) *arcTable {
	if len(f.trees) != len(l.border) {
		f.between, f.trees = [2][]placeCosts{make([]placeCosts, len(l.border)), make([]placeCosts, len(l.border))}, make([]sweep.Arrivals, len(l.border))
	}
	f.layout, f.world, f.at = l, w, t
	f.measure()
	d, out := &f.draft, &f.draft.lists[forward]
	out.arcs, out.first, d.paths, d.firstPath = out.arcs[:0], out.first[:0], d.paths[:0], d.firstPath[:0]
	for place := range l.border {
		out.first, d.firstPath = append(out.first, uint16(len(out.arcs))), append(d.firstPath, uint32(len(d.paths)))
		f.draftArcs(place)
	}
	if len(out.arcs) == 0 {
		return noArcs
	}
	out.first = append(out.first, uint16(len(out.arcs)))
	table := &arcTable{symmetric: w.Symmetric(), paths: slices.Clone(d.paths), firstPath: slices.Clone(d.firstPath)}
	if table.symmetric {
		table.lists[forward] = f.finish(forward, slab)
		table.lists[backward] = table.lists[forward]
	} else {
		f.reverse()
		table.lists = [2]arcList{f.finish(forward, slab), f.finish(backward, slab)}
	}
	return table
}

// measure finds the cheapest paths between all places, and which of those are solid: not so
// slight as to be lost in the rounding of others.
func (f *arcFinder) measure() {
	f.flood.load(f.layout, f.world, f.at)
	dearest := 0.0
	for from, source := range f.border {
		f.flood.forget()
		f.flood.run(source.Spot, 0)
		f.trees[from].CopyFrom(f.flood.Arrivals)
		for to, b := range f.border {
			cost := f.flood.Cost(b.Spot)
			if f.between[forward][from][to] = cost; cost > dearest && grid.IsFinite(cost) {
				dearest = cost
			}
		}
	}
	for from := range f.border {
		f.solid[from] = placeSet{}
		for to, cost := range f.between[forward][from][:len(f.border)] {
			if cost > 0x1p-40*dearest && grid.IsFinite(cost) {
				f.solid[from][to/64] |= 1 << (to % 64)
			}
		}
	}
}

func (f *arcFinder) draftArcs(from int) {
	out, split := &f.draft.lists[forward], f.splits(from)
	f.earlier = f.earlier[:0]
	for to, cost := range f.between[forward][from][:len(f.border)] {
		if to != from && grid.IsFinite(cost) && !split.has(to) {
			out.arcs = append(out.arcs, newArc(cost, to)|f.sharing(from, to))
			f.addPath(from, to)
		}
	}
}

// splits returns the places that need no arc from one, since a third place cuts the way there
// in two. Both parts must be solid, or two arcs could each excuse the other.
func (f *arcFinder) splits(from int) (split placeSet) {
	const rounding = 1 + 0x1p-46
	var toBeat placeCosts
	costs := f.between[forward]
	for to := range f.border {
		toBeat[to] = costs[from][to] * rounding
	}
	// A place that is split cuts no way that another does not, and the nearest split the most.
	for i := range len(f.border) {
		via := (from + len(f.border) + (i+1)/2*(1-i%2*2)) % len(f.border)
		if split.has(via) || !f.solid[from].has(via) {
			continue
		}
		for word, onward := range f.solid[via] {
			if onward &^= split[word]; onward != 0 {
				split[word] |= sweep.Lower(toBeat[64*word:], costs[via][64*word:], costs[from][via], onward)
			}
		}
	}
	return split
}

// sharing marks a drafted arc that is a single move in a band, and so in the next patch too.
func (f *arcFinder) sharing(from, to int) arc {
	inOneBand := func(a, b uint8, tilesBefore int32) bool {
		return int(min(a, b)) >= f.side || int(max(a, b)) < f.band && tilesBefore > 0
	}
	a, b := f.border[from].Spot, f.border[to].Spot
	if (inOneBand(a.Row, b.Row, f.at.row) || inOneBand(a.Col, b.Col, f.at.col)) && f.flood.before(b, f.trees[from].Arrival(b)) == a {
		return shared
	}
	return 0
}

func (f *arcFinder) addPath(from, to int) {
	shift, runs, tree := countBits(f.world), f.runs[:0], &f.trees[from]
	for at := f.border[to].Spot; at != f.border[from].Spot; {
		move := uint8(tree.Arrival(at))
		at = f.flood.before(at, int(move))
		if last := len(runs) - 1; last >= 0 && runs[last]>>shift == move && (runs[last]+1)>>shift == move {
			runs[last]++
		} else {
			runs = append(runs, move<<shift)
		}
	}
	slices.Reverse(runs)
	kept := 0
	for kept < min(len(runs), len(f.earlier)) && runs[kept] == f.earlier[kept] {
		kept++
	}
	paths := binary.AppendUvarint(binary.AppendUvarint(f.draft.paths, uint64(kept)), uint64(len(runs)-kept))
	paths = append(paths, runs[kept:]...)
	f.draft.paths, f.runs, f.earlier = paths, f.earlier, runs
}

// reverse drafts the backward list and costs from the forward ones.
func (f *arcFinder) reverse() {
	places, back := len(f.border), &f.draft.lists[backward]
	for from := range places {
		for _, a := range f.draft.lists[forward].from(uint8(from)) {
			f.arriving[a.place()] = append(f.arriving[a.place()], newArc(a.cost(), from)|a&shared)
		}
		for to, cost := range f.between[forward][from][:places] {
			f.between[backward][to][from] = cost
		}
	}
	back.arcs, back.first = back.arcs[:0], append(back.first[:0], 0)
	for place, arcs := range f.arriving[:places] {
		back.arcs, f.arriving[place] = append(back.arcs, arcs...), arcs[:0]
		back.first = append(back.first, uint16(len(back.arcs)))
	}
}

// finish returns a copy of a drafted list, with leadsOn set.
func (f *arcFinder) finish(d direction, slab *work.Slab[arc]) arcList {
	draft := &f.draft.lists[d]
	list := arcList{slab.Clone(draft.arcs), slices.Clone(draft.first)}
	for from := range f.border {
		for i, a := range draft.from(uint8(from)) {
			a &^= shared
			if isOnTheWay(a.cost(), draft.from(a.place()), &f.between[d][from]) {
				a |= leadsOn
			}
			list.from(uint8(from))[i] = a
		}
	}
	return list
}

// isOnTheWay reports whether, from a place that costs so much, some arc is no clear detour.
// The next patch sees to those that it shares.
func isOnTheWay(cost float64, onward []arc, costs *placeCosts) bool {
	const clearly = 1 + 0x1p-24
	return slices.ContainsFunc(onward, func(a arc) bool { return cost+a.cost() <= clearly*costs[a.place()] && a&shared == 0 })
}
